#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace brokersim {

/// Recycles objects, so that a steady run allocates nothing. An object never moves, is not reset when it
/// is reused, and stays valid until the pool goes.
template <class T>
class Pool {
 public:
  /// Objects that were never used. Those that one owner takes from its own run lie together in memory.
  struct Run {
    std::span<T> left;
    std::size_t length = 0;
  };

  T& take() { return take(run_); }

  T& take(Run& run) {
    if (free_.empty()) return take_new(run);
    T* object = free_.back();
    free_.pop_back();
    return *object;
  }

  void give_back(T& object) { free_.push_back(&object); }

 private:
  [[gnu::noinline]] T& take_new(Run& run) {
    if (run.left.empty()) {
      run.length = std::clamp<std::size_t>(2 * run.length, 1, 64);
      run.left = blocks_.emplace_back(run.length);
    }
    return std::exchange(run.left, run.left.subspan(1)).front();
  }

  std::vector<T*> free_;
  std::vector<std::vector<T>> blocks_;
  Run run_;
};

}  // namespace brokersim
