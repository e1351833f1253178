#pragma once

#include <vector>

#include <absl/container/btree_map.h>

#include "models/broker/stock.hpp"

namespace brokersim {

using CopiesByNumber = absl::btree_map<SequenceNumber, Copy*>;

/// Copies that can be received, lowest number first (LOCK-1, LOCK-7). Those that arrive in order, as most
/// do, only join a list.
class Backlog {
 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  void add(Copy& copy) {
    if (head_ != nullptr && copy.sequence_number < tail_->sequence_number) return add_removable(copy);
    copy.next = nullptr;
    (head_ == nullptr ? head_ : tail_->next) = &copy;
    tail_ = &copy;
    ++size_;
  }

  /// Adds a copy that may be removed before it reaches the front.
  void add_removable(Copy& copy);

  [[nodiscard]] Copy& front() const {
    if (sorted_.empty()) return *head_;
    const auto& [number, copy] = *sorted_.begin();
    return head_ != nullptr && head_->sequence_number < number ? *head_ : *copy;
  }

  /// Removes the front, or a removable copy.
  void remove(Copy& copy) {
    --size_;
    if (&copy != head_) return remove_sorted(copy);
    if (bookmark_ == head_) bookmark_ = nullptr;
    head_ = copy.next;
  }

  /// Appends at least the first `limit` copies whose number is at least `from`, in no order.
  void list_from(SequenceNumber from, std::size_t limit, std::vector<Copy*>& found) const;

 private:
  void remove_sorted(const Copy& copy);

  Copy* head_ = nullptr;
  Copy* tail_ = nullptr;
  mutable Copy* bookmark_ = nullptr;  ///< where the last listing began, so that paging takes linear time
  std::size_t size_ = 0;
  CopiesByNumber sorted_;
};

}  // namespace brokersim
