#pragma once

#include <array>

#include "models/base/enum_names.hpp"
#include "models/service/costs.hpp"

namespace brokersim {

/// The keys of `namespace.costs` that are amounts of work.
enum class Cost {
  queue_send,
  topic_publish,
  copy,
  receive,
  settle,
  sql_filter,
  correlation_filter,
  session,
  request
};
constexpr auto names(Cost /*unused*/) {
  return spelled("queue_send", "topic_publish", "copy", "receive", "settle", "sql_filter",
                 "correlation_filter", "session", "request");
}

constexpr Duration Costs::* member_of(Cost cost) {
  constexpr std::array<Duration Costs::*, count_of<Cost>> members{
      &Costs::queue_send, &Costs::topic_publish,      &Costs::copy,    &Costs::receive, &Costs::settle,
      &Costs::sql_filter, &Costs::correlation_filter, &Costs::session, &Costs::request};
  return members[index_of(cost)];
}

}  // namespace brokersim
