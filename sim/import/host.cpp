#include "sim/import/host.hpp"

#include <set>

#include <fmt/core.h>

#include "models/base/quantity.hpp"
#include "models/base/text.hpp"
#include "models/clients/specs.hpp"
#include "sim/scenario/node.hpp"

namespace brokersim::importing {
namespace {

/// The `serviceBus` section, which remembers what was read from it.
class Settings {
 public:
  explicit Settings(const Json& section) : section_(section) {}

  /// The first of these that is given. A dot leads into a group.
  const Json& first_of(std::initializer_list<std::string_view> paths) {
    static const Json nothing;
    for (const std::string_view path : paths) {
      const std::size_t dot = path.find('.');
      const Json& value =
          dot == path.npos ? section_[path] : section_[path.substr(0, dot)][path.substr(dot + 1)];
      if (value.is_empty()) continue;
      used_.insert(&value);
      return value;
    }
    return nothing;
  }

  void note_unused(const Json& group, Notes& notes) const {
    for (const Json& member : group.members()) {
      if (member.is(Json::Kind::object)) {
        note_unused(member, notes);
      } else if (!used_.contains(&member) && !member.is_empty()) {
        notes.add(member.where, "skipped " + loading::quote(member.key) +
                                    ": it is not modelled, or a newer key replaces it");
      }
    }
  }

