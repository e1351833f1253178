#include "sim/scenario/script_keys.hpp"

#include <array>

#include "models/base/text.hpp"
#include "sim/scenario/distributions.hpp"
#include "sim/scenario/keys.hpp"
#include "sim/scenario/scalars.hpp"

namespace brokersim::loading {
namespace {

using script::Step;
using script::StepKind;
using script::Subject;

constexpr std::int64_t most_in_a_batch = 100'000;

const Section<MessageFields>& sent_keys() {
  static const auto section = [] {
    Section<MessageFields> keys = message_keys();
    for (const Header header : {Header::to, Header::body}) {
      keys.key(name_of(header), text_source().form, "the field of this name",
               [header, read = text_source().read](Node& node, MessageFields& fields, Reader& reader) {
                 fields.properties.emplace_back(header, read(node, reader));
               });
    }
    return keys;
  }();
  return section;
}

void read_batch(Node& node, Step& step, Reader& reader) {
  if (node.is_scalar()) {
    step.batch_size = integer(1, most_in_a_batch).read(node, reader);
    return;
  }
  step.batch = list_of(sent_keys().type()).read(node, reader);
  step.batch_size = std::ssize(step.batch);
  if (step.batch.empty()) refuse(node, "the batch is empty", "give a count, or a list of messages");
}

void read_modified(Node& node, Step& step, Reader& reader) {
  expect_map(node);
  read_items(node, reader, [&](Node& each) { step.settlement.modified.set(each.key, value_of(each)); });
}

/// For the keys whose meaning depends on the steps before.
void read_later(Node& /*node*/, Step& /*step*/, Reader& /*reader*/) {}

bool gives_messages(StepKind kind) { return subject_of(kind) == Subject::message; }

/// The kind and the description of the value of a step's own key.
std::pair<std::string_view, std::string_view> operand_of(StepKind kind) {
  switch (kind) {
    using enum StepKind;
    case send:
    case accept_session:
      return {"path", "the entity"};
    case receive:
    case peek:
      return {"path", "the entity, or the name of a session"};
    case cancel:
      return {"text", "the name or the sequence number of a scheduled message"};
    case receive_deferred:
      return {"names", "the names or the sequence numbers of deferred messages"};
    case renew:
      return {"text", "the name of a received message or of a session"};
    case close:
    case set_state:
    case get_state:
      return {"text", "the name of a session"};
    case transaction:
      return {"steps", "the steps that commit together"};
    case wait:
      return {"duration", "how far the clock moves"};
    case check:
      return {"expectations", "what must hold at this point"};
    default:
      return {"names", "the names of received messages"};
  }
}

Section<Step> declare(StepKind kind) {
  using enum StepKind;
  Section<Step> keys(name_of(kind));
  if (kind != intervene) {
    const auto [form, description] = operand_of(kind);
    keys.key(name_of(kind), {form}, description, read_later);
  }
  if (kind == send) {
    keys.embed(sent_keys(), &Step::fields)
        .key("batch", sent_keys().form("batch"), "a count of messages, or a list of their own fields",
             read_batch);
  }
  if (kind == cancel || kind == receive_deferred)
    keys.key("from", {"path"}, "the entity or session, if not the named message's own", read_later);
  if (kind == receive || kind == receive_deferred)
    keys.key("receive_mode", &Step::mode, choice<ReceiveMode>(), "whether messages are locked or removed");
  if (kind == receive || kind == peek)
    keys.key("count", &Step::count, integer(1), "the most messages to take");
  if (kind == peek) {
    keys.key("start", &Step::start, integer(0, unlimited), "the lowest sequence number to show")
        .key("cursor", &Step::cursor, text(), "a receiver that goes on after its last peek");
  }
  if (kind == abandon || kind == defer || kind == dead_letter)
    keys.key("properties", {"values"}, "application properties to overwrite", read_modified);
  if (kind == dead_letter) {
    keys.embed(Section<Settlement>("")
                   .key("reason", &Settlement::reason, text(), "the dead-letter reason")
                   .key("description", &Settlement::description, text(), "the error description"),
               &Step::settlement);
  }
  if (kind == accept_session)
    keys.key("session_id", &Step::session_id, text(), "the session; without it, the next that has a message");
  if (kind == set_state) {
    keys.key("state", {"optional text"}, "the state; null clears it",
             [](Node& node, Step& step, Reader& /*reader*/) {
               if (!node.is_null()) step.state = text_of(node);
             })
        .key("size", &Step::state_size, size(), "the state's size, if not that of its text");
  }
  if (kind == transaction) {
    keys.key("cross_entity", &Step::cross_entity, flag(), "whether sends may go via another entity")
        .key("via", {"path"}, "the entity that the client used first", read_later)
        .only("with `cross_entity: true`", {"cross_entity"},
              [](const Step& step, const Reader& /*reader*/) { return step.cross_entity; })
        .key("rollback", &Step::rollback, flag(), "whether it ends without a commit");
  }
  if (kind == wait || kind == check || kind == close) return keys;
  if (gives_messages(kind) || kind == send || kind == accept_session)
    keys.key("as", {"names"}, "a name for later steps", read_later);
  return keys.key("rights", &Step::rights, rights(), "the client's rights for this step")
      .key("repeat", {.kind = "integer", .min = 1}, "how many times the step runs",
           [](Node& node, Step& step, Reader& reader) { step.repeat = integer(1).read(node, reader); })
      .key("expect", {"expected"}, "`nothing`, an error, or fields of the answer", read_later);
}

Value read_field(Node& node, script::FieldType type, Reader& reader) {
  switch (type) {
    case script::FieldType::integer:
      return integer(0, unlimited).read(node, reader);
    case script::FieldType::time:
      return duration_or_never().read(node, reader);
    case script::FieldType::size:
      return size().read(node, reader).count;
    case script::FieldType::state:
      return std::string(names_of<MessageState>[choice_of(node, names_of<MessageState>)]);
    default:
      return node.is_null() ? Value() : text_of(node);
  }
}

/// `extra` are the keys, beside fields, that the caller reads.
script::ExpectedValues read_fields(Node& node, Subject subject, const Names& extra, Reader& reader) {
  const std::span<const script::Field> fields = fields_of(subject);
  std::vector<KeyInfo> keys;
  for (const script::Field& field : fields) keys.push_back({field.name});
  if (subject == Subject::message) keys.push_back({"properties"});
  for (const std::string_view name : extra) keys.push_back({name});
  const std::vector<Node*> given = match_keys(node, "this step's expect", keys, reader);

  script::ExpectedValues values;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (given[i] == nullptr) continue;
    Node& child = *given[i];
    reader.attempt(child, [&] {
      values.push_back({child.where, child.key, &fields[i], read_field(child, fields[i].type, reader)});
    });
  }
  if (Node* properties = node.find("properties"); properties != nullptr && !properties->is_bad()) {
    expect_map(*properties);
    read_items(*properties, reader,
               [&](Node& each) { values.push_back({each.where, each.key, nullptr, value_of(each)}); });
  }
  return values;
}

}  // namespace

