#include "sim/scenario/distributions.hpp"
#include "sim/scenario/keys.hpp"
#include "sim/scenario/paths.hpp"
#include "sim/scenario/scalars.hpp"

namespace brokersim::loading {
namespace {

const Section<RetryOptions>& retry_keys() {
  using R = RetryOptions;
  static const auto section =
      Section<R>("a retry policy")
          .key("mode", &R::mode, choice<RetryMode>(), "whether the delay doubles")
          .key("max_retries", &R::max_retries, integer(0), "attempts after the first")
          .key("delay", &R::delay, duration(), "the base of the wait between attempts")
          .key("max_delay", &R::max_delay, duration(), "the longest wait between attempts")
          .key("try_timeout", &R::try_timeout, duration(1ns), "the time for one attempt");
  return section;
}

void grant(Node& list, const std::string& entity, Rights& rights) {
  expect_list(list);
  for (const Node& right : list.children) {
    rights.grants.push_back({static_cast<Right>(choice_of(right, names_of<Right>)), entity});
  }
}

void check_times(const Node& node, const ClientSpec& client, Reader& reader) {
  if (client.stop > client.start) return;
  reader.report(node.at("stop"),
                quote(node.key) + " stops at " + to_string(client.stop) + ", before it has started",
                "put stop after start, which is " + to_string(client.start));
}

}  // namespace

Type<Rights> rights() {
  return {{.kind = "rights", .choices = choice<Right>().form.choices},
          [](Node& node, Reader& reader) {
            Rights result{.grants = {}};
            if (node.is_map()) {
              read_items(node, reader,
                         [&](Node& each) { grant(each, destination_of(each, each.key, reader), result); });
            } else {
              grant(node, "", result);
            }
            return result;
          },
          [](const Rights& defaults) {
            Node node{.kind = Node::Kind::list};
            for (const auto& each : defaults.grants)
              node.children.push_back(choice<Right>().show(each.right));
            return node;
          }};
}

template <class Client>
void add_client_keys(Section<Client>& section) {
  section.key("start", &Client::start, duration(), "when it starts")
      .key("stop", &Client::stop, duration_or_never(), "when it stops")
      .then(check_times)
      .key("latency", &Client::latency, distribution(Measure::latency), "one way, in place of the scenario's")
      .key("retry", &Client::retry, retry_keys().type(), "the SDK's retry policy")
      .with_defaults()
      .key("rights", &Client::rights, rights(), "its rights on the namespace, or by queue and topic")
      .key("host", &Client::host, host(), "the host of the platform that it runs on");
}

template void add_client_keys(Section<ProducerSpec>&);
template void add_client_keys(Section<ConsumerSpec>&);

}  // namespace brokersim::loading
