#include "models/broker/number_index.hpp"

namespace brokersim {

void NumberIndex::add(Copy& copy) {
  all_.emplace_hint(all_.end(), copy.sequence_number, &copy);
  if (has_sessions_) by_session_.emplace(std::pair(copy.message->session_id, copy.sequence_number), &copy);
}

void NumberIndex::remove(const Copy& copy) {
  all_.erase(copy.sequence_number);
  if (has_sessions_) by_session_.erase({copy.message->session_id, copy.sequence_number});
}

Copy* NumberIndex::find(SequenceNumber number) const {
  const auto found = all_.find(number);
  return found != all_.end() ? found->second : nullptr;
}

std::vector<Copy*> NumberIndex::page(const std::string_view* session_id, SequenceNumber from,
                                     std::size_t limit) const {
  std::vector<Copy*> found;
  if (session_id == nullptr) {
    for (auto entry = all_.lower_bound(from); entry != all_.end() && found.size() < limit; ++entry)
      found.push_back(entry->second);
    return found;
  }
  for (auto entry = by_session_.lower_bound({std::string(*session_id), from});
       entry != by_session_.end() && entry->first.first == *session_id && found.size() < limit; ++entry) {
    found.push_back(entry->second);
  }
  return found;
}

}  // namespace brokersim
