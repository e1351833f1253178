#pragma once

#include <memory>
#include <vector>

#include "models/clients/worker.hpp"

namespace brokersim {

/// Receives that are waiting.
struct Waits {
  struct Line {
    double passed = 0;             ///< the sum of the shares of their timeouts
    double timeouts_a_second = 0;  ///< if nothing ever came
  };

  Line for_messages;
  Line for_sessions;
  std::int64_t accepts = 0;  ///< of sessions, so far
};

/// A processor's link to its entity, or one of its session slots: it asks for messages, buffers them
/// (CLI-7) and hands them to its workers. The session's part is in receiver_sessions.cpp.
class Receiver final : public Link {
 public:
  explicit Receiver(Processor& owner);

  Processor& processor;
  TrafficOrder order{};

  /// Acts on whatever has changed.
  void pump();
  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] bool has_work() const;
  void add_waits(Waits& waits) const;
  [[nodiscard]] std::int64_t buffered() const { return std::ssize(incoming_) + std::ssize(buffer_); }

  void on_idle(Worker& worker);
  void on_ignored() { ++ignored_; }
  void on_session_error(const LockToken& session);
  /// A deferred message is ready to be fetched.
  void notice_errands();

  /// The connection has dropped, the consumer has stopped, or with `dies` the process has crashed.
  void lose_link(LinkLoss loss, bool dies);

 private:
  enum class State : std::uint8_t {
    closed,
    accepting,  ///< the next session
    accepting_by_name,
    open,
    draining,  ///< it closes its session once its workers are idle
    closing,
    refused,  ///< for good
  };

  /// What the broker has sent down the link.
  struct Incoming {
    enum class Kind : std::uint8_t { message, session, session_lost };
    Kind kind = Kind::message;
    Delivery delivery;
  };

  void on_delivery(Delivery& delivery, Time departure) override;
  void on_session(const Source& session) override;
  void on_session_lost() override;
  void on_refusal(Refusal refusal) override;
  Incoming& send_down(Incoming::Kind kind, Bytes size, Duration wait);
  void arrive();

  [[nodiscard]] std::int64_t allowance() const;
  [[nodiscard]] std::int64_t wanted() const;
  bool has_full_batch();
  Worker& take_worker();
  void hand_out();
  void ask(std::int64_t count);
  void withdraw();
  void restart_waits();
  void on_wait_over();
  void rest();

  void manage_session();
  bool accept_by_name();
  void begin_session(const Delivery& accepted);
  void renew_session();
  void drain();
  void end_session();

  // What every message needs comes first.
  Group& group_;
  Service& service_;
  const ConsumerSpec& spec_;
  std::int64_t calls_;
  State state_ = State::closed;
  std::uint32_t round_ = 0;  ///< requests of an earlier round are void
  std::int64_t asked_ = 0;   ///< and not yet sent by the broker
  std::int64_t busy_ = 0;
  std::int64_t ignored_ = 0;
  std::int64_t handled_ = 0;  ///< in this session
  std::size_t void_arrivals_ = 0;
  Time batch_due_ = never;
  Time resting_until_;
  Fifo<Incoming> incoming_;
  Fifo<Delivery> buffer_;
  Fifo<Time> waits_;  ///< since when each idle call has waited
  std::vector<Worker*> free_workers_;
  Alarm wait_over_;

  std::vector<std::unique_ptr<Worker>> workers_;
  Source source_;
  std::string session_id_;
  std::int64_t accepts_ = 0;
  Alarm pump_again_;
  AutoRenewal renewal_;
};

}  // namespace brokersim
