#pragma once

#include <vector>

#include "models/clients/connection.hpp"
#include "models/clients/handler.hpp"
#include "models/clients/renewal.hpp"

namespace brokersim {

class Receiver;
class Group;
class Processor;

/// One concurrent call: it runs the handler on a message or a batch, and settles (CLI-2, CLI-3).
class Worker {
 public:
  explicit Worker(Receiver& receiver);
  Worker(const Worker&) = delete;

  void add(Delivery&& delivery) { tasks_.emplace_back(std::move(delivery)); }
  /// Handles what was added, then tells the receiver.
  void start();
  /// Fetches a deferred message, and handles that.
  void fetch(SequenceNumber number);

  /// Its link has gone, and with it the means to settle (LOCK-12).
  void lose_link();
  /// The process dies.
  void kill();

 private:
  struct Task {
    explicit Task(Delivery&& given) : delivery(std::move(given)) {}

    Delivery delivery;
    Handler::Entry* entry = nullptr;
    std::size_t next_send = 0;
    std::size_t next_operation = 0;
    bool is_running = false;
    bool has_stored_state = false;
  };

  void choose_entry(Task& task);
  void begin_handler(Task& task);
  void end_handler(Task& task, Outcome outcome);
  void record(EventKind kind, const Task& task, Outcome outcome, Error error);
  void on_processed();
  void conclude_all();
  void conclude(Task& task);
  void send_next(Task& task);
  template <class Then>
  void send(Task& task, EntityId to, MessageRef message, Then then);
  void commit(Task& task);
  void give_up(EntityId to, const Message& message, Error error);
  void fail(Task& task);
  void store_state(Task& task);
  void settle(Task& task, const Settlement& settlement, const HandlerEntry* waiting = nullptr);
  void on_settled(const Task& task, Error error);
  void on_task_done();
  void renew();

  Receiver& receiver_;
  Processor& processor_;
  Group& group_;
  Connection& connection_;
  Service& service_;
  std::vector<Task> tasks_;
  std::size_t unfinished_ = 0;
  Time processed_at_ = never;
  Host::Execution execution_ = Host::Execution::none;
  SequenceNumber fetching_ = SequenceNumber::none;
  AutoRenewal renewal_;
};

}  // namespace brokersim
