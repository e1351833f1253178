#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/results.hpp"

namespace brokersim {

/// The entities that a path or `*` pattern stands for. A topic includes its subscriptions, and a sub-queue
/// is selected only by its own ending.
class Selector {
 public:
  explicit Selector(std::string_view text);

  /// The text without the ending of a sub-queue.
  [[nodiscard]] const std::string& owners() const { return owners_; }
  [[nodiscard]] bool names_sub_queue() const { return dead_letter_ || transfer_; }

  /// Whether it names the queue, topic or subscription with this path, or a sub-queue of it.
  [[nodiscard]] bool names(std::string_view path) const;

  [[nodiscard]] std::vector<EntityId> select(const Results& results) const;

 private:
  std::string owners_;
  std::string short_form_;  ///< `topic/name` for Azure's `topic/Subscriptions/name`
  bool dead_letter_ = false;
  bool transfer_ = false;
};

constexpr bool is_sub_queue(Role role) {
  return role == Role::dead_letter_queue || role == Role::transfer_queue;
}

}  // namespace brokersim
