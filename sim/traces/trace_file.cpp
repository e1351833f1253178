#include "sim/traces/trace_file.hpp"

#include <algorithm>

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "sim/traces/row_reader.hpp"
#include "sim/traces/stored_table.hpp"

namespace brokersim {
namespace {

constexpr std::uint64_t sample_rows = 1000;
/// So few rows cost less to keep than to read from their file for every round.
constexpr std::int64_t few_rows = 100'000;

/// The times of some rows, as recorded.
struct Extent {
  std::int64_t rows = 0;
  Duration earliest = Duration::max();
  Duration latest = Duration::min();
  bool in_order = true;

  void add(Duration time) {
    ++rows;
    in_order = in_order && time >= latest;
    earliest = std::min(earliest, time);
    latest = std::max(latest, time);
  }
};

/// What checking a trace finds out, and every replay of it needs.
struct Plan {
  TraceLayout layout;
  double speed;
  std::int64_t rounds;
  std::vector<std::string> destinations;
  absl::flat_hash_map<std::string, std::size_t> destination_of;  ///< by what `to` gives
  Extent file;
  Extent window;

  // In recorded time.
  Duration from{};
  Duration until = forever;
  Duration period{};

  Plan(const TraceSpec& spec, std::uint64_t judged_rows)
      : layout(spec, judged_rows), speed(spec.speed), rounds(spec.loop) {
    const Location whole(spec.file.string(), 0);
    bool has_long_fractions = false;
    for_each_row([&](const Table& table, const RowReader& reader, Duration time) {
      file.add(time);
      has_long_fractions |= time % 1ms != 0s;
      if (spec.to) note_destination(reader.destination(), table.where(), spec);
      return true;
    });
    if (file.rows == 0) throw BadInput(whole, "the trace has no rows", "add some below the header");
    // A spreadsheet's dates from 2000 to 2099, if they were read as seconds.
    if (!spec.is_unit_given && spec.unit == TimeUnit::s && has_long_fractions && file.earliest >= 36'526s &&
        file.latest < 73'051s) {
      throw BadInput(spec.where, "the trace's times may be seconds, or a spreadsheet's serial dates",
                     "give it `unit: s` or `unit: d`");
    }
    from = moment(spec.from.value_or(0s));
    until = moment(spec.until.value_or(forever));
    const double span = seconds(spec.until ? std::max(until, file.latest) : file.latest) - seconds(from);
    if (!(span / std::min(speed, 1.0) < seconds(forever) * 0.999)) {
      throw BadInput(whole, "the replay would last longer than the limit of 292 years",
                     "check `time`, `from`, `until` and `speed`");
    }
    measure_window(spec);
    if (rounds > 1) measure_period(spec);
  }

  [[nodiscard]] bool is_in_window(Duration time) const { return time >= from && time < until; }
  [[nodiscard]] bool is_past_window(Duration time) const { return file.in_order && time >= until; }

  /// Calls `use` until it returns false.
  void for_each_row(const std::function<bool(const Table&, const RowReader&, Duration)>& use) const {
    const std::unique_ptr<Table> table = layout.open();
    RowReader reader(layout, *table);
    while (table->next() && use(*table, reader, reader.check())) {
    }
  }

 private:
  void note_destination(const std::string& name, const Location& row, const TraceSpec& spec) {
    if (destination_of.contains(name)) return;
    const std::string path = spec.find_destination(name, row);
    const auto place = static_cast<std::size_t>(std::ranges::find(destinations, path) - destinations.begin());
    if (place == destinations.size()) destinations.push_back(path);
    destination_of[name] = place;
  }

  [[nodiscard]] Duration moment(const TraceMoment& given) const {
    if (const auto* date = std::get_if<Time>(&given)) return date->time_since_epoch();
    const Duration delay = std::get<Duration>(given);
    return delay == forever ? forever : later(Time(file.earliest), delay).time_since_epoch();
  }

