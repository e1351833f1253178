#pragma once

#include <string>
#include <vector>

#include "models/broker/backlog.hpp"

namespace brokersim {

/// Every copy of an entity with sessions by its number, so that a page of a peek costs no more than its
/// length.
class PeekIndex {
 public:
  void add(Copy& copy);
  void remove(const Copy& copy);

  /// The first `limit` copies whose number is at least `from`: of one session, or of all.
  [[nodiscard]] std::vector<Copy*> page(const std::string_view* session_id, SequenceNumber from,
                                        std::size_t limit) const;

 private:
  CopiesByNumber all_;
  absl::btree_map<std::pair<std::string, SequenceNumber>, Copy*> by_session_;
};

}  // namespace brokersim
