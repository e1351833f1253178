#include "models/broker/backlog.hpp"

namespace brokersim {

void Backlog::add_removable(Copy& copy) {
  sorted_.emplace(copy.sequence_number, &copy);
  ++size_;
}

void Backlog::remove_sorted(const Copy& copy) { sorted_.erase(copy.sequence_number); }

void Backlog::list_from(SequenceNumber from, std::size_t limit, std::vector<Copy*>& found) const {
  const std::size_t before = found.size();
  for (auto entry = sorted_.lower_bound(from); entry != sorted_.end() && found.size() - before < limit;
       ++entry) {
    found.push_back(entry->second);
  }
  Copy* copy = bookmark_ != nullptr && bookmark_->sequence_number < from ? bookmark_ : head_;
  for (; copy != nullptr && copy->sequence_number < from; copy = copy->next) bookmark_ = copy;
  for (; copy != nullptr && limit > 0; copy = copy->next, --limit) found.push_back(copy);
}

}  // namespace brokersim
