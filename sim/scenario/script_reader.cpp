// Reads a script's steps in order, as each may use the names that earlier ones gave.
#include <algorithm>
#include <map>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "analysis/metrics/selector.hpp"
#include "sim/scenario/keys.hpp"
#include "sim/scenario/paths.hpp"
#include "sim/scenario/scalars.hpp"
#include "sim/scenario/script_keys.hpp"

namespace brokersim::loading {
namespace {

using script::Step;
using script::StepKind;
using script::Subject;

constexpr double most_operations = 10'000'000;
constexpr int most_years = 200;

bool is_number(const Node& node) {
  return !text_of(node).empty() && std::ranges::all_of(node.text, absl::ascii_isdigit);
}

/// The node's items, if it is a list, or else itself.
std::span<Node> one_or_more(Node& node) {
  return node.is_list() ? std::span(node.children) : std::span(&node, 1);
}

/// The path without the ending of a sub-queue.
std::string owner_of(const std::string& path) { return Selector(path).owners(); }

std::string_view noun_for(Subject subject) {
  return subject == Subject::session  ? "session"
         : subject == Subject::number ? "sent message"
                                      : "received message";
}

/// Lets a `check` name the reasons and the categories of later steps too.
void gather_vocabulary(const Node& node, Vocabulary& vocabulary) {
  if (node.has("dead_letter") && node.has("reason")) vocabulary.reasons.push_back(node.at("reason").text);
  if (node.has("send")) {
    const auto has_session = [](const Node& fields) { return fields.has("session_id"); };
    vocabulary.has_categories |=
        has_session(node) || std::ranges::any_of(node.at("batch").children, has_session);
  }
  for (const Node& child : node.children) gather_vocabulary(child, vocabulary);
}

StepKind kind_of(const Node& node) {
  if (!node.is_map() || node.children.empty())
    refuse(node, "a step is a map, not " + node.describe(), "write it as {wait: 30s}");
  std::vector<StepKind> kinds;
  for (const Node& child : node.children) {
    if (const auto kind = named<StepKind>(child.key)) kinds.push_back(*kind);
  }
  if (kinds.size() > 1) {
    refuse(node, fmt::format("the step is both {} and {}", name_of(kinds[0]), name_of(kinds[1])),
           "make each an item of the list");
  }
  if (!kinds.empty()) return kinds.front();
  const std::string& key = node.children.front().key;
  refuse(node, "unknown step " + quote(key),
         named<Verb>(key) ? "write `do: " + key + "`" : choose_from(key, names_of<StepKind>));
}

class ScriptReader {
 public:
  explicit ScriptReader(Reader& reader) : reader_(reader) {}

  /// `rounds` is how often the steps run.
  std::vector<Step> read_steps(Node& list, double rounds = 1) {
    expect_list(list);
    if (list.children.empty()) refuse(list, "there are no steps", "add one, as in `- {send: QUEUE}`");
    std::vector<Step> steps;
    read_items(list, reader_, [&](Node& node) {
      try {
        steps.push_back(read_step(node, rounds));
      } catch (const BadInput&) {
        // The steps that use a bad step's names are not blamed too.
        if (Node* as = node.find("as")) {
          for (const Node& item : one_or_more(*as)) failed_names_.insert(item.text);
        }
        throw;
      }
    });
    return steps;
  }

 private:
  Step read_step(Node& node, double rounds) {
    Step step{.kind = kind_of(node), .where = node.where};
    if (step.kind == StepKind::intervene) {
      read_intervention(node, step);
    } else {
      step_keys(step.kind).read(node, step, reader_);
    }
    Node& operand = *node.find(name_of(step.kind));
    step.label = operand.key;
    for (const Node& item : one_or_more(operand)) step.label += item.is_scalar() ? " " + item.text : "";
    if (!step.intervention.entity.empty()) step.label += " " + step.intervention.entity;

    // What joins a transaction has no answer until the commit.
    const bool is_enlisted = in_transaction_ && (step.kind == StepKind::send || step.kind == StepKind::renew);
    const Subject subject = is_enlisted ? Subject::none : subject_of(step.kind);
    if (Node* expect = node.find("expect")) {
      reader_.attempt(*expect, [&] { step.expected = read_expected(*expect, step.kind, subject, reader_); });
    }
    rounds *= static_cast<double>(step.repeat);
    read_operands(node, operand, step, rounds);
    if (Node* as = node.find("as")) read_names(*as, step, subject);
    spend(node, step, rounds);
    return step;
  }

