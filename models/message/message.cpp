#include "models/message/message.hpp"

#include <absl/strings/str_cat.h>

namespace brokersim {

std::string Message::id() const {
  if (!message_id.empty()) return message_id;
  const char* joint = origin.operations                     ? "-bundle-"
                      : origin.purpose == Purpose::reminder ? "-reminder-"
                                                            : "-";
  if (origin.producer == nullptr) return absl::StrCat("message", joint, origin.number);
  return absl::StrCat(origin.producer->name, joint, origin.number);
}

}  // namespace brokersim
