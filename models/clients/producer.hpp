#pragma once

#include "models/clients/arrivals.hpp"
#include "models/clients/connection.hpp"

namespace brokersim {

/// Creates messages on its own schedule, packs them into bundles and batches, and sends them.
class Producer {
 public:
  /// It stops just before `end` at the latest, and then calls `on_stop`.
  Producer(World& world, const ProducerSpec& spec, Time end, Action on_stop);
  Producer(const Producer&) = delete;

  Connection connection;

  [[nodiscard]] const std::string& destination() const { return spec_.to; }
  /// Sends that wait for their turn or their answer.
  [[nodiscard]] std::int64_t unanswered() const {
    return in_flight_ + static_cast<std::int64_t>(waiting_.size());
  }
  [[nodiscard]] std::int64_t created() const { return created_; }

 private:
  /// One send. Its vector keeps its messages, so that their memory is used again.
  struct Batch {
    std::vector<Message> messages;
    std::size_t size = 0;
    EntityId to = EntityId::none;

    [[nodiscard]] std::span<const Message> filled() const { return {messages.data(), size}; }
  };
  /// Bundles and batches fill for each destination apart.
  struct Destination {
    EntityId entity;
    std::vector<Message> operations;
    Batch* filling = nullptr;
  };

  Duration next_arrival();
  void schedule_next(Duration arrival);
  void on_due();
  void fill_window();
  void create();
  void write(Message& message, EntityId to);
  Message& next_in_batch(Destination& to);
  void close_bundle(Destination& to);
  void close_batch(Destination& to);
  void send_waiting();
  void on_sent(Batch& batch, Error error);
  void stop();

  World& world_;
  const ProducerSpec& spec_;
  std::vector<Destination> destinations_;
  Time start_;
  Time end_;
  Action on_stop_;
  bool is_closed_loop_;
  bool has_stopped_ = false;
  std::int64_t max_in_flight_;

  ArrivalTimes arrivals_;
  std::unique_ptr<TraceRows> trace_;
  TraceRow row_;
  Family* family_;
  std::size_t turn_ = 0;
  MessageWriter writer_;
  Random picks_, ids_, losses_;

  std::int64_t created_ = 0;
  std::uint64_t bundles_ = 0;
  Pool<Batch> batches_;
  Fifo<Batch*> waiting_;
  std::int64_t in_flight_ = 0;
  Time last_answer_;
  std::int64_t answers_at_once_ = 0;
};

}  // namespace brokersim