  void read_intervention(Node& node, Step& step) {
    Node own{.kind = Node::Kind::map, .where = node.where};
    for (const KeyInfo& key : step_keys(step.kind).keys()) {
      if (node.has(key.name)) own.children.push_back(node.take(key.name));
    }
    step_keys(step.kind).read(own, step, reader_);
    step.intervention = intervention().read(node, reader_);
    std::ranges::move(own.children, std::back_inserter(node.children));
  }

  void read_operands(Node& node, Node& operand, Step& step, double rounds) {
    using enum StepKind;
    if (in_transaction_ && (step.kind == transaction || step.kind == cancel || step.kind == release)) {
      refuse(node, operand.key + " cannot join a transaction (TX-1)", "move it before or after this one");
    }
    switch (step.kind) {
      case send:
      case accept_session:
        step.place = entity(operand, node);
        return;
      case receive:
      case peek:
        step.place = entity_or_session(operand, node);
        return;
      case cancel:
      case receive_deferred:
        return read_numbers(node, operand, step);
      case renew:
        if (subject_named(text_of(operand)) != Subject::session) {
          step.references.emplace_back(name(operand, Subject::message));
          return;
        }
        [[fallthrough]];
      case close:
      case set_state:
      case get_state:
        step.place = {name(operand, Subject::session), true};
        return;
      case transaction:
        return read_transaction(node, operand, step, rounds);
      case wait:
        step.duration = duration().read(operand, reader_);
        return;
      case check:
        step.checks = expectations().read(operand, reader_);
        if (operand.children.empty())
          refuse(operand, "the step checks nothing", "write `check: active == 0`");
        return;
      case intervene:
        if (node.has("entity") && step.intervention.verb != Verb::create) entity(node.at("entity"), node);
        return;
      default:
        return read_settlement(operand, step);
    }
  }

  void read_settlement(Node& operand, Step& step) {
    static_assert(index_of(StepKind::release) - index_of(StepKind::complete) ==
                  static_cast<std::size_t>(Disposition::release));
    step.settlement.disposition =
        static_cast<Disposition>(index_of(step.kind) - index_of(StepKind::complete));
    for (const Node& item : one_or_more(operand)) step.references.emplace_back(name(item, Subject::message));
    if (step.references.empty()) refuse(operand, "the step settles nothing", "name a received message");
  }

  void read_numbers(Node& node, Node& operand, Step& step) {
    const bool cancels = step.kind == StepKind::cancel;
    for (Node& item : cancels ? std::span(&operand, 1) : one_or_more(operand)) {
      if (is_number(item)) {
        step.references.emplace_back(static_cast<SequenceNumber>(integer(0, unlimited).read(item, reader_)));
      } else {
        const Subject given = subject_named(item.text);
        step.references.emplace_back(name(item, given == Subject::number ? given : Subject::message));
      }
    }
    if (node.has("from")) {
      step.place = entity_or_session(node.at("from"), node);
    } else if (step.references.empty() || std::holds_alternative<SequenceNumber>(step.references.front())) {
      refuse(node, "a sequence number does not say which entity", "add `from: PATH`");
    }
  }

  void read_transaction(Node& node, Node& operand, Step& step, double rounds) {
    if (node.has("via")) step.place = entity(node.at("via"), node);
    if (step.rollback && step.expected)
      refuse(node.at("expect"), "a rollback cannot fail", "put expect on the step that should");
    in_transaction_ = true;
    reader_.attempt(operand, [&] { step.steps = read_steps(operand, rounds); });
    in_transaction_ = false;
  }

