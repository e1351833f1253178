#pragma once

#include <cstddef>
#include <vector>

namespace brokersim {

/// Items by a dense index. It grows to hold the one that is asked for, which may move the others.
template <class T>
class Slots {
 public:
  T& operator[](std::size_t index) {
    if (index >= size_) [[unlikely]]
      grow(index + 1);
    return items_[index];
  }

  /// Null beyond the last that was asked for.
  [[nodiscard]] const T* find(std::size_t index) const { return index < size_ ? &items_[index] : nullptr; }

  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }

 private:
  [[gnu::noinline]] void grow(std::size_t size) {
    items_.resize(size);
    size_ = size;
  }

  std::size_t size_ = 0;  ///< as the vector would divide to find it
  std::vector<T> items_;
};

}  // namespace brokersim
