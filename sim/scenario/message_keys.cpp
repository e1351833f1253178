#include <set>

#include "models/base/text.hpp"
#include "sim/scenario/distributions.hpp"
#include "sim/scenario/keys.hpp"
#include "sim/scenario/scalars.hpp"

namespace brokersim::loading {
namespace {

using M = MessageFields;

void read_properties(Node& node, M& fields, Reader& reader) {
  static const Type<ValueSource> type = property_source();
  expect_map(node);
  std::set<std::string> names;
  read_items(node, reader, [&](Node& property) {
    if (!names.insert(folded(property.key)).second) {
      refuse(property, "the property is repeated, as names ignore case (SEND-8)", "keep one");
    }
    fields.properties.emplace_back(property.key, type.read(property, reader));
  });
}

void read_session_id(Node& node, M& fields, Reader& reader) {
  static const Type<ValueSource> type = text_source();
  const std::string word = node.quoted ? "" : folded(node.text);
  if (word == "true") return;  // the default
  fields.session_id = word == "false" ? ValueSource{Value(false)} : type.read(node, reader);
}

void check_family(Node& node, FamilySpec& /*family*/, Reader& reader) {
  reader.family_names.insert(node.key);
  const bool short_lived = node.has("active") || node.has("length");
  if (node.has("count") == short_lived || node.has("active") != node.has("length")) {
    reader.report(node, "the family " + quote(node.key) + " is not clearly fixed or short-lived",
                  "give either count, or both active and length");
  }
}

}  // namespace

const Section<MessageFields>& message_keys() {
  static const auto section = [] {
    Section<M> keys("a message");
    keys.key("size", &M::size, distribution(Measure::size), "the size of the whole message")
        .key("properties", {"properties"}, "application properties, by name", read_properties)
        .key("message_id", &M::message_id, text_source(), "the id that duplicate detection compares")
        .key("session_id", text_source().form, "the session: the category by default, and none if false",
             read_session_id);
    for (const Header header : {Header::subject, Header::correlation_id, Header::partition_key,
                                Header::content_type, Header::reply_to, Header::reply_to_session_id}) {
      keys.key(name_of(header), text_source().form, "the header of this name",
               [header, read = text_source().read](Node& node, M& fields, Reader& reader) {
                 fields.properties.emplace_back(header, read(node, reader));
               });
    }
    return keys.key("time_to_live", &M::time_to_live, distribution(Measure::time_or_never), "when it expires")
        .key("delay", &M::delay, distribution(Measure::time), "schedules it for this much later");
  }();
  return section;
}

bool gives_session(const MessageFields& fields) {
  if (!fields.session_id) return false;
  const auto* constant = std::get_if<Value>(&fields.session_id->source);
  return constant == nullptr || *constant != Value(false);
}

const Section<FamilySpec>& family_keys() {
  using F = FamilySpec;
  static const auto section =
      Section<F>("a family of categories")
          .key("count", &F::count, integer(1, 100'000'000), "how many categories a fixed family has")
          .key("active", &F::active, integer(1, 10'000'000),
               "how many short-lived categories are open at once")
          .key("length", &F::length, distribution(Measure::length), "the messages in a short-lived category")
          .key("pick", &F::pick, choice<Pick>(), "how each message's category is chosen")
          .key("skew", &F::skew, number(0), "the exponent of zipf")
          .only("with `pick: zipf`", {"pick"},
                [](const F& family, const Reader& /*reader*/) { return family.pick == Pick::zipf; })
          .then(check_family);
  return section;
}

}  // namespace brokersim::loading
