#pragma once

#include <deque>
#include <span>

#include "models/clients/clients.hpp"
#include "sim/timeline/intervention.hpp"

namespace brokersim {

/// Carries out a scenario's interventions at their times.
class Timeline {
 public:
  /// Make it before the clients, so that what it does at an instant comes before what they do.
  Timeline(std::span<const Intervention> interventions, World& world, std::optional<Clients>& clients);

  /// A message is stored, and an entry that happens once or a partition's recovery may yet move it.
  bool has_work();

 private:
  class Entry {
   public:
    Entry(Timeline& timeline, const Intervention& spec, const std::string& name);

   private:
    void schedule(Time time);
    void happen();
    void act_on_broker();
    void manage();
    void act_on(Group& group);
    void act_on(Processor& processor) const;
    [[nodiscard]] Duration added_latency() const;
    void change_latency(Duration change);
    void begin_spell();
    void end_spell();
    /// Whether a spell of `other` is in force on the partition that this entry names, or deletes.
    [[nodiscard]] bool meets(const Entry& other) const;
    [[nodiscard]] bool keeps_run_going() const {
      return spec_.verb == Verb::partition_down && spec_.lasting != forever;
    }

    Timeline& timeline_;
    Service& service_;
    const Intervention& spec_;
    Random times_, victims_;
    bool is_in_spell_ = false;
    bool holds_partition_ = false;  ///< `partition_up` and `delete` end this before the spell
    Alarm spell_;                   ///< the end of what lasts
  };

  World& world_;
  std::optional<Clients>& clients_;
  std::deque<Entry> entries_;
  std::int64_t awaited_ = 0;
  std::uint32_t last_stocked_ = 0;  ///< the entity where a message was last found
};

}  // namespace brokersim
