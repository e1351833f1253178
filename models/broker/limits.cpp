#include "models/broker/limits.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

namespace brokersim {
namespace {

constexpr std::int64_t any_number = std::numeric_limits<std::int64_t>::max();

/// Collects the objections to one entity's properties.
class OptionsCheck {
 public:
  OptionsCheck(const NamespaceOptions& service_bus, const EntityOptions& options)
      : service_bus_(service_bus), options_(options) {}

  std::vector<Objection> run(Role role) {
    check_ranges();
    if (role != Role::subscription) check_sizes();
    if (service_bus_.tier == Tier::basic) check_basic(role);
    check_combinations(role);
    return std::move(objections_);
  }

 private:
  void object(std::string key, std::string cause, std::string remedy) {
    objections_.push_back({Error::argument, std::move(key), std::move(cause), std::move(remedy)});
  }

  template <class T>
  void require_range(const std::string& key, T value, T low, T high) {
    if (value >= low && value <= high) return;
    using brokersim::to_string;
    using std::to_string;
    const std::string top = to_string(high);
    object(
        key, fmt::format("{} is {}, outside Azure's range (ENT-4)", key, to_string(value)),
        top == "never" ? "use at least " + to_string(low) : fmt::format("use {} to {}", to_string(low), top));
  }

  void check_ranges() {
    require_range<Duration>("lock_duration", options_.lock_duration, 5s, 5min);
    require_range<std::int64_t>("max_delivery_count", options_.max_delivery_count, 1, 2'147'483'647);
    const Duration ttl = options_.default_message_time_to_live;
    const bool has_ceiling = service_bus_.tier == Tier::basic && ttl != forever;  // ENT-5
    require_range<Duration>("default_message_time_to_live", ttl, 1s, has_ceiling ? 14 * 24h : forever);
    require_range<Duration>("duplicate_detection_history_time_window",
                            options_.duplicate_detection_history_time_window, 20s, 7 * 24h);
    require_range<Duration>("auto_delete_on_idle", options_.auto_delete_on_idle, 5min, forever);
  }

  void check_sizes() {
    const Tier tier = service_bus_.tier;
    const Bytes size = options_.max_size;
    const bool has_message_limit = options_.max_message_size != Bytes{};
    if (tier == Tier::basic || tier == Tier::standard) {
      if (size < 1_GB || size > 5_GB || size.count % (1_GB).count != 0) {
        object("max_size",
               fmt::format("the {} tier has no max_size of {} (ENT-2)", name_of(tier), to_string(size)),
               "use 1GB, 2GB, 3GB, 4GB or 5GB; partitioning multiplies it by 16");
      }
      if (has_message_limit && options_.max_message_size != 256_KB) {
        object("max_message_size",
               fmt::format("messages on the {} tier are at most 256KB (ENT-2)", name_of(tier)),
               "remove max_message_size, or use tier: premium");
      }
      return;
    }
    const bool is_premium = tier == Tier::premium;
    require_range("max_size", size, is_premium ? 1_GB : Bytes{1},
                  is_premium ? 80_GB : Bytes{any_number / 32});
    if (has_message_limit) {
      require_range("max_message_size", options_.max_message_size, is_premium ? 1_MB : Bytes{1}, 100_MB);
    }
  }

  void check_basic(Role role) {
    const auto refuse_if = [&](bool is_used, const char* key, const char* feature) {
      if (is_used)
        object(key, fmt::format("the basic tier has no {} (ENT-1)", feature), "use tier: standard");
    };
    refuse_if(role == Role::topic, "", "topics");
    refuse_if(options_.requires_session, "requires_session", "sessions");
    refuse_if(options_.requires_duplicate_detection, "requires_duplicate_detection", "duplicate detection");
    refuse_if(!options_.forward_to.empty(), "forward_to", "forwarding");
    refuse_if(!options_.forward_dead_lettered_messages_to.empty(), "forward_dead_lettered_messages_to",
              "forwarding");
  }

  void check_combinations(Role role) {
    if (role == Role::topic && options_.status == EntityStatus::receive_disabled) {
      object("status", "a topic cannot be receive_disabled (STAT-5)", "set it on its subscriptions");
    }
    if (role == Role::subscription && options_.status == EntityStatus::send_disabled) {
      object("status", "a subscription cannot be send_disabled (STAT-5)", "set it on its topic");
    }
    if (options_.requires_session && !options_.forward_to.empty()) {
      object("forward_to", "an entity with requires_session cannot have forward_to (FWD-15)",
             "require sessions at the destination alone; forwarding keeps the session id");
    }
    if (service_bus_.tier == Tier::premium && options_.enable_partitioning && service_bus_.partitions == 1) {
      object("enable_partitioning", "the premium tier partitions the namespace, not an entity (PART-1)",
             "set namespace.partitions to 2 or 4");
    }
  }

  const NamespaceOptions& service_bus_;
  const EntityOptions& options_;
  std::vector<Objection> objections_;
};

}  // namespace

Limits limits_of(const NamespaceOptions& options) {
  switch (options.tier) {
    case Tier::ideal:
      return {100'000, any_number, {any_number}, 100_MB, {any_number}, 100_MB};
    case Tier::premium:
      return {
          1'000 * options.messaging_units, any_number, 1024_GB * options.messaging_units, 1_MB, 1_MB, 100_MB};
    default:
      return {10'000, 100, 400_GB, 256_KB, 256_KB, 256_KB};
  }
}

std::optional<Objection> check_name(std::string_view name, bool is_queue_or_topic) {
  const std::size_t longest = is_queue_or_topic ? 260 : 50;
  const std::string_view marks = is_queue_or_topic ? ".-_/" : ".-_";
  const auto is_plain = [](char letter) { return absl::ascii_isalnum(static_cast<unsigned char>(letter)); };
  const auto is_allowed = [&](char letter) {
    return is_plain(letter) || marks.find(letter) != std::string_view::npos;
  };
  if (!name.empty() && name.size() <= longest && is_plain(name.front()) && is_plain(name.back()) &&
      std::ranges::all_of(name, is_allowed)) {
    return std::nullopt;
  }
  return Objection{Error::argument, "", fmt::format("Azure does not allow the name '{}' (ENT-8)", name),
                   fmt::format("use 1 to {} letters, digits and {}, and begin and end with a letter or digit",
                               longest, marks)};
}

std::vector<Objection> check_options(const NamespaceOptions& service_bus, Role role,
                                     const EntityOptions& options) {
  return OptionsCheck(service_bus, options).run(role);
}

std::vector<Objection> check_namespace(const NamespaceOptions& options) {
  const auto is_power_up_to = [](std::int64_t count, std::int64_t most) {
    return count > 0 && count <= most && std::has_single_bit(static_cast<std::uint64_t>(count));
  };
  std::vector<Objection> objections;
  const std::int64_t units = options.messaging_units;
  if (!is_power_up_to(units, 16)) {
    objections.push_back({Error::argument, "messaging_units",
                          fmt::format("a namespace cannot have {} messaging units (THR-7)", units),
                          "use 1, 2, 4, 8 or 16"});
  }
  if (!is_power_up_to(options.partitions, 4)) {
    objections.push_back({Error::argument, "partitions",
                          fmt::format("a namespace cannot have {} partitions (PART-1)", options.partitions),
                          "use 1, 2 or 4"});
  } else if (options.partitions > 1 && (options.tier != Tier::premium || units < options.partitions)) {
    objections.push_back(
        {Error::argument, "partitions",
         "only a premium namespace is partitioned, with a messaging unit or more each (PART-1)",
         "use tier: premium with enough messaging_units, or enable_partitioning on entities"});
  }
  return objections;
}

}  // namespace brokersim
