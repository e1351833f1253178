#include "sim/traces/csv_records.hpp"

#include <algorithm>

#include <absl/strings/str_replace.h>

namespace brokersim {
namespace {

class CsvRecords final : public Records {
 public:
  CsvRecords(const TableFile& file, std::vector<ColumnType> types) : table_(file), types_(std::move(types)) {
    if (types_.size() != table_.columns().size()) {
      throw BadInput(table_.where(), "the header has changed", "leave the file unchanged while it is in use");
    }
    for (std::size_t column = 0; column < types_.size(); ++column) {
      // Expressions elsewhere in the scenario may write `Order Id` as order_id or OrderId.
      const std::string& header = table_.columns()[column].name;
      for (const char* space : {" ", "_", ""}) add_name(absl::StrReplaceAll(header, {{" ", space}}), column);
    }
    for (const std::string& name : file.likely_columns) {
      if (const auto column = table_.find(name)) add_name(name, *column);
    }
  }

  bool next(Properties& properties) override {
    if (!table_.next()) return false;
    properties.clear();
    for (const auto& [name, column] : names_) {
      Value value = read_cell(table_, column, types_[column].type);
      if (!std::holds_alternative<Null>(value)) properties.set(name, std::move(value));
    }
    return true;
  }

  [[nodiscard]] const Location& where() const override { return table_.where(); }

  [[nodiscard]] std::string spelling(PropertyName name) const override {
    const std::size_t column = column_of(name);
    std::string text(table_.cell(column));
    if (types_[column].type == CellType::decimal_comma) std::ranges::replace(text, ',', '.');
    return text;
  }

  /// A column that is meant as text shows it at once, so the one that turned text last is the suspect.
  [[nodiscard]] std::optional<Problem> blame_text(const std::vector<PropertyName>& names) const override {
    std::optional<Problem> suspect;
    for (const PropertyName name : names) {
      const std::size_t column = column_of(name);
      const ColumnType& type = types_[column];
      if (type.type == CellType::text && (!suspect || suspect->where.line < type.decided_at.line)) {
        suspect = why_text(table_.columns()[column].name, type);
      }
    }
    return suspect;
  }

 private:
  struct Name {
    PropertyName name;
    std::size_t column;
  };

  void add_name(PropertyName name, std::size_t column) {
    if (std::ranges::find(names_, name, &Name::name) == names_.end()) names_.push_back({name, column});
  }

  [[nodiscard]] std::size_t column_of(PropertyName name) const {
    const auto known = std::ranges::find(names_, name, &Name::name);
    if (known == names_.end()) throw BadInput({table_.no_column(name.spelling(), where())});
    return known->column;
  }

  TableReader table_;
  std::vector<ColumnType> types_;
  std::vector<Name> names_;
};

}  // namespace

OpenRecords csv_records(const TableFile& file, const std::vector<ColumnType>& types) {
  return [=] { return std::make_unique<CsvRecords>(file, types); };
}

}  // namespace brokersim
