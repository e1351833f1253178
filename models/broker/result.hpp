#pragma once

#include <utility>

#include "models/history/error.hpp"

namespace brokersim {

/// The broker's answer to an operation that returns nothing. It is true if the operation was refused.
struct [[nodiscard]] Refusal {
  Error error = Error::none;
  const char* reason = "";

  explicit operator bool() const { return error != Error::none; }
};

template <class T>
struct [[nodiscard]] Result {
  Refusal refusal;
  T value{};

  Result(Refusal refused) : refusal(refused) {}
  Result(T given) : value(std::move(given)) {}
};

}  // namespace brokersim
