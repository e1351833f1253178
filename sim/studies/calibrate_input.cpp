// Turns a row of measurements into the costs that it paid, as models/service/capacity.cpp charges them.
#include <algorithm>
#include <cmath>

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "models/base/quantity.hpp"
#include "models/base/text.hpp"
#include "models/broker/options.hpp"
#include "models/service/costs.hpp"
#include "sim/files/column_types.hpp"
#include "sim/studies/calibrate.hpp"

namespace brokersim {
namespace {

constexpr std::size_t most_rows = 1000;
constexpr double highest_rate = 1e9;
constexpr std::size_t required_columns = 4;
constexpr auto known_columns =
    spelled("messaging_units", "entity", "sent_per_second", "received_per_second", "subscriptions", "size",
            "receive_mode", "sql_filters", "correlation_filters", "forwarded_per_second",
            "forward_subscriptions", "sessions_per_second", "requests_per_second", "cpu_percent");

/// Whether a header has the word that tells a known column from the others, as `Size (KB)` and `cpu` do.
bool has_word_of(const std::string& header, std::string_view known) {
  return folded(header).find(known.substr(0, known.rfind("_per"))) != std::string::npos;
}

class LoadReader {
 public:
  explicit LoadReader(const TableFile& file) : table_(file) {
    for (const std::string_view name : std::span(known_columns).first(required_columns)) {
      if (table_.find(name)) continue;
      Problem problem = table_.no_column(name, table_.where());
      problem.remedy = "name the columns messaging_units, entity, sent_per_second and received_per_second";
      throw BadInput({problem});
    }
    types_ = infer_types(file, most_rows);
  }

  MeasuredLoads read() {
    MeasuredLoads loads{.unused_columns = unused_columns()};
    while (table_.next()) {
      if (loads.rows.size() == most_rows)
        refuse(fmt::format("there are more rows than the limit of {}", most_rows),
               "average like measurements");
      loads.rows.push_back(read_row());
    }
    if (loads.rows.empty()) refuse("there are no measurements", "add a row for each, below the header");
    return loads;
  }

 private:
  [[noreturn]] void refuse(std::string cause, std::string remedy) const {
    throw BadInput(table_.where(), std::move(cause), std::move(remedy));
  }

  /// A slip in a name would drop the column from the fit, so it is refused.
  [[nodiscard]] std::vector<std::string> unused_columns() const {
    std::vector<std::string> unused;
    for (std::size_t column = 0; column < table_.columns().size(); ++column) {
      if (std::ranges::any_of(known_columns,
                              [&](std::string_view name) { return table_.find(name) == column; }))
        continue;
      const std::string& name = unused.emplace_back(table_.columns()[column].name);
      std::vector<std::string_view> absent(known_columns.begin(), known_columns.end());
      std::erase_if(absent, [&](std::string_view known) { return table_.find(known).has_value(); });
      if (const std::string guess = suggestion(folded(name), absent); !guess.empty())
        refuse(fmt::format("the column '{}' is unknown", name), guess);
      for (const std::string_view known : absent) {
        if (!has_word_of(name, known)) continue;
        refuse(fmt::format("the column '{}' is unknown, and may mean {}", name, known),
               fmt::format("if it does, name it {}; otherwise remove it", known));
      }
    }
    return unused;
  }

  [[nodiscard]] std::string_view text(std::string_view name) const {
    const auto column = table_.find(name);
    return column ? table_.cell(*column) : std::string_view();
  }

  [[nodiscard]] std::string word(std::string_view name) const {
    return absl::StrReplaceAll(folded(text(name)), {{" ", "_"}, {"-", "_"}});
  }

