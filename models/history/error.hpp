#pragma once

#include <cstdint>
#include <string_view>

#include "models/base/enum_names.hpp"

namespace brokersim {

/// Why the broker refused a request (ERR-1 to ERR-3).
enum class Error : std::uint8_t {
  none,
  service_busy,
  service_timeout,
  service_communication_problem,
  general_error,
  messaging_entity_not_found,
  messaging_entity_already_exists,
  messaging_entity_disabled,
  quota_exceeded,
  message_size_exceeded,
  message_lock_lost,
  message_not_found,
  session_lock_lost,
  session_cannot_be_locked,
  invalid_operation,
  argument,
  unauthorized_access,
};
constexpr auto names(Error /*unused*/) {
  return spelled("None", "ServiceBusy", "ServiceTimeout", "ServiceCommunicationProblem", "GeneralError",
                 "MessagingEntityNotFound", "MessagingEntityAlreadyExists", "MessagingEntityDisabled",
                 "QuotaExceeded", "MessageSizeExceeded", "MessageLockLost", "MessageNotFound",
                 "SessionLockLost", "SessionCannotBeLocked", "InvalidOperation", "Argument",
                 "UnauthorizedAccess");
}

/// ERR-1
constexpr bool is_transient(Error error) {
  return error >= Error::service_busy && error <= Error::general_error;
}

/// The reasons that the broker itself gives to dead letters (DLQ-6).
enum class SystemReason : std::uint8_t {
  max_delivery_count_exceeded,
  ttl_expired,
  header_size_exceeded,
  session_id_is_null,
  max_transfer_hop_count_exceeded,
  filter_exception,
  rule_action_exception,
  quota_exceeded,
  messaging_entity_disabled,
  messaging_entity_not_found,
  message_size_exceeded,
};
constexpr auto names(SystemReason /*unused*/) {
  return spelled("MaxDeliveryCountExceeded", "TTLExpiredException", "HeaderSizeExceeded",
                 "Session ID is null", "MaxTransferHopCountExceeded", "FilterException",
                 "RuleActionException", "QuotaExceeded", "MessagingEntityDisabled", "MessagingEntityNotFound",
                 "MessageSizeExceeded");
}

}  // namespace brokersim
