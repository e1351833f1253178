#include "tests/models/reference/comparison.hpp"

#include "tests/models/reference/core_driver.hpp"
#include "tests/models/reference/generator.hpp"

namespace brokersim::reference {
namespace {

using Operations = std::vector<Operation>;

/// The two replies that differ, if any do. Then `operations` keeps only what led there.
std::string replay(const NamespaceOptions& options, Operations& operations) {
  NaiveBroker naive(options);
  CoreDriver core(options);
  Operations played;
  for (const Operation& operation : operations) {
    if (!naive.can_apply(operation)) continue;
    played.push_back(operation);
    const Reply expected = naive.apply(operation);
    if (const Reply actual = core.apply(operation); actual != expected) {
      operations = std::move(played);
      return "The reference answers:\n" + describe(expected) + "The core answers:\n" + describe(actual);
    }
  }
  return {};
}

/// Removes ever shorter runs of operations, for as long as a difference remains.
void shrink(const NamespaceOptions& options, Operations& operations) {
  for (std::size_t before = 0; before != operations.size();) {
    before = operations.size();
    for (std::ptrdiff_t length = std::ssize(operations) / 2; length > 0; length /= 2) {
      for (std::ptrdiff_t start = 0; start + length <= std::ssize(operations);) {
        Operations fewer = operations;
        fewer.erase(fewer.begin() + start, fewer.begin() + start + length);
        if (replay(options, fewer).empty()) {
          start += length;
        } else {
          operations = std::move(fewer);
        }
      }
    }
  }
}

void count(const Operation& operation, const Reply& reply, Tally& tally) {
  const bool is_part = operation.transaction != 0 && operation.verb != Verb::commit;
  ++tally[std::string(is_part ? "enlist" : name_of(operation.verb)) + ": " +
          std::string(name_of(reply.error))];
  if (reply.messages.size() == 250 && operation.verb == Verb::peek) ++tally["peek: 250"];
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const SeenMessage& message : reply.messages) {
    if (named<SystemReason>(message.letter.reason)) seen.emplace("reason", message.letter.reason);
    seen.emplace("state", name_of(message.state));
    seen.emplace("place", name_of(message.address.place));
    if (message.letter.hops == 4) seen.emplace("message", "4 hops");
    if (!message.letter.source.empty()) seen.emplace("message", "forwarded dead letter");
    if (message.letter.size > 1_MB) seen.emplace("message", "large");
    if (message.letter.properties.contains("RuleName")) seen.emplace("message", "changed by a rule");
    if (message.number >> 48U != 0) seen.emplace("message", "partitioned");
  }
  for (const auto& [kind, name] : seen) ++tally[std::string(kind) + ": " + std::string(name)];
}

}  // namespace

std::string compare(Seed seed, Tally& tally) {
  Generator generator(seed);
  const NamespaceOptions& options = generator.options();
  NaiveBroker naive(options);
  CoreDriver core(options);
  Operations operations;
  for (std::int64_t left = operations_per_episode; left > 0; --left) {
    const Operation& operation =
        operations.emplace_back(left == 1 ? Operation{Verb::audit} : generator.next(naive));
    const Reply expected = naive.apply(operation);
    count(operation, expected, tally);
    if (core.apply(operation) == expected) continue;

    shrink(options, operations);
    std::string report = describe(options) + "\n";
    for (const Operation& kept : operations) report += describe(kept) + "\n";
    return report + replay(options, operations);
  }
  return {};
}

}  // namespace brokersim::reference
