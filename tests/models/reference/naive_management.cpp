#include <algorithm>

#include "tests/models/reference/naive_broker.hpp"

namespace brokersim::reference {
namespace {

/// ENT-4, STAT-5, FWD-15
bool is_invalid(const EntityOptions& options, Role role) {
  return options.lock_duration < 5s || options.lock_duration > 5min || options.max_delivery_count < 1 ||
         options.default_message_time_to_live < 1s || options.auto_delete_on_idle < 5min ||
         options.duplicate_detection_history_time_window < 20s ||
         (role == Role::topic && options.status == EntityStatus::receive_disabled) ||
         (role == Role::subscription && options.status == EntityStatus::send_disabled) ||
         (options.requires_session && !options.forward_to.empty());
}

/// RULE-4, SQL-13
bool is_invalid(const RuleSketch& rule) {
  return rule.filter == Filter::unparsable || (rule.filter == Filter::correlation && rule.wanted == Letter{});
}

}  // namespace

Reply NaiveBroker::apply(const Operation& operation) {
  Reply reply = perform(operation);
  finish_forwarding();
  return reply;
}

bool NaiveBroker::can_apply(const Operation& operation) {
  if (operation.verb == Verb::commit) return transactions.contains(operation.transaction);
  if (operation.verb == Verb::stop_waiting) return waiting.contains(operation.address);
  const Label label = std::max(operation.delivery, operation.session);
  return label == 0 || handles.contains(label);
}

Reply NaiveBroker::perform(const Operation& operation) {
  if (operation.verb == Verb::commit) return {commit(operation)};
  if (operation.transaction != 0) return {enlist(operation)};
  const std::string& path = operation.address.path;
  switch (operation.verb) {
    case Verb::wait:
      run_until(now + operation.duration);
      return {};
    case Verb::audit:
      return audit();
    case Verb::create:
      return {create(operation)};
    case Verb::update:
      return {update(operation)};
    case Verb::remove:
      if (const Error error = check_access(operation, Right::manage, operation.address); error != Error::none)
        return {error};
      touch(*find(path));  // IDLE-3
      remove(*find(path));
      return {};
    case Verb::add_rule:
    case Verb::remove_rule:
      return {change_rules(operation)};
    case Verb::set_health:
      return {set_health(operation)};
    case Verb::drop_locks:
      for (Node* node : by_path()) {
        if (path.empty() || node->path == path || node->root == path) end_locks(*node, true);
      }
      return {};
    case Verb::start_waiting:
    case Verb::stop_waiting:
      if (operation.verb == Verb::start_waiting) waiting.insert(operation.address);
      if (operation.verb == Verb::stop_waiting) waiting.extract(operation.address);
      if (Node* node = find(path)) touch(*node);
      return {};
    case Verb::send:
      return send(operation);
    case Verb::cancel:
      return {cancel(operation)};
    case Verb::receive:
      return receive(operation);
    case Verb::fetch:
      return fetch(operation);
    case Verb::peek:
      return peek(operation);
    case Verb::accept:
      return accept_session(operation);
    default:
      return operation.delivery != 0 ? settle(operation) : use_session(operation);
  }
}

NaiveBroker::Node* NaiveBroker::find(const std::string& path) {
  const auto node = std::ranges::find(nodes, path, &Node::path);
  return node != nodes.end() ? &*node : nullptr;
}

/// PART-1
std::size_t NaiveBroker::partitions_of(const Node& node) {
  if (options_.tier == Tier::premium) return static_cast<std::size_t>(options_.partitions);
  return root_of(node).options.enable_partitioning ? 16 : 1;
}

/// AUTH-3, AUTH-5
bool NaiveBroker::may(const Operation& operation, Right right, const std::string& root) {
  return std::ranges::any_of(operation.grants, [&](const Rights::Grant& grant) {
    return (grant.right == right || grant.right == Right::manage) &&
           (grant.entity.empty() || grant.entity == root);
  });
}

Error NaiveBroker::check_access(const Operation& operation, Right right, const Address& address) {
  const Node* node = find(address.path);
  if (node == nullptr || (node->role == Role::topic && address.place == Place::dead_letters)) {
    return Error::messaging_entity_not_found;  // ENT-11, DLQ-1
  }
  return may(operation, right, node->root) ? Error::none : Error::unauthorized_access;
}

/// IDLE-3
void NaiveBroker::touch(Node& node) { node.last_activity = root_of(node).last_activity = now; }

/// FWD-1, FWD-2, FWD-18, FWD-25. Choice: a link that an update leaves alone is not checked again.
Error NaiveBroker::check_links(const Operation& operation, const EntityOptions& old) {
  for (const auto link : {&EntityOptions::forward_to, &EntityOptions::forward_dead_lettered_messages_to}) {
    const std::string& path = operation.options.*link;
    if (path.empty() || path == old.*link) continue;
    const Node* target = find(path);
    if (target == nullptr || target->role == Role::subscription || path == operation.address.path)
      return Error::argument;
    if (!may(operation, Right::manage, path)) return Error::unauthorized_access;
  }
  return Error::none;
}

Error NaiveBroker::create(const Operation& operation) {
  const std::string& path = operation.address.path;
  const bool is_subscription = operation.role == Role::subscription;
  const std::string root = is_subscription ? path.substr(0, path.find('/')) : path;
  const Node* top = find(root);
  if (!may(operation, Right::manage, top != nullptr ? top->root : root)) return Error::unauthorized_access;
  if (is_invalid(operation.options, operation.role)) return Error::argument;
  if (is_subscription && (top == nullptr || top->role != Role::topic))
    return Error::messaging_entity_not_found;
  if (find(path) != nullptr) return Error::messaging_entity_already_exists;
  if (const Error error = check_links(operation, {}); error != Error::none) return error;
  for (const RuleSketch& rule : operation.rules) {
    if (is_invalid(rule)) return Error::argument;
  }
  configure(nodes.emplace_back(Node{path, root, operation.role, {}, operation.rules}), operation.options);
  return Error::none;
}

Error NaiveBroker::update(const Operation& operation) {
  if (const Error error = check_access(operation, Right::manage, operation.address); error != Error::none) {
    return error;
  }
  Node& node = *find(operation.address.path);
  for (const auto fixed : {&EntityOptions::enable_partitioning, &EntityOptions::requires_session,
                           &EntityOptions::requires_duplicate_detection}) {
    if (operation.options.*fixed != node.options.*fixed) return Error::argument;  // ENT-7
  }
  if (is_invalid(operation.options, node.role)) return Error::argument;
  if (const Error error = check_links(operation, node.options); error != Error::none) return error;
  // Choice: a longer window brings no id back.
  std::erase_if(node.records, [&](const Record& record) {
    return now >= record.time + node.options.duplicate_detection_history_time_window;
  });
  end_locks(node, true);
  configure(node, operation.options);
  return Error::none;
}

void NaiveBroker::configure(Node& node, const EntityOptions& options) {
  node.options = options;
  if (!options.forward_to.empty() || !options.forward_dead_lettered_messages_to.empty()) {
    node.options.auto_delete_on_idle = forever;  // FWD-24, IDLE-6
  }
  touch(node);
  reopen(node);
}

Error NaiveBroker::change_rules(const Operation& operation) {
  if (const Error error = check_access(operation, Right::listen, operation.address); error != Error::none) {
    return error;
  }
  Node& node = *find(operation.address.path);
  const RuleSketch& rule = operation.rules[0];
  const auto old = std::ranges::find(node.rules, rule.name, &RuleSketch::name);
  if (operation.verb == Verb::remove_rule) {
    if (old == node.rules.end()) return Error::messaging_entity_not_found;
    node.rules.erase(old);
    return Error::none;
  }
  if (node.role != Role::subscription) return Error::invalid_operation;
  if (is_invalid(rule)) return Error::argument;
  if (old != node.rules.end()) return Error::messaging_entity_already_exists;
  node.rules.push_back(rule);
  touch(node);  // IDLE-4
  return Error::none;
}

Error NaiveBroker::set_health(const Operation& operation) {
  Node* node = find(operation.address.path);
  if (node == nullptr) return Error::messaging_entity_not_found;
  if (node->role == Role::subscription || operation.count >= partitions_of(*node)) return Error::argument;
  node->is_down[operation.count] = operation.is_down;
  for (Node& other : nodes) {
    if (other.root == node->path && &other != node) reopen(other);
  }
  reopen(*node);
  return Error::none;
}

/// ENT-12
void NaiveBroker::remove(Node& node) {
  const std::string path = node.path;
  const std::string root = node.root;
  const bool frees_room =
      !node.items.empty() ||
      std::ranges::any_of(node.sessions, [](const Session& session) { return session.state_size > Bytes{}; });
  nodes.remove_if([&](const Node& other) { return other.path == path || other.root == path; });
  std::erase_if(draining_, [&](const Address& source) { return find(source.path) == nullptr; });
  if (frees_room || root == path) retry_forwards_to(root);
}

std::int64_t NaiveBroker::receivable(Node& node) {
  if (forwards(node, Place::main) || refuses(node, EntityStatus::receive_disabled)) return 0;
  if (node.options.requires_session) return std::ssize(free_sessions(node));
  return std::ranges::count_if(node.items,
                               [&](const Item& item) { return is_available(node, item, Place::main); });
}

Reply NaiveBroker::audit() {
  Reply reply;
  bool has_work = false;
  for (Node* node : by_path()) {
    reply.facts.emplace_back(node->path + " receivable", receivable(*node));
    if (node->options.auto_delete_on_idle == forever)
      reply.facts.emplace_back(node->path + " last used", node->last_activity.time_since_epoch().count());
    if (node->root == node->path)
      reply.facts.emplace_back(node->path + " size", size_of(*node, std::nullopt).count);
    for (const Place place : {Place::main, Place::dead_letters, Place::transfers}) {
      // The core never reports this fact, so a forward that both have forgotten is a difference.
      if (is_overdue(*node, place))
        reply.facts.emplace_back(Address{node->path, place}.text() + " should have forwarded", 1);
    }
    for (const Item& item : node->items) {
      reply.messages.push_back(
          {{node->path, item.place}, item.number, item.letter, item.state, item.failures});
      has_work = has_work || item.token != 0 || item.state == MessageState::scheduled;
    }
  }
  reply.facts.emplace_back("has work", has_work);
  sort_by_address(reply.messages);
  return reply;
}

}  // namespace brokersim::reference
