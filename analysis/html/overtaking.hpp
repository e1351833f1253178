#pragma once

#include <optional>
#include <vector>

#include "analysis/html/page.hpp"
#include "analysis/ordering/violation.hpp"
#include "models/history/history.hpp"

namespace brokersim::html {

/// Keeps the latest deliveries and handler runs in a ring, and copies a category's out of it whenever one of
/// its messages is processed late. After the first few it does nothing.
class OvertakingWatch {
 public:
  /// Takes `delivered`, `handler_started` and `handler_ended`.
  void record(const Event& event) {
    if (scenes_.size() < most_scenes && event.message->origin.category && event.client != nullptr)
      keep(event);
  }

  /// A lane for each consumer instance. Nothing if the violation was not among the first.
  [[nodiscard]] std::optional<Lanes> lanes_of(const Violation& violation, const History& history) const;

  struct Moment {
    Time time;
    std::uint64_t category = 0;  ///< its serial
    std::uint64_t index = 0;
    const Client* client = nullptr;
    EntityId entity = EntityId::none;
    EventKind kind = EventKind::delivered;
    Outcome outcome = Outcome::complete;
  };

 private:
  static constexpr std::size_t ring_size = 1 << 15;
  /// More than there are violations to show, as a message that is processed twice can be late too.
  static constexpr std::size_t most_scenes = 32;

  /// One category at one entity, up to the end of the late handler.
  struct Scene {
    std::string category;
    std::vector<Moment> moments;
  };

  void keep(const Event& event);

  std::vector<Moment> ring_ = std::vector<Moment>(ring_size);
  std::size_t count_ = 0;
  std::vector<Scene> scenes_;
};

}  // namespace brokersim::html