 private:
  const Json& section_;
  std::set<const Json*> used_;
};

void add_count(Entries& entries, const char* key, const Json& given, std::int64_t of_functions,
               std::int64_t of_sdk, std::int64_t factor = 1) {
  const std::int64_t count = given.is_null() ? of_functions : given.integer();
  if (count < 0 || count > INT32_MAX) given.refuse_kind("a count from 0 to 2147483647");
  if (count * factor != of_sdk) entries.push_back({key, std::to_string(count * factor), given.where});
}

void add_time(Entries& entries, const char* key, const Json& given, std::optional<Duration> of_sdk) {
  if (given.is_null()) return;
  // The first is .NET's Timeout.InfiniteTimeSpan.
  const Duration time =
      given.string().starts_with("-00:00:00.001") ? forever : parse_duration(given.text, given.where);
  if (time != of_sdk) entries.push_back({key, to_string(time), given.where});
}

Entry retry_entry(Settings& settings) {
  const RetryOptions sdk;
  Entry retry{"retry"};
  const Json& mode = settings.first_of({"clientRetryOptions.mode"});
  if (!mode.is_null() && folded(mode.string()) != name_of(sdk.mode))
    retry.children.push_back({"mode", yaml_text(folded(mode.text)), mode.where});
  add_count(retry.children, "max_retries", settings.first_of({"clientRetryOptions.maxRetries"}),
            sdk.max_retries, sdk.max_retries);
  add_time(retry.children, "delay", settings.first_of({"clientRetryOptions.delay"}), sdk.delay);
  add_time(retry.children, "max_delay", settings.first_of({"clientRetryOptions.maxDelay"}), sdk.max_delay);
  add_time(retry.children, "try_timeout", settings.first_of({"clientRetryOptions.tryTimeout"}),
           sdk.try_timeout);
  return retry;
}

bool is_of_functions_1(const Json& host) {
  return host.find("serviceBus") && !host["version"].text.starts_with('2');
}

/// Whether the extension is older than 5, by its bundle or else by the keys.
bool is_older(const Json& host, const Json& section) {
  const std::string& bundle = host["extensionBundle"]["version"].text;
  if (const std::size_t major = bundle.find_first_of("0123456789"); major != std::string::npos)
    return bundle.substr(major, 2) == "1." || bundle.substr(major, 2) == "2.";
  return is_of_functions_1(host) || section.find("messageHandlerOptions") ||
         section.find("sessionHandlerOptions") || section.find("batchOptions");
}

/// What host.json holds but cannot settle.
void note_choices(const Json& host, Settings& settings, Notes& notes) {
  for (const char* path : {"autoCompleteMessages", "messageHandlerOptions.autoComplete",
                           "sessionHandlerOptions.autoComplete", "autoComplete"}) {
    if (const Json& completes = settings.first_of({path}); !completes.is_null() && !completes.truth()) {
      notes.add(completes.where,
                "auto-complete is off, so the function is taken to complete each message itself; "
                "if it does not, add `handler: {do: ignore}`");
    }
  }
  if (const Json& batch = settings.first_of({"maxMessageBatchSize", "batchOptions.maxMessageCount"});
      !batch.is_null()) {
    notes.add(batch.where,
              fmt::format("skipped {}: the function is taken to get single messages; if it gets batches, "
                          "set `batch: {}` (CLI-21)",
                          batch.key, batch.integer()));
  }
  if (const Json& dynamic = host["concurrency"]["dynamicConcurrencyEnabled"];
      !dynamic.is_empty() && dynamic.truth()) {
    notes.add(dynamic.where,
              "skipped dynamicConcurrencyEnabled: it is not modelled, so the fixed limits are used, "
              "which Azure would replace with its own");
  }
}

}  // namespace

ConsumerSettings read_host(const Json& host, std::int64_t cores, Notes& notes) {
  const Json& section = is_of_functions_1(host) ? host["serviceBus"] : host["extensions"]["serviceBus"];
  if (const Json* misplaced = host.find("serviceBus"); misplaced != nullptr && misplaced != &section)
    notes.add(misplaced->where,
              "skipped serviceBus: since version 2.0, Functions reads it only under `extensions`");
  if (section.is_empty())
    notes.add(host.where, "there are no serviceBus settings, so the defaults of Functions apply (CLI-20)");
  Settings settings(section);
  const ConsumerSpec sdk;
  ConsumerSettings result;
  auto& [plain, sessions] = result;

  const Json& calls = settings.first_of({"maxConcurrentCalls", "messageHandlerOptions.maxConcurrentCalls"});
  add_count(plain, "max_concurrent_calls", calls, 16, sdk.max_concurrent_calls, cores);  // CLI-20, CLI-23
  notes.add(
      calls.is_null() ? host.where : calls.where,
      fmt::format("Functions multiplies maxConcurrentCalls by an instance's cores (CLI-23), taken to be {}; "
                  "--cores sets them",
                  cores));
  add_time(plain, "max_auto_lock_renewal_duration",
           settings.first_of({"maxAutoLockRenewalDuration", "messageHandlerOptions.maxAutoRenewDuration",
                              "autoRenewTimeout"}),
           sdk.max_auto_lock_renewal_duration);

  const Json& slots =
      settings.first_of({"maxConcurrentSessions", "sessionHandlerOptions.maxConcurrentSessions"});
  const bool is_old = is_older(host, section);
  add_count(sessions, "max_concurrent_sessions", slots, is_old ? 2000 : 8, sdk.max_concurrent_sessions);
  if (is_old && slots.is_null())
    notes.add(host.where,
              "the extension is taken to be older than 5, so it holds up to 2000 sessions at once (CLI-22)");
  add_count(sessions, "max_concurrent_calls_per_session", settings.first_of({"maxConcurrentCallsPerSession"}),
            1, sdk.max_concurrent_calls_per_session);
  add_time(sessions, "session_idle_timeout",
           settings.first_of({"sessionIdleTimeout", "sessionHandlerOptions.messageWaitTimeout"}),
           sdk.session_idle_timeout);
  add_time(sessions, "max_auto_lock_renewal_duration",
           settings.first_of({"maxAutoLockRenewalDuration", "sessionHandlerOptions.maxAutoRenewDuration"}),
           sdk.max_auto_lock_renewal_duration);

  const Entry retry = retry_entry(settings);
  for (Entries* entries : {&plain, &sessions}) {
    add_count(*entries, "prefetch_count", settings.first_of({"prefetchCount"}), 0, sdk.prefetch_count);
    if (!retry.children.empty()) entries->push_back(retry);
  }
  note_choices(host, settings, notes);
  settings.note_unused(section, notes);
  return result;
}

}  // namespace brokersim::importing
