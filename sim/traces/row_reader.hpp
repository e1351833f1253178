#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "sim/traces/records.hpp"
#include "sim/traces/trace_file.hpp"

namespace brokersim {

/// Works out the time, category and size of each record. Rows come in the file's order, and their `offset` is
/// the time as recorded.
class RowReader {
 public:
  /// `spec.time` must be set.
  RowReader(TraceSpec spec, std::unique_ptr<Records> records);

  bool next(TraceRow& row);

 private:
  [[nodiscard]] Duration time() const;
  [[nodiscard]] std::string category() const;
  [[nodiscard]] std::optional<Bytes> size() const;

  [[nodiscard]] Value evaluate(std::string_view key, const Formula& formula) const;
  [[noreturn]] void refuse(std::string_view key, const Formula& formula, std::string_view fault,
                           std::string_view remedy) const;
  void refuse_text_columns(const Formula& formula) const;

  TraceSpec spec_;
  std::unique_ptr<Records> records_;
  std::optional<PropertyName> category_column_;  ///< where `category` is just that
  Message message_;
  mutable Random random_{Seed{}, "trace", "newid"};
};

}  // namespace brokersim
