// The core must answer random operations exactly as the naive reference broker does.
// BROKERSIM_REFERENCE_OPERATIONS sets a longer run, and BROKERSIM_REFERENCE_SEED its first seed.
#include <cstdlib>

#include <gtest/gtest.h>

#include "tests/models/reference/comparison.hpp"
#include "tests/models/reference/operation.hpp"

namespace brokersim::reference {
namespace {

constexpr std::int64_t usual_operations = 600'000;

std::int64_t setting(const char* name, std::int64_t usual) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoll(text) : usual;
}

/// What a run must meet several times if its agreement is to mean anything.
std::vector<std::string> outcomes() {
  std::vector<std::string> all{"send: GeneralError",
                               "send: MessagingEntityNotFound",
                               "send: MessagingEntityDisabled",
                               "send: QuotaExceeded",
                               "send: MessageSizeExceeded",
                               "send: InvalidOperation",
                               "send: Argument",
                               "send: UnauthorizedAccess",
                               "create: MessagingEntityAlreadyExists",
                               "receive: MessagingEntityDisabled",
                               "receive: SessionLockLost",
                               "fetch: MessageNotFound",
                               "cancel: MessageNotFound",
                               "complete: MessageLockLost",
                               "complete: SessionLockLost",
                               "complete: InvalidOperation",
                               "accept: ServiceTimeout",
                               "accept: SessionCannotBeLocked",
                               "set_state: QuotaExceeded",
                               "set_state: MessageSizeExceeded",
                               "enlist: None",
                               "enlist: InvalidOperation",
                               "enlist: QuotaExceeded",
                               "commit: MessageLockLost",
                               "commit: InvalidOperation",
                               "peek: 250",
                               "message: 4 hops",
                               "message: forwarded dead letter",
                               "message: large",
                               "message: changed by a rule",
                               "message: partitioned"};
  for (const std::string_view verb : names_of<Verb>) all.push_back(std::string(verb) + ": None");
  for (const std::string_view reason : names_of<SystemReason>)
    all.push_back("reason: " + std::string(reason));
  for (const std::string_view state : names_of<MessageState>) all.push_back("state: " + std::string(state));
  for (const std::string_view place : names_of<Place>) all.push_back("place: " + std::string(place));
  return all;
}

TEST(Reference, TheCoreAgreesOnEveryReply) {
  const std::int64_t operations = setting("BROKERSIM_REFERENCE_OPERATIONS", usual_operations);
  const std::int64_t first = setting("BROKERSIM_REFERENCE_SEED", 1);
  Tally tally;
  for (std::int64_t seed = first; (seed - first) * operations_per_episode < operations; ++seed) {
    const std::string difference = compare(static_cast<Seed>(seed), tally);
    ASSERT_TRUE(difference.empty()) << "BROKERSIM_REFERENCE_SEED=" << seed << "\n" << difference;
  }
  if (operations < usual_operations) return;
  for (const std::string& outcome : outcomes()) EXPECT_GE(tally[outcome], 5) << outcome;
  for (const auto& [outcome, count] : tally) RecordProperty(outcome, static_cast<int>(count));
}

}  // namespace
}  // namespace brokersim::reference
