#pragma once

#include <boost/smart_ptr/intrusive_ptr.hpp>

#include "models/base/pool.hpp"
#include "models/history/history.hpp"

namespace brokersim {

class Stock;

/// An accepted message. The copies that one fan-out makes share it.
struct StoredMessage : Message {
  Stock* stock = nullptr;
  std::uint32_t references = 0;
};
using MessageRef = boost::intrusive_ptr<StoredMessage>;

/// A message in one entity. It outlives its removal for as long as a client holds a delivery of it.
struct Copy : CopyFacts {
  StoredMessage* message = nullptr;
  union {
    Copy* next = nullptr;  ///< while it is in a backlog
    EntityId left;         ///< once it has left
  };
  std::uint32_t references = 0;
  std::uint16_t attempts = 0;  ///< handler runs, counted by the clients
};
using CopyRef = boost::intrusive_ptr<Copy>;

/// Owns the memory of all messages and copies, and tells the history when a copy is forgotten.
class Stock {
 public:
  explicit Stock(History& history) : history_(history) {}

  MessageRef keep(const Message& message) {
    StoredMessage& stored = messages_.take();
    static_cast<Message&>(stored) = message;
    stored.stock = this;
    return &stored;
  }

  /// A message of its own for what is made from `copy`: a forward, a dead letter, an activation.
  MessageRef derive(const Copy& copy) {
    MessageRef message = keep(*copy.message);
    message->origin.note = copy.note;
    message->origin.earlier_attempts = copy.attempts;
    return message;
  }

  /// The copy's one reference belongs to the entity that stores it.
  Copy& make_copy(Pool<Copy>::Run& spare, StoredMessage& message, SequenceNumber number, MessageState state) {
    Copy& copy = copies_.take(spare);
    static_cast<CopyFacts&>(copy) = {.sequence_number = number, .state = state, .note = message.origin.note};
    copy.message = &message;
    copy.references = 1;
    copy.attempts = message.origin.earlier_attempts;
    ++message.references;
    return copy;
  }

  /// The copy's message, which no other copy shares any more.
  Message& unshare(Copy& copy) {
    if (copy.message->references > 1) {
      --copy.message->references;
      copy.message = keep(*copy.message).detach();
    }
    return *copy.message;
  }

  void recycle(StoredMessage& message) {
    message.origin.category.reset();
    message.origin.operations.reset();
    messages_.give_back(message);
  }

  [[gnu::noinline]] void recycle(Copy& copy) {
    history_.record(
        {.kind = EventKind::forgotten, .entity = copy.left, .message = copy.message, .copy = &copy});
    if (--copy.message->references == 0) recycle(*copy.message);
    copies_.give_back(copy);
  }

 private:
  History& history_;
  Pool<StoredMessage> messages_;
  Pool<Copy> copies_;
};

inline void intrusive_ptr_add_ref(StoredMessage* message) { ++message->references; }
inline void intrusive_ptr_release(StoredMessage* message) {
  if (--message->references == 0) message->stock->recycle(*message);
}
inline void intrusive_ptr_add_ref(Copy* copy) { ++copy->references; }
inline void intrusive_ptr_release(Copy* copy) {
  if (--copy->references == 0) copy->message->stock->recycle(*copy);
}

}  // namespace brokersim
