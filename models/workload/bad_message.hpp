#pragma once

#include "models/base/failure.hpp"
#include "models/message/message.hpp"

namespace brokersim {

/// An expression of the scenario fails on one message.
struct BadMessage : BadInput {
  BadMessage(Problem problem, const Origin& origin)
      : BadInput({std::move(problem)}),
        producer(origin.producer != nullptr && origin.purpose != Purpose::bundle ? origin.producer->name
                                                                                 : ""),
        number(origin.number) {}

  std::string producer;  ///< empty unless the message is in a producer's own output
  std::uint64_t number;
};

}  // namespace brokersim
