#pragma once

#include <string>
#include <vector>

#include "models/broker/backlog.hpp"

namespace brokersim {

/// Every copy of an entity by its number, for peeks and cancellations. Only entities that get one keep it.
class NumberIndex {
 public:
  explicit NumberIndex(bool has_sessions) : has_sessions_(has_sessions) {}

  void add(Copy& copy);
  void remove(const Copy& copy);

  /// Null if there is none.
  [[nodiscard]] Copy* find(SequenceNumber number) const;
  /// The first `limit` copies whose number is at least `from`: of one session, or of all.
  [[nodiscard]] std::vector<Copy*> page(const std::string_view* session_id, SequenceNumber from,
                                        std::size_t limit) const;

 private:
  bool has_sessions_;
  CopiesByNumber all_;
  absl::btree_map<std::pair<std::string, SequenceNumber>, Copy*> by_session_;
};

}  // namespace brokersim