  void read_names(Node& as, Step& step, Subject subject) {
    if (subject == Subject::none)
      refuse(as, "a send in a transaction has no sequence number yet", "peek at it after the commit");
    if (step.expected && (step.expected->error != Error::none || step.expected->count == 0))
      refuse(as, "the step expects nothing that `as` could name", "remove `as`");
    for (const Node& item : subject == Subject::message ? one_or_more(as) : std::span(&as, 1)) {
      if (is_number(item))
        refuse(item, "a name that is a number would read as a sequence number", "use a word");
      if (subject == Subject::session && find_entity(reader_, item.text) != nullptr)
        refuse(item, item.describe() + " is an entity's name too", "give the session another name");
      // A repeated transaction would otherwise meet another kind of thing in its second round.
      if (in_transaction_ && names_.contains(item.text) && names_[item.text] != subject)
        refuse(item, item.describe() + " names another kind of thing", "use a new name");
      names_[item.text] = subject;
      step.as.push_back(item.text);
    }
  }

  [[nodiscard]] Subject subject_named(const std::string& text) const {
    const auto found = names_.find(text);
    return found != names_.end() ? found->second : Subject::none;
  }

  [[nodiscard]] std::vector<std::string> names_of_kind(Subject subject) const {
    std::vector<std::string> found;
    for (const auto& [text, kind] : names_) {
      if (kind == subject) found.push_back(text);
    }
    return found;
  }

  std::string name(const Node& node, Subject wanted) {
    const Subject given = subject_named(text_of(node));
    if (given == wanted) return node.text;
    if (failed_names_.contains(node.text)) give_up();
    const std::vector<std::string> known = names_of_kind(wanted);
    const std::string remedy = known.empty()
                                   ? fmt::format("name a {} with `as` in an earlier step", noun_for(wanted))
                                   : choose_from(node.text, Names(known.begin(), known.end()));
    refuse(node,
           given == Subject::none
               ? fmt::format("no earlier step names a {} {}", noun_for(wanted), node.describe())
               : fmt::format("{} is a {}, not a {}", node.describe(), noun_for(given), noun_for(wanted)),
           remedy);
  }

  /// Only a step that expects an error may name an entity that never exists.
  script::Place entity(const Node& node, const Node& step, bool may_be_session = false) {
    const std::string path = path_of(node, reader_);
    const bool expects_error =
        step.has("expect") && (step.at("expect").has("error") || step.at("expect").is_bad());
    if (find_entity(reader_, owner_of(path)) != nullptr || expects_error) return {node.text};
    if (!entities_are_missing(reader_) && !failed_names_.contains(node.text)) {
      const char* noun = may_be_session ? "entity or session" : "entity";
      reader_.report_unknown(
          node, fmt::format("there is no {} {}", noun, node.describe()), owner_of(path), [&] {
            std::vector<std::string> known =
                may_be_session ? names_of_kind(Subject::session) : std::vector<std::string>();
            known.insert(known.end(), reader_.vocabulary.paths.begin(), reader_.vocabulary.paths.end());
            return known;
          });
    }
    give_up();
  }

  script::Place entity_or_session(const Node& node, const Node& step) {
    if (subject_named(text_of(node)) == Subject::session) return {node.text, true};
    return entity(node, step, true);
  }

  void spend(const Node& node, const Step& step, double rounds) {
    const bool was_within = operations_ <= most_operations && years_ <= most_years;
    operations_ += rounds * static_cast<double>(step.batch_size);
    years_ += rounds * seconds(step.duration) / seconds(365 * 24h);
    if (was_within && operations_ > most_operations)
      refuse(node, "the script has more than 10,000,000 steps and messages",
             "repeat less, or send larger messages");
    if (was_within && years_ > most_years)
      refuse(node, fmt::format("the script waits for more than {} years", most_years), "wait less");
  }

  Reader& reader_;
  std::map<std::string, Subject> names_;
  std::set<std::string> failed_names_;
  bool in_transaction_ = false;
  double operations_ = 0;
  double years_ = 0;
};

}  // namespace

void read_script(Node& node, Scenario& scenario, Reader& reader) {
  gather_vocabulary(node, reader.vocabulary);
  scenario.script = std::make_shared<const Script>(Script{ScriptReader(reader).read_steps(node)});
}

}  // namespace brokersim::loading
