#pragma once

#include <vector>

#include "models/clients/specs.hpp"
#include "models/clients/world.hpp"

namespace brokersim {

/// The application code of one consumer group: what it decides, and the messages it makes.
class Handler {
 public:
  struct Send {
    const SendSpec& spec;
    EntityId to;
    MessageWriter writer;
  };

  struct Entry {
    const HandlerEntry& spec;
    Random chances;
    Settlement settlement;
    std::vector<Send> sends;
  };

  Handler(World& world, const ConsumerSpec& spec, const std::string& streams);

  [[nodiscard]] sql::Scope scope_of(const Delivery& delivery) {
    return {delivery.message(),
            ids_,
            delivery.copy->sequence_number,
            delivery.delivery_count,
            delivery.copy->attempts,
            world_.service.now()};
  }

  /// The first entry that applies; the last completes every message.
  Entry& choose(const Delivery& delivery) {
    return spec_.handler.empty() ? entries_.front() : search(scope_of(delivery));
  }

  Duration processing(const Entry& entry, const sql::Scope& scope) {
    return (entry.spec.processing ? *entry.spec.processing : spec_.processing).duration(processing_, &scope);
  }
  Bytes session_state(const Entry& entry, const sql::Scope& scope) {
    return entry.spec.session_state->bytes(states_, &scope);
  }
  Duration cpu(const sql::Scope& scope) { return spec_.cpu->duration(cpu_, &scope); }

  /// `message` is the delivery's, or an operation of its bundle.
  MessageRef pass_on(const Delivery& delivery, const Message& message, Send& send);
  MessageRef retry(const Delivery& delivery, const Entry& entry);
  /// DEF-14
  MessageRef reminder(const Delivery& delivery, const Entry& entry, const Client& author);

 private:
  Entry& search(const sql::Scope& scope);
  MessageRef resend(const Delivery& delivery, const Message& message, Purpose purpose);

  World& world_;
  const ConsumerSpec& spec_;
  std::vector<Entry> entries_;
  Random ids_, processing_, cpu_, delays_, states_;
  std::uint64_t reminders_ = 0;
};

}  // namespace brokersim
