#pragma once

#include "models/clients/deferrals.hpp"
#include "models/clients/processor.hpp"

namespace brokersim {

/// The instances of one consumer that compete for one entity.
class Group {
 public:
  /// `store` is null unless a consumer of the entity fetches deferred messages.
  Group(World& shared, const ConsumerSpec& consumer, const std::string& path, bool has_sessions,
        Deferrals* store);
  Group(const Group&) = delete;

  World& world;
  const ConsumerSpec& spec;
  const std::string name;
  const EntityId entity;
  const bool takes_sessions;
  const bool renews_messages;
  const Duration receive_timeout;
  Deferrals* const deferrals;
  Handler handler;
  std::vector<std::unique_ptr<Processor>> processors;

  void scale(std::int64_t instances);
  void add_latency(Duration change);
  /// Whether a receiver could get something to do.
  [[nodiscard]] bool has_messages() const;
  [[nodiscard]] bool has_work();

 private:
  void begin_recovery();
  void recover_from(Processor& processor, SequenceNumber from, std::uint64_t round);

  Duration added_latency_{};
  Alarm recovery_;
  std::uint64_t recovery_round_ = 0;
  std::pair<std::size_t, std::size_t> last_busy_;  ///< a processor and its receiver
};

}  // namespace brokersim
