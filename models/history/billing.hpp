#pragma once

#include <algorithm>
#include <cstdint>

#include "models/history/event.hpp"

namespace brokersim {

enum class Billed : std::uint8_t { send, forward, receive, settle, other };
constexpr auto names(Billed /*unused*/) { return spelled("send", "forward", "receive", "settle", "other"); }

struct Charge {
  Billed kind = Billed::other;
  std::int64_t operations = 0;
};

/// The operations that Azure bills for an event (BILL-1 to BILL-5, FWD-26).
inline Charge charge_for(const Event& event) {
  const auto per_64kb = [&] {
    return std::max<std::int64_t>(1, (event.message->size.count + 65535) / 65536);
  };
  switch (event.kind) {
    case EventKind::sent:
      return {Billed::send, per_64kb()};
    case EventKind::forwarded:
      return {Billed::forward, per_64kb()};
    case EventKind::delivered:
      return {Billed::receive, per_64kb()};
    case EventKind::empty_receive:
      return {Billed::receive, 1};
    case EventKind::completed:
    case EventKind::abandoned:
    case EventKind::deferred:
    case EventKind::lock_lost:
      return {Billed::settle, 1};
    case EventKind::dead_lettered:
      return {Billed::settle, event.client != nullptr ? 1 : 0};
    case EventKind::peeked:
      return {Billed::other, std::max<std::int64_t>(1, event.amount)};
    case EventKind::lock_renewed:
    case EventKind::cancelled:
    case EventKind::session_accepted:
    case EventKind::request:
      return {Billed::other, 1};
    default:
      return {};
  }
}

}  // namespace brokersim
