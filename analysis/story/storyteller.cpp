#include "analysis/story/storyteller.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "analysis/findings/causes.hpp"
#include "analysis/reports/terminal.hpp"
#include "analysis/story/narration.hpp"
#include "models/base/overloaded.hpp"

namespace brokersim {
namespace {

constexpr std::size_t most_examples = 4;

/// A category has many messages, so their ordinary steps go without saying.
bool is_routine(const Event& event) {
  return event.kind == EventKind::created || event.kind == EventKind::completed ||
         event.kind == EventKind::lock_renewed ||
         (event.kind == EventKind::handler_started && event.error == Error::none);
}

std::string label_of(const Message& message) {
  const Origin& origin = message.origin;
  return origin.category ? fmt::format("{} ({} #{})", message.id(), origin.category->name, origin.index)
                         : message.id();
}

}  // namespace

Storyteller::Identity Storyteller::identity_of(const Message& message) {
  const Origin& origin = message.origin;
  return {origin.producer, origin.number, origin.operations != nullptr, origin.purpose == Purpose::reminder};
}

bool Storyteller::is_subject(const Message& message) {
  const Category* category = message.origin.category.get();
  const auto is_named = [&](const MessageNamed& named) {
    const std::string id = message.id();
    has_found_subject_ |= id == named.id;
    // The story of a retry begins with its original.
    const bool matches =
        id == named.id || id == std::string_view(named.id).substr(0, named.id.rfind("-retry-"));
    if (matches && message.origin.number != 0) identities_.insert(identity_of(message));
    return matches || identities_.contains(identity_of(message));
  };
  const auto is_in = [&](const CategoryNamed& named) {
    return category != nullptr && category->name == named.name;
  };
  const auto is_party_to = [&](const Violation& violation) {
    const std::uint64_t index = message.origin.index;
    return category != nullptr && category->name == violation.category &&
           (index == violation.index || index == violation.overtaken_by);
  };
  if (!std::visit(Overloaded{is_named, is_in, is_party_to}, subject_)) return false;
  has_found_subject_ |= !std::holds_alternative<MessageNamed>(subject_);
  if (category != nullptr) categories_.insert(category->name);
  return true;
}

bool Storyteller::is_in_story(const Event& event) {
  if (const auto* violation = std::get_if<Violation>(&subject_)) {
    const EntityFacts& here = history_[event.entity];
    const bool is_sibling = here.role == Role::subscription && event.entity != violation->entity &&
                            index_of(violation->entity) < history_.entities.size() &&
                            here.parent == history_[violation->entity].parent;
    if (event.time > violation->time || is_sibling) return false;
  }
  const auto& operations = event.message->origin.operations;
  return is_subject(*event.message) ||
         (operations &&
          std::ranges::any_of(*operations, [&](const Message& each) { return is_subject(each); }));
}

void Storyteller::add_example(const Message& message) {
  const bool wants_ids = std::holds_alternative<MessageNamed>(subject_);
  if (!wants_ids && !message.origin.category) return;
  std::string name = wants_ids ? message.id() : message.origin.category->name;
  if (std::ranges::find(examples_, name) != examples_.end()) return;
  if (examples_.size() == most_examples) examples_.pop_back();
  examples_.push_back(std::move(name));
}

std::uint64_t Storyteller::follow_order(const Event& event) {
  const Origin& origin = event.message->origin;
  if (!is_success(event) || !origin.category || !categories_.contains(origin.category->name)) return 0;
  std::uint64_t& highest = highest_processed_[{origin.category->name, event.entity}];
  highest = std::max(highest, origin.index);
  return highest > origin.index ? highest : 0;
}

void Storyteller::record(const Event& event) {
  const EventKind kind = event.kind;
  if (kind == EventKind::intervention) tell_intervention(event);
  if (kind == EventKind::session_closed || kind == EventKind::session_lost) session_end_ = kind;
  if (event.message == nullptr || event.entity == EntityId::none) return;
  if (kind == EventKind::created || kind == EventKind::sent) add_example(*event.message);
  const bool is_ours = is_in_story(event);
  const std::uint64_t overtaken_by = follow_order(event);
  if (is_ours) tell(event, overtaken_by);
  if (kind == EventKind::delivered) session_end_ = EventKind::remaining;
}

void Storyteller::tell(const Event& event, std::uint64_t overtaken_by) {
  Circumstances circumstances{.session_end = history_[event.entity].requires_session ? session_end_
                                                                                     : EventKind::remaining};
  if (event.copy != nullptr) {
    const std::pair place(event.entity, event.copy->sequence_number);
    if (const auto found = holders_.find(place); found != holders_.end())
      circumstances.holder = found->second;
    if (event.kind == EventKind::delivered) holders_[place] = event.client;
    if (event.kind == EventKind::forgotten ||
        (event.kind >= EventKind::abandoned && event.kind <= EventKind::lock_released) ||
        (removes_copy(event.kind) && event.kind != EventKind::taken))
      holders_.erase(place);
  }
  if (std::holds_alternative<CategoryNamed>(subject_) && is_routine(event)) return;
  std::string text = narrate(history_, event, circumstances);
  if (text.empty()) return;
  if (overtaken_by != 0) text += fmt::format(", out of order: #{} has overtaken it", overtaken_by);

  // Copies of one fan-out are alike. The queues that clients send to are steps of a journey, and are all
  // shown.
  const Message& message = *event.message;
  const EntityFacts& entity = history_[event.entity];
  const bool is_step =
      event.kind == EventKind::sent || (entity.role == Role::queue && message.stamp.hops == 0);
  const Origin& origin = message.origin;
  const std::string sort = fmt::format(
      "{} {} {} {} {} {} {} {} {}", origin.producer != nullptr ? origin.producer->name : "", origin.number,
      origin.operations != nullptr, name_of(event.kind), name_of(event.outcome), name_of(event.error),
      overtaken_by != 0, is_step ? entity.path : name_of(entity.role), message.stamp.hops);
  transcript_.add(event.time, label_of(message), std::move(text), sort, event.entity);
}

void Storyteller::tell_intervention(const Event& event) {
  const auto* violation = std::get_if<Violation>(&subject_);
  if (event.client == nullptr || (violation != nullptr && event.time > violation->time)) return;
  if (std::ranges::none_of(holders_, [&](const auto& held) { return held.second == event.client; })) return;
  const std::string_view what = event.detail;
  const std::string text =
      what == "disconnect" ? "loses its connection" : fmt::format("{}{}", what, what == "crash" ? "es" : "s");
  transcript_.add(event.time, event.client->name, text, event.client->name + text, event.client->source);
}

void Storyteller::write(std::ostream& out) const {
  Terminal terminal(out, false);
  const auto* violation = std::get_if<Violation>(&subject_);
  terminal.line(std::visit(Overloaded{[](const MessageNamed& named) { return "Message " + named.id; },
                                      [](const CategoryNamed& named) { return "Category " + named.name; },
                                      [&](const Violation& late) {
                                        return fmt::format("In {}, {} #{} was processed after #{}",
                                                           history_[late.entity].path, late.category,
                                                           late.index, late.overtaken_by);
                                      }},
                           subject_));
  terminal.line();
  transcript_.write(out);
  if (violation == nullptr) return;
  terminal.line();
  terminal.line(fmt::format("The cause is {}: #{} {}.", name_of(violation->cause), violation->index,
                            what_happened(violation->cause)));
}

}  // namespace brokersim
