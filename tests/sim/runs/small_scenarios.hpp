#pragma once

#include <string>

namespace brokersim::test {

inline const std::string three_messages = "queues: {q: {}}\nproducers: {p: {to: q, count: 3}}\n";

/// The producer `p` sends to the queue `q`, and the consumer `c` receives from it.
inline std::string line(const std::string& queue, const std::string& producer, const std::string& consumer,
                        const std::string& rest = "") {
  return "queues: {q: {" + queue + "}}\nproducers: {p: {to: q, arrivals: even, " + producer +
         "}}\nconsumers: {c: {from: q, " + consumer + "}}\n" + rest;
}

/// The same through the topic `t` and its subscription `s`.
inline std::string topic(const std::string& subscriptions, const std::string& producer,
                         const std::string& rest = "") {
  return "topics: {t: {subscriptions: {" + subscriptions + "}}}\nproducers: {p: {to: t, arrivals: even, " +
         producer + "}}\nconsumers: {c: {from: t/s}}\n" + rest;
}

}  // namespace brokersim::test
