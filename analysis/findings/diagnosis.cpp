#include "analysis/findings/diagnosis.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "analysis/metrics/selector.hpp"
#include "analysis/reports/folding.hpp"
#include "analysis/wording.hpp"

namespace brokersim {
namespace {

double weight_of(const Finding& finding) { return finding.evidence.front().value; }

void apply(Check check, const Record& run, std::vector<Finding>& findings) {
  std::vector<EntityId> entities;
  std::map<EntityId, Finding> found;
  for (std::uint32_t index = 0; index < run.results.entities.size(); ++index) {
    const EntityId id{index};
    auto finding =
        check({run, id, run.results[id].facts, *run.results[id].tally, run.watch[id], run.consumers_of(id)});
    if (!finding) continue;
    entities.push_back(id);
    found.emplace(id, std::move(*finding));
  }
  for (const LikeEntities& group : fold_alike(run.results, entities)) {
    const EntityId worst =
        std::ranges::max(group.members, {}, [&](EntityId id) { return weight_of(found[id]); });
    Finding& finding = findings.emplace_back(std::move(found[worst]));
    finding.entity = group.pattern;
    if (group.members.size() == 1) continue;
    finding.summary = fmt::format("At {}, the worst of {} alike: {}", run.results[worst].facts.path,
                                  with_commas(group.members.size()), finding.summary);
    finding.evidence.emplace_back("entities", group.members.size());
  }
}

}  // namespace

Record::Record(const History& events, const Watch& seen, const Results& outcome)
    : history(events),
      watch(seen),
      results(outcome),
      consumers_(results.entities.size()),
      feeders_(results.entities.size()),
      published_(results.entities.size()) {
  for (const Client& client : history.clients) {
    if (client.source != EntityId::none) consumers_[index_of(client.source)].push_back(&client);
  }
  for (std::uint32_t id = 0; id < results.entities.size(); ++id) {
    const auto& [facts, tally] = results.entities[id];
    if (facts.forward_to != EntityId::none && (*tally)[Count::forwarded] > 0)
      feeders_[index_of(facts.forward_to)].push_back(EntityId{id});
    if (facts.role != Role::subscription) continue;
    std::int64_t& published = published_[index_of(facts.parent)];
    published =
        std::max(published, (*tally)[Count::enqueued] + (*results[facts.parent].tally)[Count::unrouted]);
  }
}

std::string Record::key_of(EntityId entity, std::string_view key) const {
  while (is_sub_queue(history[entity].role)) entity = history[entity].parent;
  const EntityFacts& facts = history[entity];
  if (facts.role != Role::subscription) return fmt::format("{}s.{}.{}", name_of(facts.role), facts.path, key);
  const std::string& topic = history[facts.parent].path;
  return fmt::format("topics.{}.subscriptions.{}.{}", topic, facts.path.substr(topic.size() + 1), key);
}

std::string Case::consumer_key(std::string_view name) const {
  return consumers.empty() ? std::string(name) : key_of(*consumers.front(), name);
}

const Client& Case::consumer_with_most(std::int64_t Client::* setting) const {
  return *std::ranges::max(consumers, {}, setting);
}

std::string key_of(const Client& client, std::string_view key) {
  return fmt::format("{}.{}.{}", client.source == EntityId::none ? "producers" : "consumers", client.group,
                     key);
}

std::vector<Finding> diagnose(const Record& run, Scrutiny scrutiny) {
  std::vector<Finding> findings;
  for (const auto checks : {message_checks(), capacity_checks(), order_checks()}) {
    for (const Check check : checks) apply(check, run, findings);
  }
  for (const RunCheck check : run_checks()) {
    if (auto finding = check(run)) findings.push_back(std::move(*finding));
  }
  if (scrutiny == Scrutiny::losses)
    std::erase_if(findings, [](const Finding& each) { return !is_loss(each.kind); });
  std::ranges::stable_sort(findings, {},
                           [](const Finding& each) { return std::pair(each.kind, -weight_of(each)); });
  return findings;
}

}  // namespace brokersim
