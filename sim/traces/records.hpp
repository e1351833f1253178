#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/base/failure.hpp"
#include "models/message/properties.hpp"

namespace brokersim {

/// The rows of a trace as properties, in the file's order and whatever its format.
class Records {
 public:
  virtual ~Records() = default;

  /// Replaces `properties` with the next row's, or returns false at the end.
  virtual bool next(Properties& properties) = 0;
  /// Of the row last read.
  [[nodiscard]] virtual const Location& where() const = 0;
  /// A value of that row as the file spells it.
  [[nodiscard]] virtual std::string spelling(PropertyName name) const = 0;
  /// If one of these properties is text, the place in the file that most likely made it so by mistake.
  [[nodiscard]] virtual std::optional<Problem> blame_text(const std::vector<PropertyName>& names) const = 0;
};

using OpenRecords = std::function<std::unique_ptr<Records>()>;

}  // namespace brokersim