Subject subject_of(StepKind kind) {
  switch (kind) {
    case StepKind::receive:
    case StepKind::receive_deferred:
    case StepKind::peek:
      return Subject::message;
    case StepKind::send:
      return Subject::number;
    case StepKind::renew:
      return Subject::lock;
    case StepKind::accept_session:
      return Subject::session;
    case StepKind::get_state:
      return Subject::state;
    default:
      return Subject::none;
  }
}

const Section<Step>& step_keys(StepKind kind) {
  static const auto sections = [] {
    std::vector<Section<Step>> all;
    for (std::size_t i = 0; i < count_of<StepKind>; ++i) all.push_back(declare(static_cast<StepKind>(i)));
    return all;
  }();
  return sections[index_of(kind)];
}

script::Expected read_expected(Node& node, StepKind kind, Subject subject, Reader& reader) {
  script::Expected expected{node.where};
  const bool has_messages = subject == Subject::message;
  if (node.is_list() && has_messages) {
    read_items(node, reader, [&](Node& item) {
      if (item.is_scalar()) item.wrap(Node::Kind::map, "message_id");
      expected.in_order.push_back(read_fields(item, subject, {}, reader));
    });
    expected.count = std::ssize(node.children);
    return expected;
  }
  const bool may_be_empty = has_messages || subject == Subject::state;
  if (node.is_scalar() && node.text == "nothing" && may_be_empty) {
    expected.count = 0;
    return expected;
  }
  if (!node.is_map() || node.children.empty()) {
    refuse(
        node,
        std::string(name_of(kind)) + " cannot expect " + (node.is_map() ? "an empty map" : node.describe()),
        named<Error>(node.text)            ? "write {error: " + node.text + "}"
        : may_be_empty                     ? "write `nothing`, {error: NAME} or {FIELD: VALUE}"
        : kind == StepKind::accept_session ? "where no session is free, write {error: ServiceTimeout}"
                                           : "write {error: NAME}, or leave it out to expect success");
  }
  expected.of_all =
      read_fields(node, subject, has_messages ? Names{"error", "count"} : Names{"error"}, reader);
  if (Node* count = node.find("count")) {
    expected.count = integer(0).read(*count, reader);
    expected.where = count->where;
  }
  if (const Node* error = node.find("error")) {
    expected.error = static_cast<Error>(1 + choice_of(*error, std::span(names_of<Error>).subspan(1)));
    expected.where = error->where;
  }
  if (node.children.size() > 1 && (node.has("error") || expected.count == 0))
    refuse(node, "a step that gives an error, or nothing, has no fields", "expect one or the other");
  return expected;
}

}  // namespace brokersim::loading
