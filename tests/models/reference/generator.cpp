#include "tests/models/reference/generator.hpp"

#include <algorithm>

namespace brokersim::reference {

using Node = NaiveBroker::Node;
using Item = NaiveBroker::Item;

Generator::Generator(Seed seed)
    : random_(seed, "reference", "episode"), features_(random_()), creations_left_(2 + random_.below(10)) {
  options_.tier = one_of({Tier::ideal, Tier::ideal, Tier::ideal, Tier::ideal, Tier::standard, Tier::premium});
  if (options_.tier == Tier::premium) options_.messaging_units = options_.partitions = one_of({1, 2, 4});
  options_.assumptions.expiry = one_of({Expiry::lazy, Expiry::lazy, Expiry::eager});
  options_.assumptions.max_hops = one_of({4, 4, 2, 1});
  options_.assumptions.message_overhead = one_of({Bytes{}, Bytes{}, 1_KB});
  using enum Verb;
  const std::map<Verb, std::size_t> weights{
      {wait, 14},        {audit, 6},       {create, 3},     {update, 3},        {remove, 1},
      {add_rule, 2},     {remove_rule, 1}, {set_health, 2}, {drop_locks, 1},    {start_waiting, 2},
      {stop_waiting, 2}, {send, 28},       {cancel, 2},     {receive, 30},      {fetch, 8},
      {peek, 5},         {complete, 6},    {abandon, 6},    {defer, 6},         {dead_letter, 4},
      {release, 2},      {renew, 3},       {accept, 8},     {renew_session, 2}, {close, 2},
      {get_state, 2},    {set_state, 3},   {commit, 5}};
  for (const auto& [verb, weight] : weights)
    verbs_.insert(verbs_.end(), weight * one_of({1U, 1U, 2U, 5U}), verb);
}

template <class Test>
std::string Generator::path_where(const NaiveBroker& broker, Test test) {
  std::vector<std::string> paths;
  for (const Node& node : broker.nodes) {
    if (test(node)) paths.push_back(node.path);
  }
  return chance(3) ? any_path() : one_of(paths, any_path());
}

template <class Test>
std::pair<const Node*, const Item*> Generator::item_where(const NaiveBroker& broker, Test test) {
  std::vector<std::pair<const Node*, const Item*>> found;
  for (const Node& node : broker.nodes) {
    for (const Item& item : node.items) {
      if (test(item)) found.emplace_back(&node, &item);
    }
  }
  return one_of(found, {});
}

std::string Generator::destination(const NaiveBroker& broker) {
  return path_where(broker, [](const Node& node) { return node.role != Role::subscription; });
}

/// A delivery or a session, usually one whose lock holds. 0 if there is none.
Label Generator::handle(const NaiveBroker& broker, bool of_session, const std::string& path) {
  std::set<NaiveBroker::Token> held;
  for (const Node& node : broker.nodes) {
    for (const auto& session : node.sessions) {
      if (session.token != 0) held.insert(session.token);
    }
    for (const Item& item : node.items) {
      if (item.token != 0) held.insert(item.token);
    }
  }
  const bool may_be_stale = chance(12);
  std::vector<Label> labels;
  for (const auto& [label, handle] : broker.handles) {
    if (handle.is_session != of_session || (!path.empty() && handle.address.path != path)) continue;
    if (may_be_stale || held.contains(of_session ? handle.session_token : handle.token))
      labels.push_back(label);
  }
  return one_of(labels, Label{});
}

Letter Generator::letter(Time now) {
  Letter made{.id = uses(Feature::duplicates, 60) ? one_of({"p", "P", "q", "r"})
                                                  : "m" + std::to_string(++letters_)};
  if (uses(Feature::sessions, 85) || chance(10)) made.session = one_of({"a", "a", "A", "b", "b", "c"});
  if (uses(Feature::partitions, 40))
    made.key = !made.session.empty() && chance(90) ? made.session : one_of({"a", "b"});
  made.subject = one_of({"", "", "red", "Red", "blue"});
  if (chance(80))
    made.properties["kind"] = chance(8) ? Value{"1"} : Value{one_of<std::int64_t>({0, 1, 1, 2, 3})};
  if (uses(Feature::large, 8))
    made.properties["note"] = std::string(one_of({8'192U, 16'382U, 16'383U, 16'384U, 16'385U, 32'765U}), 'n');
  if (uses(Feature::large, 35)) made.size = one_of({100_KB, 256_KB, 1_MB, 1_MB + Bytes{1}, 2_MB, 99_MB});
  if (uses(Feature::expiry, 40)) made.time_to_live = one_of({1s, 5s, 10s, 20s, 60s});
  if (uses(Feature::scheduling, 30))
    made.scheduled = std::max(Time{}, now + one_of({-5s, 0s, 5s, 5s, 10s, 60s, 400s}));
  if (uses(Feature::mistakes, 1)) made.time_to_live = 0s;
  if (uses(Feature::mistakes, 1)) made.id = std::string(one_of({128U, 129U}), 'i');
  return made;
}

RuleSketch Generator::rule(std::string name) {
  RuleSketch made{std::move(name)};
  if (chance(70)) made.filter = static_cast<Filter>(random_.below(index_of(Filter::unparsable)));
  if (chance(15)) made.filter = Filter::correlation;
  if (uses(Feature::mistakes, 4)) made.filter = Filter::unparsable;
  if (chance(45)) made.action = static_cast<Action>(random_.below(count_of<Action>));
  if (made.filter == Filter::correlation) {
    if (chance(15)) made.wanted.id = "p";
    if (chance(30)) made.wanted.session = one_of({"a", "b"});
    if (chance(40)) made.wanted.subject = one_of({"red", "blue"});
    if (chance(70))
      made.wanted.properties["kind"] = chance(10) ? Value{"1"} : Value{one_of<std::int64_t>({1, 2})};
  }
  return made;
}

EntityOptions Generator::entity_options(const NaiveBroker& broker, Role role) {
  EntityOptions made;
  if (role != Role::topic) {
    made.lock_duration = uses(Feature::mistakes, 3) ? one_of({4s, 301s}) : one_of({5s, 10s, 30s, 60s, 300s});
    made.max_delivery_count = one_of({1, 2, 3, 3, 10});
    made.dead_lettering_on_message_expiration = chance(60);
    made.requires_session = uses(Feature::sessions, 50);
    if (uses(Feature::forwarding, made.requires_session ? 3 : 45)) made.forward_to = destination(broker);
    if (uses(Feature::dead_letter_forwarding, 50))
      made.forward_dead_lettered_messages_to = destination(broker);
  }
  if (role == Role::subscription) {
    made.dead_lettering_on_filter_evaluation_exceptions = chance(70);
  } else {
    made.requires_duplicate_detection = uses(Feature::duplicates, 60);
    made.duplicate_detection_history_time_window = one_of({20s, 60s, 600s});
    made.enable_partitioning = options_.tier != Tier::premium && uses(Feature::partitions, 60);
    if (options_.tier == Tier::ideal && uses(Feature::quotas, 65))
      made.max_size = one_of({1_KB, 3_KB, 8_KB, 20_KB, 5_MB});
    if (options_.tier != Tier::standard && uses(Feature::large, 50))
      made.max_message_size = one_of({1_MB, 2_MB, 100_MB});
  }
  if (uses(Feature::expiry, 35)) made.default_message_time_to_live = one_of({5s, 15s, 30s, 120s});
  if (uses(Feature::idling, 50)) made.auto_delete_on_idle = one_of({300s, 300s, 360s});
  if (uses(Feature::status, 25))
    made.status = static_cast<EntityStatus>(random_.below(count_of<EntityStatus>));
  return made;
}

void Generator::fill_creation(const NaiveBroker& broker, Operation& operation) {
  const auto role_of = [&](const std::string& path) {
    const auto node = std::ranges::find(broker.nodes, path, &Node::path);
    return node != broker.nodes.end() ? std::optional(node->role) : std::nullopt;
  };
  std::string& path = operation.address.path = any_path();
  if (uses(Feature::topics, 50)) path = one_of({"a/x", "a/y", "a/z"});
  if (role_of(path)) path = any_path();
  if (path.size() > 1 && !role_of(path.substr(0, 1)) && chance(90)) path.resize(1);
  if (path.size() > 1 && (role_of(path.substr(0, 1)) == Role::topic ? chance(90) : chance(10))) {
    operation.role = Role::subscription;
    if (chance(60)) operation.rules.emplace_back();
    for (const char* name : {"r2", "r1", "r3"}) {
      if (chance(40)) operation.rules.push_back(rule(name));
    }
  } else if (path.size() == 1 && uses(Feature::topics, path < "d" ? 85 : 5)) {
    operation.role = Role::topic;
  }
  operation.options = entity_options(broker, operation.role);
}

void Generator::fill_update(const NaiveBroker& broker, Operation& operation) {
  const auto node = std::ranges::find(broker.nodes, operation.address.path, &Node::path);
  if (node == broker.nodes.end()) return;
  EntityOptions& options = operation.options = entity_options(broker, node->role);
  const auto keep = [&](auto EntityOptions::* property, std::uint64_t percent) {
    if (chance(percent)) options.*property = node->options.*property;
  };
  keep(&EntityOptions::requires_session, 95);
  keep(&EntityOptions::requires_duplicate_detection, 95);
  keep(&EntityOptions::enable_partitioning, 95);
  keep(&EntityOptions::forward_to, options.requires_session ? 95 : 50);
  keep(&EntityOptions::forward_dead_lettered_messages_to, 60);
}

void Generator::fill_send(const NaiveBroker& broker, Operation& operation) {
  operation.address = {destination(broker), uses(Feature::mistakes, 2) ? Place::dead_letters : Place::main};
  if (uses(Feature::topics, 20)) operation.address.path = "a";
  operation.letters = {letter(broker.now)};
  join_transaction(broker, operation);
  while (operation.transaction == 0 && chance(25)) {
    Letter more = letter(broker.now);
    if (chance(80))
      std::tie(more.session, more.key) = std::tie(operation.letters[0].session, operation.letters[0].key);
    operation.letters.push_back(more);
  }
  if (random_.below(operation.transaction != 0 ? 400 : 8000) == 0) {  // past the limits of TX-4 and PEEK-3
    repeats_left_ = operation.transaction != 0 ? 101 : 255;
    repeated_ = operation;
  }
}

void Generator::fill_read(const NaiveBroker& broker, Operation& operation) {
  const MessageState wanted =
      operation.verb == Verb::fetch && chance(90) ? MessageState::deferred : MessageState::active;
  const auto [node, item] = item_where(
      broker, [&](const Item& other) { return other.state == wanted && (other.token == 0 || chance(10)); });
  const bool is_aimed = item != nullptr && chance(85);
  if (is_aimed) operation.address = {node->path, item->place};
  if (!is_aimed && chance(25)) operation.address.place = static_cast<Place>(random_.below(count_of<Place>));
  if (chance(is_aimed && item->place != Place::main ? 5 : 85))
    operation.session = handle(broker, true, operation.address.path);
  if (operation.session != 0) operation.address = {};
  operation.label = labels_ += 4;
  if (operation.verb != Verb::peek && chance(15)) operation.mode = ReceiveMode::receive_and_delete;
  const Number number = is_aimed ? item->number : random_.below(6);
  if (operation.verb == Verb::peek) {
    operation.numbers = {chance(50) ? 0 : number};
    operation.count = one_of({1U, 2U, 5U, 1000U, 1000U});
  } else if (operation.verb == Verb::fetch && chance(97)) {
    operation.numbers = {number};
    while (operation.numbers.size() < 4 && chance(25))
      operation.numbers.push_back(number + random_.below(4) - 1);
  }
}

void Generator::fill_settlement(const NaiveBroker& broker, Operation& operation) {
  operation.delivery = handle(broker, false);
  if (operation.verb == Verb::dead_letter && chance(70)) {
    operation.text = uses(Feature::mistakes, 10) ? std::string(one_of({4096U, 4097U}), 'r') : "broken";
  }
  const bool may_modify = operation.verb >= Verb::abandon && operation.verb <= Verb::dead_letter;
  if (may_modify && chance(30))
    operation.modified[one_of({"kind", "mark"})] = one_of<std::int64_t>({0, 1, 2});
  if (operation.verb != Verb::release) join_transaction(broker, operation);
}

void Generator::join_transaction(const NaiveBroker& broker, Operation& operation) {
  if (!uses(Feature::transactions, 40)) return;
  const bool begins = broker.transactions.empty() || chance(8);
  operation.transaction = begins ? labels_ += 4 : broker.transactions.rbegin()->first;
  operation.cross_entity = !begins || chance(80);
}

void Generator::fill(NaiveBroker& broker, Operation& operation) {
  const auto aim = [&](auto test) { operation.address.path = path_where(broker, test); };
  const auto any = [](const Node& /*unused*/) { return true; };
  switch (operation.verb) {
    case Verb::wait:
      operation.duration =
          uses(Feature::idling, 15) ? one_of({120s, 180s, 295s}) : one_of({1s, 1s, 1s, 5s, 5s, 20s});
      if (const Time due = broker.next_deadline(); due != never && chance(20)) {
        operation.duration = due - broker.now - one_of({0ns, 0ns, 1ns});
      }
      return;
    case Verb::audit:
      return;
    case Verb::create:
      return fill_creation(broker, operation);
    case Verb::update:
      aim(any);
      return fill_update(broker, operation);
    case Verb::add_rule:
    case Verb::remove_rule:
      aim([](const Node& node) { return node.role == Role::subscription; });
      operation.rules = {rule(one_of({"$Default", "r1", "r2", "r3", "r4"}))};
      return;
    case Verb::set_health:
      operation.address.path = destination(broker);
      operation.count = chance(40) ? 0 : stable_hash(one_of({"a", "b"})) % one_of({2U, 4U, 16U, 16U});
      operation.is_down = uses(Feature::partitions, 45);
      return;
    case Verb::drop_locks:
      if (chance(70)) aim(any);
      return;
    case Verb::remove:
      return static_cast<void>(aim(any));
    case Verb::start_waiting:
      aim(any);
      operation.address.place =
          one_of({Place::main, Place::main, Place::dead_letters, Place::transfer_dead_letters});
      return;
    case Verb::stop_waiting:
      operation.address = one_of<Address>({broker.waiting.begin(), broker.waiting.end()}, {});
      return;
    case Verb::send:
      return fill_send(broker, operation);
    case Verb::cancel: {
      const auto [node, item] = item_where(
          broker, [&](const Item& other) { return other.state == MessageState::scheduled || chance(5); });
      operation.address.path = node != nullptr ? node->path : any_path();
      operation.numbers = {item != nullptr ? item->number : 1};
      return;
    }
    case Verb::receive:
    case Verb::fetch:
    case Verb::peek:
      aim(any);
      return fill_read(broker, operation);
    case Verb::accept:
      aim([](const Node& node) { return node.options.requires_session; });
      if (chance(3)) operation.address.place = Place::dead_letters;
      if (chance(40)) operation.text = one_of({"a", "A", "b", "c"});
      operation.label = labels_ += 4;
      return;
    case Verb::set_state:
      if (chance(80)) operation.text = "state " + std::to_string(random_.below(100));
      if (operation.text) operation.size = one_of({Bytes{}, 1_KB, 2_KB, 4_KB, 256_KB, 257_KB});
      join_transaction(broker, operation);
      [[fallthrough]];
    case Verb::renew_session:
    case Verb::close:
    case Verb::get_state:
      operation.session = handle(broker, true);
      return;
    case Verb::commit:
      if (broker.transactions.empty()) return;
      operation.transaction =
          chance(85) ? broker.transactions.rbegin()->first : broker.transactions.begin()->first;
      return;
    default:
      return fill_settlement(broker, operation);
  }
}

Operation Generator::next(NaiveBroker& broker) {
  if (repeats_left_ > 0) {
    if (--repeats_left_ > 0 || repeated_.transaction != 0) return repeated_;
    return {.verb = Verb::peek,
            .label = labels_ += 4,
            .address = repeated_.address,
            .numbers = {0},
            .count = 1000};
  }
  while (true) {
    Operation operation{creations_left_ > 0 || broker.nodes.empty() ? Verb::create
                                                                    : one_of(verbs_, Verb::audit)};
    creations_left_ -= creations_left_ > 0 ? 1 : 0;
    if (operation.verb == Verb::accept && !uses(Feature::sessions, 100) && chance(95)) continue;
    fill(broker, operation);
    // What finds nothing to aim at is mostly drawn again.
    const bool is_missing = std::ranges::count(broker.nodes, operation.address.path, &Node::path) == 0;
    if (is_missing && !operation.address.path.empty() && operation.verb != Verb::create && chance(60))
      continue;
    if (uses(Feature::rights, 15)) {
      operation.grants.resize(1 + random_.below(2));
      for (Rights::Grant& grant : operation.grants) {
        grant = {one_of({Right::send, Right::listen, Right::manage}),
                 one_of<std::string>(
                     {"", operation.address.path, operation.address.path.substr(0, 1), any_path()})};
      }
    }
    const bool needs_handle = operation.verb >= Verb::complete && operation.verb <= Verb::set_state &&
                              operation.verb != Verb::accept;
    const bool lacks_handle = needs_handle && operation.delivery == 0 && operation.session == 0;
    if (!lacks_handle && broker.can_apply(operation)) return operation;
  }
}

}  // namespace brokersim::reference