  void measure_window(const TraceSpec& spec) {
    if (is_in_window(file.earliest) && is_in_window(file.latest)) {
      window = file;
      return;
    }
    for_each_row([&](const Table& /*table*/, const RowReader& /*reader*/, Duration time) {
      if (is_in_window(time)) window.add(time);
      return !is_past_window(time);
    });
    if (window.rows > 0) return;
    throw BadInput(spec.where,
                   fmt::format("no row lies in the window, and the whole trace spans {}",
                               approximately(from_seconds(seconds(file.latest) - seconds(file.earliest)))),
                   "move `from` or `until`, which are dates or count from the earliest row");
  }

  /// Without an `until`, a round ends one mean gap after its last row, so that looping keeps the rate.
  void measure_period(const TraceSpec& spec) {
    if (spec.until) {
      period = until - from;
      return;
    }
    const Duration gap = (window.latest - window.earliest) / std::max<std::int64_t>(window.rows - 1, 1);
    if (window.latest == window.earliest) {
      throw BadInput(spec.where, "the rows all have one time, so a round of `loop` has no length",
                     "give its length as `until`");
    }
    period = later(Time(window.latest - from), gap).time_since_epoch();
  }
};

class Replay final : public TraceRows {
 public:
  explicit Replay(std::shared_ptr<const Plan> plan) : plan_(std::move(plan)), table_(plan_->layout.open()) {
    if (!plan_->window.in_order || (plan_->rounds > 1 && plan_->window.rows <= few_rows)) store_window();
    reader_.emplace(plan_->layout, *table_);
  }

  bool next(TraceRow& row) override {
    if (left_ == 0 && !start_next_round()) return false;
    do {
      if (!table_->next()) refuse_change();
      reader_->read(row);
    } while (!plan_->is_in_window(row.offset));
    --left_;
    row.offset = later(round_start_, row.offset - plan_->from).time_since_epoch();
    if (row.offset == forever) return false;
    if (plan_->speed != 1)
      row.offset = from_nanoseconds(static_cast<double>(row.offset.count()) / plan_->speed);
    if (plan_->destinations.empty()) return true;
    const auto destination = plan_->destination_of.find(reader_->destination());
    if (destination == plan_->destination_of.end()) refuse_change();
    row.destination = destination->second;
    return true;
  }

  [[nodiscard]] Location where() const override { return table_->where(); }
  [[nodiscard]] bool is_repeating() const override { return round_ > 1; }

 private:
  void store_window() {
    auto stored = std::make_unique<StoredTable>(*table_);
    plan_->for_each_row([&](const Table& table, const RowReader& /*reader*/, Duration time) {
      if (plan_->is_in_window(time)) stored->add(table, time);
      return !plan_->is_past_window(time);
    });
    stored->sort();
    stored_ = stored.get();
    table_ = std::move(stored);
  }

  bool start_next_round() {
    if (round_ == plan_->rounds) return false;
    ++round_;
    round_start_ = later(round_start_, plan_->period);
    left_ = plan_->window.rows;
    if (stored_ != nullptr) {
      stored_->rewind();
    } else {
      table_ = plan_->layout.open();
      reader_.emplace(plan_->layout, *table_);
    }
    return true;
  }

  [[noreturn]] void refuse_change() const {
    throw BadInput(where(), "the rows have changed", "leave the file unchanged while it is in use");
  }

  std::shared_ptr<const Plan> plan_;
  std::unique_ptr<Table> table_;
  StoredTable* stored_ = nullptr;  ///< `table_`, if that is in memory
  std::optional<RowReader> reader_;
  std::int64_t round_ = 1;
  Time round_start_;
  std::int64_t left_ = plan_->window.rows;  ///< in this round
};

}  // namespace

Trace prepare_trace(const TraceSpec& spec) {
  // The first rows nearly always settle the columns and their types, which saves a reading. A fault may only
  // mean that they did not.
  std::shared_ptr<const Plan> plan;
  try {
    plan = std::make_shared<Plan>(spec, sample_rows);
  } catch (const BadInput&) {
    plan = std::make_shared<Plan>(spec, std::numeric_limits<std::uint64_t>::max());
  }
  return {[plan] { return std::make_unique<Replay>(plan); }, plan->destinations};
}

}  // namespace brokersim