  /// Without a `usual` value, the cell may not be empty.
  [[nodiscard]] double number(std::string_view name, std::optional<double> usual, double least = 0,
                              double most = highest_rate) const {
    const std::string_view cell = text(name);
    const std::string remedy = fmt::format("give a number from {} to {}", least, most);
    if (cell.empty() && !usual) refuse(fmt::format("this row has no {}", name), remedy);
    if (cell.empty()) return *usual;
    const std::size_t column = table_.find(name).value_or(0);
    if (double share = 0; name == "cpu_percent") {  // with its sign or without
      if (!absl::SimpleAtod(absl::StrReplaceAll(std::string(cell), {{"%", ""}, {",", "."}}), &share) ||
          !(share >= least && share <= most))
        refuse(fmt::format("'{}' will not do for {}", cell, name), remedy);
      return share;
    }
    if (types_[column].type > CellType::decimal_comma)
      throw BadInput({why_text(std::string(name), types_[column])});
    // Rates run to thousands, and a misread mark would scale every cost.
    if (types_[column].type != CellType::integer && name.ends_with("_per_second") &&
        may_group_thousands(cell)) {
      refuse(fmt::format("'{}' in column '{}' is ambiguous: its mark may be decimal or may group thousands",
                         cell, name),
             "write rates without grouping, and with other than three decimals");
    }
    const Value value = read_cell(table_, column, types_[column].type);
    const auto* whole = std::get_if<std::int64_t>(&value);
    const double read = whole != nullptr ? static_cast<double>(*whole) : std::get<double>(value);
    if (!(read >= least && read <= most)) refuse(fmt::format("'{}' will not do for {}", cell, name), remedy);
    return read;
  }

  [[nodiscard]] bool is_topic() const {
    if (word("entity") == "topic") return true;
    if (word("entity") != "queue")
      refuse(fmt::format("'{}' is no entity", text("entity")), "write queue or topic");
    for (const std::string_view name : {"subscriptions", "sql_filters", "correlation_filters"}) {
      if (number(name, 0) > 0) refuse(fmt::format("a queue has no {}", name), "leave the cell empty");
    }
    return false;
  }

  [[nodiscard]] bool settles() const {
    if (text("receive_mode").empty()) return true;
    const auto mode = named<ReceiveMode>(word("receive_mode"));
    if (!mode)
      refuse(fmt::format("'{}' is no receive_mode", text("receive_mode")),
             "write peek_lock or receive_and_delete");
    return mode == ReceiveMode::peek_lock;
  }

  [[nodiscard]] MeasuredLoad read_row() const {
    const bool topic = is_topic();
    const double units = number("messaging_units", std::nullopt, 1, 1024);
    const double sent = number("sent_per_second", std::nullopt);
    const double received = number("received_per_second", std::nullopt);
    const double subscriptions = topic ? number("subscriptions", std::nullopt) : 0;
    const double forwarded = number("forwarded_per_second", 0);
    const bool forwards_to_topic = number("forward_subscriptions", 0) > 0;
    const Bytes size = parse_size(text("size").empty() ? "1KB" : text("size"), table_.where());
    const double scale = cost_scale(size);
    const double busy_units = units * number("cpu_percent", 100, 2, 100) / 100;

    MeasuredLoad load{
        fmt::format("{} MU {}", units, topic ? fmt::format("topic x{}", subscriptions) : "queue"), sent,
        units};
    const auto pay = [&](Cost cost, double times) { load.paid[index_of(cost)] += times / busy_units; };
    pay(topic ? Cost::topic_publish : Cost::queue_send, sent * scale);
    pay(forwards_to_topic ? Cost::topic_publish : Cost::queue_send, forwarded * scale);
    pay(Cost::copy, (sent * subscriptions + forwarded * number("forward_subscriptions", 0)) * scale);
    pay(Cost::receive, (received + forwarded) * scale);
    pay(Cost::settle, ((settles() ? received : 0) + forwarded) * scale);
    pay(Cost::sql_filter, sent * number("sql_filters", 0));
    pay(Cost::correlation_filter, sent * number("correlation_filters", 0));
    pay(Cost::session, number("sessions_per_second", 0));
    pay(Cost::request, number("requests_per_second", 0));
    if (std::ranges::max(load.paid) < 1e-3) refuse("this row has next to no traffic", "remove it");
    return load;
  }

  TableReader table_;
  std::vector<ColumnType> types_;
};

}  // namespace

MeasuredLoads read_measured_loads(const std::filesystem::path& file) {
  return LoadReader({file, {file.string(), 0}, {known_columns.begin(), known_columns.end()}}).read();
}

}  // namespace brokersim
