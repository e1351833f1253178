#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "models/message/message.hpp"

namespace brokersim {

struct TraceRow {
  Duration offset{};  ///< after the earliest row, with the replay's speed applied
  Properties properties;
  std::string category;  ///< empty for none
  std::optional<Bytes> size;
};

/// The rows of a recorded workload, in time order.
class TraceRows {
 public:
  virtual ~TraceRows() = default;
  /// Fills `row`, or returns false at the end. Throws BadInput on a bad row.
  virtual bool next(TraceRow& row) = 0;
};

/// Starts a replay from its first row.
using OpenTrace = std::function<std::unique_ptr<TraceRows>()>;

}  // namespace brokersim
