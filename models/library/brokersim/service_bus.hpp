#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "models/broker/options.hpp"
#include "models/history/event.hpp"

namespace brokersim {

std::ostream& operator<<(std::ostream& out, Error error);

/// The broker's answer. It is true if it holds a value: after a refusal, or an empty receive, it is false.
template <class T = std::monostate>
class Reply {
 public:
  Error error = Error::none;
  std::string reason;  ///< of a refusal, for people

  explicit operator bool() const { return value_.has_value(); }

  /// These throw std::logic_error, with the reason, if there is no value.
  const T& operator*() const& { return require_value(), *value_; }
  T operator*() && { return require_value(), std::move(*value_); }
  const T* operator->() const { return &**this; }

 private:
  friend class ServiceBus;

  void require_value() const {
    if (value_) return;
    throw std::logic_error(error == Error::none ? "the reply is empty"
                                                : std::string(name_of(error)) + ": " + reason);
  }

  std::optional<T> value_;
};

struct Lock;

/// Stands for a lock that may have gone. Only the namespace that issued it can read it.
class Receipt {
  friend class ServiceBus;

  std::uint64_t issuer_ = 0;
  EntityId entity_ = EntityId::none;
  Lock* lock_ = nullptr;
  std::uint64_t serial_ = 0;
  Lock* session_lock_ = nullptr;
  std::uint64_t session_serial_ = 0;
};

/// A message as it was when it was received or peeked. It is a plain value, and may outlive its namespace.
struct ReceivedMessage : Message {
  std::int64_t sequence_number = 0;
  std::int64_t delivery_count = 0;  ///< DC-1
  MessageState state = MessageState::active;
  Time enqueued_time;
  Time locked_until = never;  ///< `never` if it has no lock
  Receipt receipt;
};

struct AcceptedSession {
  std::string session_id;
  Time locked_until;
  Receipt receipt;
};

/// What to read from: the path of a queue, a subscription or a sub-queue, or an accepted session.
class ReadFrom {
 public:
  ReadFrom(const char* path) : path_(path) {}
  ReadFrom(const std::string& path) : path_(path) {}
  ReadFrom(std::string_view path) : path_(path) {}
  ReadFrom(const AcceptedSession& session) : session_(&session.receipt) {}

 private:
  friend class ServiceBus;

  std::string_view path_;
  const Receipt* session_ = nullptr;
};

/// One Service Bus namespace in memory, with a clock of its own. No call waits or takes time, and forwarding
/// is over when a call returns. What Azure would refuse is a `Reply` with an error. Misuse of the library
/// itself, such as a message from another namespace, throws std::logic_error. Use it from one thread at once.
class ServiceBus {
 public:
  explicit ServiceBus(const NamespaceOptions& options = {});
  ServiceBus(ServiceBus&& other) noexcept;
  ServiceBus& operator=(ServiceBus&& other) noexcept;
  ~ServiceBus();

  [[nodiscard]] Time now() const;
  void advance(Duration duration);

  Reply<> create_queue(std::string name, EntityOptions options = {});
  Reply<> create_topic(std::string name, EntityOptions options = {});
  Reply<> create_subscription(std::string topic, std::string name, EntityOptions options = {},
                              std::vector<RuleOptions> rules = default_rules());
  [[nodiscard]] Reply<EntityOptions> describe(std::string_view path);
  /// Replaces every property.
  Reply<> update(std::string_view path, const EntityOptions& options);
  Reply<> remove(std::string_view path);
  Reply<> add_rule(std::string_view subscription, const RuleOptions& rule);
  Reply<> remove_rule(std::string_view subscription, std::string_view name);

  /// These give the first message's sequence number, or 0 in a transaction.
  Reply<std::int64_t> send(std::string_view to, const Message& message);
  Reply<std::int64_t> send_batch(std::string_view to, const std::vector<Message>& messages);
  Reply<> cancel(std::string_view path, std::int64_t sequence_number);

  Reply<ReceivedMessage> receive(ReadFrom from, ReceiveMode mode = ReceiveMode::peek_lock);
  Reply<std::vector<ReceivedMessage>> receive_deferred(ReadFrom from,
                                                       const std::vector<std::int64_t>& sequence_numbers,
                                                       ReceiveMode mode = ReceiveMode::peek_lock);
  Reply<std::vector<ReceivedMessage>> peek(ReadFrom from, std::int64_t start = 0, std::size_t count = 250);

  Reply<> complete(const ReceivedMessage& message);
  Reply<> abandon(const ReceivedMessage& message, Properties modified = {});
  Reply<> defer(const ReceivedMessage& message, Properties modified = {});
  Reply<> dead_letter(const ReceivedMessage& message, std::string reason = {}, std::string description = {},
                      Properties modified = {});
  Reply<> renew(const ReceivedMessage& message);

  /// Takes the next session that has a message.
  Reply<AcceptedSession> accept_session(std::string_view path);
  Reply<AcceptedSession> accept_session(std::string_view path, const std::string& session_id);
  Reply<> renew(const AcceptedSession& session);
  void close(const AcceptedSession& session);
  /// The reply is empty if the session has no state.
  Reply<std::string> get_state(const AcceptedSession& session);
  Reply<> set_state(const AcceptedSession& session, const std::optional<std::string>& state);

  /// Until it ends, sends, settlements, renewals of messages and `set_state` join the transaction (TX-1).
  /// Sends to other entities go via the first one that it uses (TX-7).
  void begin_transaction();
  Reply<> commit();
  void rollback();

 private:
  class Core;
  std::unique_ptr<Core> core_;
};

}  // namespace brokersim
