#include "sim/traces/trace_file.hpp"

#include <algorithm>

#include "sim/traces/csv_records.hpp"
#include "sim/traces/row_reader.hpp"

namespace brokersim {
namespace {

constexpr std::uint64_t sample_rows = 1000;

/// What a first reading tells of the times.
struct Survey {
  Duration earliest = Duration::max();
  Duration latest = Duration::min();
  bool in_order = true;
};

Survey survey(const TraceSpec& spec, const OpenRecords& open) {
  Survey found;
  RowReader rows(spec, open());
  for (TraceRow row; rows.next(row);) {
    found.in_order = found.in_order && row.offset >= found.latest;
    found.earliest = std::min(found.earliest, row.offset);
    found.latest = std::max(found.latest, row.offset);
  }
  const Location file(spec.file.string(), 0);
  if (found.latest < found.earliest)
    throw BadInput(file, "the trace has no rows", "add some below the header");
  if (!((seconds(found.latest) - seconds(found.earliest)) / std::min(spec.speed, 1.0) < seconds(forever))) {
    throw BadInput(file, "the replay would last longer than the limit of 292 years",
                   "check `time` and `speed`");
  }
  return found;
}

class StreamedRows final : public TraceRows {
 public:
  StreamedRows(const TraceSpec& spec, const OpenRecords& open, Duration earliest)
      : rows_(spec, open()), earliest_(earliest), speed_(spec.speed) {}

  bool next(TraceRow& row) override {
    if (!rows_.next(row)) return false;
    row.offset -= earliest_;
    if (speed_ != 1) row.offset = from_nanoseconds(static_cast<double>(row.offset.count()) / speed_);
    return true;
  }

 private:
  RowReader rows_;
  Duration earliest_;
  double speed_;
};

class SortedRows final : public TraceRows {
 public:
  explicit SortedRows(TraceRows& unsorted) {
    for (TraceRow row; unsorted.next(row);) rows_.push_back(row);
    std::ranges::stable_sort(rows_, {}, &TraceRow::offset);
  }

  bool next(TraceRow& row) override {
    if (next_ == rows_.size()) return false;
    row = std::move(rows_[next_++]);
    return true;
  }

 private:
  std::vector<TraceRow> rows_;
  std::size_t next_ = 0;
};

OpenTrace replay(const TraceSpec& spec, const OpenRecords& open) {
  return [spec, open, found = survey(spec, open)]() -> std::unique_ptr<TraceRows> {
    auto rows = std::make_unique<StreamedRows>(spec, open, found.earliest);
    if (found.in_order) return rows;
    return std::make_unique<SortedRows>(*rows);
  };
}

/// Calls `use` with each column that the expressions name, and the place of the expression.
void for_each_column(const TraceSpec& spec, const auto& use) {
  for (const auto& formula : {spec.time, spec.category, spec.size}) {
    if (!formula) continue;
    for (const PropertyName name : formula->expression.properties()) use(name.spelling(), formula->where);
  }
}

Formula default_time(const TableReader& table, const Location& where) {
  const char* column = table.find("timestamp") && !table.find("time") ? "timestamp" : "time";
  return {std::get<sql::Expression>(sql::Expression::compile(column)), where};
}

}  // namespace

OpenTrace prepare_trace(const TraceSpec& spec) {
  TableFile file{spec.file, spec.where};
  if (!spec.time) file.likely_columns = {"time", "timestamp"};
  for_each_column(spec,
                  [&](std::string_view name, const Location&) { file.likely_columns.emplace_back(name); });

  const TableReader table(file);
  TraceSpec complete = spec;
  if (!spec.time) complete.time = default_time(table, spec.where);
  std::vector<Problem> missing;
  for_each_column(complete, [&](std::string_view name, const Location& where) {
    if (!table.find(name)) missing.push_back(table.no_column(name, where));
  });
  if (!missing.empty()) throw BadInput(std::move(missing));

  // The first rows nearly always settle the types, which saves a reading. A fault may only mean that they did
  // not.
  try {
    return replay(complete, csv_records(file, infer_types(file, sample_rows)));
  } catch (const BadInput&) {
    return replay(complete, csv_records(file, infer_types(file)));
  }
}

}  // namespace brokersim
