#pragma once

#include "analysis/ordering/violation.hpp"

namespace brokersim {

/// What befell a message, or several, with this cause, and the rule for it.
constexpr std::string_view what_happened(Cause cause) {
  constexpr auto phrases = spelled(
      "reached the broker after a later one, and the broker knows only the order of arrival (SESS-19)",
      "joined the tail after a schedule or a delayed retry (SCH-2)",
      "fell behind in a topic or a forward, which promise no order (FWD-7)",
      "sat in another partition, and order holds only within one (PART-6)",
      "came back after later ones had been handed out (LOCK-7, CLI-10)",
      "waited as deferred, which holds up no other message (DEF-13)",
      "lost a race between handlers that ran side by side, as only delivery is in order (LOCK-1, CLI-12)");
  static_assert(phrases.size() == count_of<Cause>);
  return phrases[index_of(cause)];
}

}  // namespace brokersim
