#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "models/base/failure.hpp"
#include "models/message/message.hpp"

namespace brokersim {

struct TraceRow {
  Duration offset{};  ///< after the replay's start, with its speed applied
  Properties properties;
  std::string category;    ///< empty for none
  std::string session_id;  ///< empty for the category
  std::optional<Bytes> size;
  std::size_t destination = 0;  ///< among the producer's `destinations`
};

/// The rows of a recorded workload, in time order.
class TraceRows {
 public:
  virtual ~TraceRows() = default;
  /// Fills `row`, or returns false at the end. Throws BadInput on a bad row.
  virtual bool next(TraceRow& row) = 0;
  /// Of the row last given.
  [[nodiscard]] virtual Location where() const = 0;
  /// Whether that row is of a later round of a loop.
  [[nodiscard]] virtual bool is_repeating() const { return false; }
};

/// Starts a replay from its first row.
using OpenTrace = std::function<std::unique_ptr<TraceRows>()>;

}  // namespace brokersim
