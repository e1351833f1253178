#include "models/clients/convoy_progress.hpp"

namespace brokersim {

void ConvoyProgress::follow(const Event& event, std::uint64_t index, bool is_here) {
  Expected& message = expected[index];
  switch (event.kind) {
    case EventKind::created:
      message.is_unsent = true;
      break;
    case EventKind::sent:
    case EventKind::send_failed:
      message.is_unsent = false;
      break;
    case EventKind::enqueued:
      message.has_arrived |= is_here;
      [[fallthrough]];
    case EventKind::scheduled:
      ++message.copies;
      break;
    case EventKind::forgotten:
      --message.copies;
      break;
    default:
      message.is_done |= is_here && is_success(event);
  }
  if (!message.is_unsent && message.copies <= 0 && (message.is_done || !message.has_arrived))
    expected.erase(index);
}

bool ConvoyProgress::expects_any_before(std::uint64_t index) const {
  for (auto entry = expected.begin(); entry != expected.end() && entry->first < index; ++entry) {
    if (!entry->second.is_done) return true;
  }
  return false;
}

void ConvoyProgress::give_up_before(std::uint64_t index) {
  for (auto entry = expected.begin(); entry != expected.end() && entry->first < index;) {
    entry->second.is_done = true;
    entry = entry->second.copies > 0 || entry->second.is_unsent ? std::next(entry) : expected.erase(entry);
  }
}

}  // namespace brokersim
