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
    head_ = copy.next;
  }

  /// Appends its copies, in no order.
  void list(std::vector<Copy*>& found) const;

 private:
  void remove_sorted(const Copy& copy);

  Copy* head_ = nullptr;
  Copy* tail_ = nullptr;
  std::size_t size_ = 0;
  CopiesByNumber sorted_;
};

}  // namespace brokersim
