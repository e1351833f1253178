#pragma once

#include <cstddef>
#include <memory>
#include <utility>

namespace brokersim {

/// A growing ring. Unlike `std::deque` it costs nothing while empty and allocates nothing in a steady state.
template <class T>
class Fifo {
 public:
  [[nodiscard]] bool empty() const { return head_ == tail_; }
  [[nodiscard]] std::size_t size() const { return tail_ - head_; }
  T& front() { return items_[head_ & mask_]; }
  const T& operator[](std::size_t place) const { return items_[(head_ + place) & mask_]; }
  T& back() { return items_[(tail_ - 1) & mask_]; }

  /// The new last item, for the caller to fill.
  T& push() {
    if (size() == mask_ + 1) grow();
    return items_[tail_++ & mask_];
  }
  void push(T item) { push() = std::move(item); }
  T pop() { return std::move(items_[head_++ & mask_]); }

  /// Removes items that have been moved from.
  void drop(std::size_t count = 1) { head_ += count; }

  void clear() {
    while (!empty()) pop();
  }

 private:
  using Items = T[];  // a vector would store its size again

  [[gnu::noinline]] void grow() {
    const std::size_t count = size();
    const std::size_t capacity = count == 0 ? 1 : 2 * count;
    auto larger = std::make_unique<Items>(capacity);
    for (std::size_t i = 0; i < count; ++i) larger[i] = pop();
    items_ = std::move(larger);
    mask_ = capacity - 1;
    head_ = 0;
    tail_ = count;
  }

  std::unique_ptr<Items> items_;
  std::size_t mask_ = ~std::size_t{0};
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
};

}  // namespace brokersim
