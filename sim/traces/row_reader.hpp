#pragma once

#include <optional>
#include <string_view>

#include "sim/traces/trace_layout.hpp"

namespace brokersim {

/// Makes a TraceRow of a table's current row.
class RowReader {
 public:
  /// Both must outlive it.
  RowReader(const TraceLayout& layout, const Table& table) : layout_(layout), table_(table) {}

  /// Fills all but `destination`. The `offset` is the time as recorded.
  void read(TraceRow& row);
  /// Finds the faults that `read` would, and returns the time as recorded.
  Duration check();
  /// What `to` gives for the row last read.
  [[nodiscard]] const std::string& destination() const { return destination_; }

 private:
  void read_fields(const std::vector<TraceLayout::Name>& names, TraceRow& row);
  [[nodiscard]] Duration time() const;
  [[nodiscard]] std::optional<Bytes> size() const;
  void read_text(const TraceField& field, std::string& text) const;

  [[nodiscard]] Value evaluate(const TraceField& field) const;
  [[noreturn]] void refuse(const TraceField& field, std::string_view fault, std::string_view remedy) const;

  const TraceLayout& layout_;
  const Table& table_;
  Message message_;
  TraceRow checked_;
  std::string destination_;
  mutable Random random_{Seed{}, "trace", "newid"};
};

}  // namespace brokersim
