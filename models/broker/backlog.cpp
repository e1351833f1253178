#include "models/broker/backlog.hpp"

namespace brokersim {

void Backlog::add_removable(Copy& copy) {
  sorted_.emplace(copy.sequence_number, &copy);
  ++size_;
}

void Backlog::remove_sorted(const Copy& copy) { sorted_.erase(copy.sequence_number); }

void Backlog::list(std::vector<Copy*>& found) const {
  for (const auto& [number, copy] : sorted_) found.push_back(copy);
  for (Copy* copy = head_; copy != nullptr; copy = copy->next) found.push_back(copy);
}

}  // namespace brokersim
