#pragma once

#include "models/history/history.hpp"

namespace brokersim {

/// Ends a run in which handlers get one message again and again while no time passes. It follows a single
/// message at a time, and changes to another at each power of two, as Brent's cycle search does.
class LoopWatch {
 public:
  /// Throws CannotFinish.
  void on_handler(const History& history, EntityId entity, const Message& message, const Client& client) {
    if (history.now != instant_) {
      instant_ = history.now;
      runs_ = 0;
    }
    if (++runs_ >= 1024) follow(history, entity, message, client);
  }

 private:
  void follow(const History& history, EntityId entity, const Message& message, const Client& client);

  Time instant_;
  std::uint64_t runs_ = 0;
  const Client* producer_ = nullptr;
  std::uint64_t number_ = 0;
  EntityId entity_ = EntityId::none;
  std::uint64_t repeats_ = 0;
  std::vector<std::pair<EntityId, const Client*>> stations_;
};

}  // namespace brokersim
