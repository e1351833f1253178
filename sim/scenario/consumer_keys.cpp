#include <algorithm>

#include "sim/scenario/distributions.hpp"
#include "sim/scenario/keys.hpp"
#include "sim/scenario/paths.hpp"
#include "sim/scenario/scalars.hpp"

namespace brokersim::loading {
namespace {

using C = ConsumerSpec;
using H = HandlerEntry;

const Section<SendSpec>& send_keys() {
  using S = SendSpec;
  static const auto section =
      Section<S>("a send")
          .key("to", &S::to, destination(), "the queue or topic that gets the message")
          .required()
          .short_form()
          .key("unbundle", &S::unbundle, flag(), "whether each operation of a bundle is sent by itself")
          .only("where a producer has a bundle", {"bundle", "producers"},
                [](const S& send, const Reader& reader) { return !send.unbundle || reader.has_bundles; })
          .key("transaction", &S::transaction, flag(), "whether it commits with the completion")
          .embed(message_keys(), &S::fields)
          .key("set", &S::set, action(), "a rule action to run on the message")
          .then([](Node& node, S& send, Reader& reader) {
            send.where = node.where;
            reader.vocabulary.has_categories |= gives_session(send.fields);
          });
  return section;
}

Type<WaitFor> wait_for() {
  return {{.kind = "expression", .choices = {"predecessor"}}, [](Node& node, Reader& /*reader*/) {
            return text_of(node) == "predecessor" ? WaitFor{} : WaitFor{condition_of(node)};
          }};
}

auto does(Do action, std::optional<Do> other = std::nullopt) {
  return [=](const H& entry, const Reader& /*reader*/) {
    return entry.action == action || entry.action == other;
  };
}

const Section<H>& entry_keys() {
  static const auto section =
      Section<H>("a handler entry")
          .key("when", &H::when, condition(), "the messages that it applies to")
          .key("chance", &H::chance, share(), "how often it applies to them")
          .key("processing", &H::processing, distribution(Measure::time_or_never),
               "in place of the consumer's")
          .key("do", &H::action, choice<Do>(), "how the handler ends")
          .key("reason", &H::reason, text(), "the dead-letter reason")
          .only("with `do: dead_letter`", {"do"}, does(Do::dead_letter))
          .key("fetch_after", &H::fetch_after, distribution(Measure::time),
               "when a reminder fetches the message")
          .only("with `do: defer`", {"do"}, does(Do::defer))
          .key("delay", &H::delay, distribution(Measure::time), "when the copy is due")
          .only("with `do: retry_later`, or inside a send", {"do"}, does(Do::retry_later))
          .key("keep_message_id", &H::keep_message_id, flag(), "whether the copy has the same id")
          .only("with `do: retry_later`", {"do"}, does(Do::retry_later))
          .key("lasting", &H::lasting, duration_or_never(), "how long the instance is away")
          .only("with `do: pause` or `do: crash`", {"do"}, does(Do::pause, Do::crash))
          .key("link", &H::link, choice<LinkLoss>(), "whether the broker notices the crash")
          .only("with `do: crash`", {"do"}, does(Do::crash))
          .key("session_state", &H::session_state, distribution(Measure::size),
               "the size of the state that it stores; 0 clears it")
          .key("wait_for", &H::wait_for, wait_for(), "the message of its category to be processed first")
          .key("timeout", &H::timeout, duration_or_never(1ns), "when it gives up waiting")
          .only("with wait_for", {"wait_for"},
                [](const H& entry, const Reader& /*reader*/) { return entry.wait_for.has_value(); })
          .key("send", &H::send, list_of(send_keys().type()), "where it passes the message on to");
  return section;
}

/// Whether any source is a session entity, or with `wanted` false, whether any is not.
bool has_sessions(const C& consumer, const Reader& reader, bool wanted) {
  return std::ranges::any_of(consumer.sources, [&](const std::string& source) {
    const EntityDescription* entity = find_entity(reader, source);
    return (entity != nullptr && entity->options.requires_session) == wanted;
  });
}

void check_entry(const Node& node, const H& entry, const C& consumer, Reader& reader) {
  const auto forbid = [&](bool found, std::string_view key, const std::string& cause,
                          const std::string& remedy) {
    if (found) reader.report(node.at(key), cause, remedy);
  };
  const std::string action = "`do: " + std::string(name_of(entry.action)) + "`";
  const bool deletes = consumer.receive_mode == ReceiveMode::receive_and_delete;
  forbid(!entry.send.empty() && entry.action != Do::complete, "send",
         "a send ends in complete, not in " + action, "remove one of them");
  forbid(deletes && (entry.action == Do::dead_letter || entry.action == Do::defer), "do",
         action + " needs a lock, and receive_and_delete takes none (LOCK-5)",
         "use `receive_mode: peek_lock`");
  forbid(deletes && entry.wait_for, "wait_for",
         "wait_for defers, and receive_and_delete takes no lock (LOCK-5)", "use `receive_mode: peek_lock`");
  if (std::ranges::any_of(consumer.sources, is_dead_letter_queue)) {
    forbid(entry.action == Do::dead_letter, "do", "a dead letter cannot be dead-lettered again (DLQ-4)",
           "complete it, or send it on");
    forbid(entry.action == Do::retry_later || (entry.action == Do::defer && entry.fetch_after),
           entry.action == Do::defer ? "fetch_after" : "do",
           "this schedules a message, and a dead-letter queue cannot be sent to (DLQ-1)",
           "send it to a queue or topic with a delay");
  }
  forbid(entry.session_state && !consumer.sources.empty() && !has_sessions(consumer, reader, true) &&
             !reader.varies({"requires_session"}),
         "session_state", "only a session has state", "set `requires_session: true` on the entity");
  forbid(consumer.batch > 1 && entry.wait_for, "wait_for", "wait_for takes one message at a time",
         "remove the consumer's batch");
  forbid(consumer.batch > 1 && !entry.send.empty(), "send", "send takes one message at a time",
         "remove the consumer's batch");
  for (std::size_t i = 0; i < entry.send.size(); ++i) {
    if (!entry.send[i].transaction) continue;
    const Node& blamed = node.at("send").children[i].at("transaction");
    if (reader.scenario.service_bus.tier == Tier::basic) {
      reader.report(blamed, "the basic tier has no transactions (ENT-1)", "use the standard or premium tier");
    } else if (deletes) {
      reader.report(blamed, "under receive_and_delete there is no completion to commit with (LOCK-5)",
                    "use `receive_mode: peek_lock`");
    }
  }
  if (entry.wait_for) reader.waits.push_back(&node.at("wait_for"));
  auto& reasons = reader.vocabulary.reasons;
  if (!entry.reason.empty() && std::ranges::find(reasons, entry.reason) == reasons.end()) {
    reasons.push_back(entry.reason);
  }
}

void check_handler(Node& node, C& consumer, Reader& reader) {
  if (consumer.handler.empty()) return;
  std::vector<Node>& entries = node.find("handler")->children;
  for (std::size_t i = 0; i < entries.size() && !reader.completing; ++i) {
    check_entry(entries[i], consumer.handler[i], consumer, reader);
  }
  const auto last =
      std::ranges::find_if(consumer.handler, [](const H& each) { return !each.when && each.chance == 1; });
  const auto reached = static_cast<std::size_t>(last - consumer.handler.begin()) + 1;
  if (reached >= entries.size()) return;
  if (reader.completing) {
    entries.resize(reached);
  } else if (!reader.varies({"when", "chance"}) && !reader.failed({"when", "chance", "handler"})) {
    reader.report(entries[reached], "this handler entry is never reached",
                  "move it up, or give the entry before it a `when` or a `chance`");
  }
}

void add_session_keys(Section<C>& keys) {
  const auto only_sessions = [&] {
    keys.only("on an entity with `requires_session: true`", {"requires_session", "from"},
              [](const C& consumer, const Reader& reader) { return has_sessions(consumer, reader, true); });
  };
  keys.key("max_concurrent_sessions", &C::max_concurrent_sessions, integer(1, 1'000'000),
           "sessions that an instance holds at once");
  only_sessions();
  keys.key("max_concurrent_calls_per_session", &C::max_concurrent_calls_per_session, integer(1, 1'000'000),
           "handlers at once in one session");
  only_sessions();
  keys.key("session_idle_timeout", &C::session_idle_timeout, duration_or_never(1ns),
           "the wait for a message before a session is closed");
  only_sessions();
  keys.key("release_session_after", &C::release_session_after, limit(),
           "messages after which a session is closed");
  only_sessions();
}

}  // namespace

Type<ConsumerSpec> consumer() {
  static const auto section = [] {
    Section<C> keys("a consumer");
    keys.key("from", {"path"},
             "the queue, subscription or dead-letter queue that it receives from, or a pattern",
             [](Node& node, C& spec, Reader& reader) {
               spec.from = text_of(node);
               spec.sources = sources_of(node, reader);
             })
        .required()
        .key("instances", &C::instances, integer(0, 1'000'000), "processors for each source")
        .key("processing", &C::processing, distribution(Measure::time_or_never),
             "the time of one handler run")
        .key("cpu", &ConsumerSpec::cpu, distribution(Measure::time),
             "the time of one core that a call needs, after processing")
        .then([](Node& node, ConsumerSpec& /*consumer*/, Reader& reader) {
          if (node.has("cpu") && !node.has("host"))
            reader.report(node.at("cpu"), "cpu needs cores to run on",
                          "add `host`, and declare it under platform.hosts");
        })
        .key("batch", &C::batch, integer(1), "messages in one handler run")
        .key("batch_wait", &C::batch_wait, duration(), "the wait for more messages after the first")
        .only("with a batch above 1", {"batch"},
              [](const C& spec, const Reader& /*reader*/) { return spec.batch > 1; })
        .key("receive_mode", &C::receive_mode, choice<ReceiveMode>(),
             "whether a message is locked or deleted")
        .key("prefetch_count", &C::prefetch_count, integer(0), "messages buffered ahead of the handlers")
        .key("skip_expired_locks", &C::skip_expired_locks, flag(),
             "whether buffered messages that lost their lock are dropped")
        .only("with peek_lock and a prefetch_count", {"prefetch_count", "receive_mode", "batch"},
              [](const C& spec, const Reader& /*reader*/) {
                return spec.receive_mode == ReceiveMode::peek_lock &&
                       (spec.prefetch_count > 0 || spec.batch > 1);
              })
        .key("max_unsettled", &C::max_unsettled, limit(), "ignored messages at which it stops receiving")
        .only("with `do: ignore`", {"do", "handler"},
              [](const C& spec, const Reader& /*reader*/) {
                return std::ranges::find(spec.handler, Do::ignore, &H::action) != spec.handler.end();
              })
        .key("max_concurrent_calls", &C::max_concurrent_calls, integer(1, 1'000'000),
             "handlers at once in an instance")
        .only("on an entity without sessions; with them, set max_concurrent_sessions",
              {"requires_session", "from"},
              [](const C& spec, const Reader& reader) { return has_sessions(spec, reader, false); })
        .key("max_auto_lock_renewal_duration", &C::max_auto_lock_renewal_duration, duration_or_never(),
             "how long locks are renewed")
        .only("with sessions, or with peek_lock and no batch (CLI-21)",
              {"receive_mode", "batch", "requires_session", "from"}, [](const C& spec, const Reader& reader) {
                return (spec.receive_mode == ReceiveMode::peek_lock && spec.batch == 1) ||
                       has_sessions(spec, reader, true);
              });
    add_session_keys(keys);
    keys.key("recover_deferred_every", &C::recover_deferred_every, duration_or_never(1ns),
             "how often it peeks for forgotten deferred messages");
    add_client_keys(keys);
    return keys.key("handler", &C::handler, list_of(entry_keys().type()), "what it does with each message")
        .then(check_handler);
  }();
  return section.type();
}

}  // namespace brokersim::loading
