#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "models/base/bytes.hpp"
#include "models/base/ids.hpp"
#include "models/base/time.hpp"
#include "models/message/properties.hpp"

namespace brokersim {

/// Whether a consumer's instance takes messages. It is away before its start, and while paused or down.
enum class Presence : std::uint8_t { away, receiving, stopped };

/// A producer, or one instance of a consumer.
struct Client {
  std::string name;
  std::string group;                 ///< the name in the scenario, which a consumer's instances share
  std::uint32_t index = 0;           ///< dense over the run's clients
  EntityId source = EntityId::none;  ///< what a consumer receives from
  std::int64_t prefetch_count = 0;
  Presence presence = Presence::away;
  std::int64_t calls = 1;  ///< handler calls at once, for each session if it has any; a producer's sends
  std::int64_t session_slots = 0;
  std::int64_t batch = 1;
};

/// A convoy: messages that must be processed in the order they were created.
struct Category {
  std::string name;
  std::uint32_t slot = 0;    ///< dense over open categories, and reused after `category_closed`
  std::uint64_t serial = 0;  ///< from 1, and never reused
  std::uint64_t length = 0;  ///< messages created so far
};

enum class Purpose : std::uint8_t {
  original,
  bundle,        ///< a ledger message; it has no category of its own
  passed_on,     ///< sent on by a handler
  retry,         ///< scheduled by `retry_later`; it stands for the original
  resubmission,  ///< sent by a handler of dead letters; it stands for the original
  reminder,      ///< carries the number of a deferred message, and runs no handler (DEF-14)
};

/// Two bytes that the analysis may write on a message or a copy. The models pass them on (message to copy,
/// copy to the message made from it) and never read them.
using Note = std::uint16_t;

struct Message;

/// What the simulation knows of a message and Azure does not. Handlers pass it on.
struct Origin {
  const Client* producer = nullptr;
  std::uint64_t number = 0;  ///< place in its producer's output, from 1
  std::shared_ptr<Category> category;
  std::uint64_t index = 0;  ///< place in its category, from 1
  Time created;
  std::shared_ptr<const std::vector<Message>> operations;  ///< the contents of a bundle
  SequenceNumber reminds_of = SequenceNumber::none;
  std::uint16_t earlier_attempts = 0;  ///< handler runs before this copy was made
  Purpose purpose = Purpose::original;
  mutable Note note = 0;
};

/// What the broker writes on a message when it accepts it.
struct Stamp {
  Time enqueued_time;
  SequenceNumber enqueued_sequence_number = SequenceNumber::none;  ///< SEQ-2, FWD-6
  std::uint64_t arrival = 0;              ///< the same for all copies of one send or forward
  EntityId destination = EntityId::none;  ///< of a message sent via another entity (TX-7)
  std::uint16_t hops = 0;                 ///< FWD-8
  std::uint8_t partition = 0;
};

struct Message {
  std::string message_id;  ///< if empty, `id()` makes one from the origin (SEND-6)
  std::string session_id;
  Properties properties;
  Bytes size = 1_KB;  ///< the whole message (SEND-2)
  Duration time_to_live = forever;
  Time scheduled_enqueue_time = never;  ///< `never`: not scheduled
  Origin origin;
  Stamp stamp;

  /// The MessageId. By default it is the producer's name and the message's number: `shop-17`.
  [[nodiscard]] std::string id() const;
  [[nodiscard]] Time expires_at() const { return later(stamp.enqueued_time, time_to_live); }
};

}  // namespace brokersim
