#include <algorithm>

#include "models/base/quantity.hpp"
#include "sim/engine/platform.hpp"
#include "sim/scenario/keys.hpp"
#include "sim/scenario/scalars.hpp"

namespace brokersim::loading {
namespace {

Type<double> bandwidth() {
  return {{"bandwidth"}, [](Node& node, Reader& /*reader*/) {
            const double bytes_per_second = parse_bandwidth(text_of(node), node.where);
            if (bytes_per_second <= 0) refuse(node, "a link must carry something", "write it as 100Mbps");
            return bytes_per_second;
          }};
}

const Section<PlatformSpec>& platform_keys() {
  static const auto link =
      Section<LinkSpec>("a link")
          .key("bandwidth", &LinkSpec::bytes_per_second, bandwidth(), "what it carries each way")
          .required()
          .key("latency", &LinkSpec::latency, duration(), "one way, on top of the clients' latency");
  static const auto host =
      Section<HostSpec>("a host")
          .key("link", &HostSpec::link, text(), "its link to the broker")
          .key("cores", &HostSpec::cores, integer(1, 100'000), "the cores that its handlers' cpu shares");
  static const auto section =
      Section<PlatformSpec>("the platform")
          .key("links", &PlatformSpec::links, collection_of(link.type()), "links to the broker, by name")
          .key("hosts", &PlatformSpec::hosts, collection_of(host.type()), "the clients' machines, by name")
          .key("file", &PlatformSpec::file, file(), "a SimGrid platform file, in place of links and hosts")
          .key("broker_host", &PlatformSpec::broker_host, text(),
               "the host of the file that the broker runs on");
  return section;
}

void check_inline(const Node& node, const PlatformSpec& platform, Reader& reader) {
  std::vector<std::string> links;
  for (const LinkSpec& link : platform.links) links.push_back(link.name);
  for (const HostSpec& host : platform.hosts) {
    reader.host_names.push_back(host.name);
    if (host.link.empty() || std::ranges::find(links, host.link) != links.end()) continue;
    reader.report_unknown(node.at("hosts").at(host.name).at("link"), "there is no link " + quote(host.link),
                          host.link, [&] { return links; });
  }
}

}  // namespace

Type<PlatformSpec> platform() {
  return {platform_keys().form(), [](Node& node, Reader& reader) {
            PlatformSpec spec = platform_keys().type().read(node, reader);
            if (node.has_bad_part()) give_up();
            if (node.has("file") != node.has("broker_host") ||
                (node.has("file") && (node.has("links") || node.has("hosts")))) {
              refuse(node, "it is either a file or written out",
                     "give file and broker_host, or links and hosts");
            }
            if (node.has("file")) {
              reader.host_names = hosts_in_platform_file(spec, node.at("file").where);
            } else {
              check_inline(node, spec, reader);
            }
            return spec;
          }};
}

Type<std::string> host() {
  return {{"text"}, [](Node& node, Reader& reader) {
            if (std::ranges::find(reader.host_names, text_of(node)) != reader.host_names.end())
              return node.text;
            if (!reader.failed({"platform"})) {
              reader.report_unknown(
                  node, "the platform has no host " + quote(node.text) + " that reaches the broker",
                  node.text, [&] { return reader.host_names; });
            }
            give_up();
          }};
}

}  // namespace brokersim::loading
