#pragma once

#include <algorithm>
#include <memory>
#include <vector>

namespace brokersim {

/// Recycles objects, so that a steady run allocates nothing. An object never moves, is not reset when it
/// is reused, and stays valid until the pool goes.
template <class T>
class Pool {
 public:
  T& take() {
    if (free_.empty()) grow();
    T* object = free_.back();
    free_.pop_back();
    return *object;
  }

  void give_back(T& object) { free_.push_back(&object); }

 private:
  [[gnu::noinline]] void grow() {
    const std::size_t count = std::size_t{1} << std::min<std::size_t>(blocks_.size(), 12);
    std::vector<T>& block = blocks_.emplace_back(count);
    for (auto object = block.rbegin(); object != block.rend(); ++object) free_.push_back(&*object);
  }

  std::vector<std::vector<T>> blocks_;
  std::vector<T*> free_;
};

}  // namespace brokersim
