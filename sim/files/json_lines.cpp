#include "sim/files/json_lines.hpp"

#include <algorithm>

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include "models/base/text.hpp"
#include "sim/files/line_reader.hpp"

namespace brokersim {
namespace {

constexpr std::size_t deepest = 64;
constexpr std::size_t longest_name = 1000;
constexpr const char* one_object_a_line = "write one object on each line, as `jq -c` does";

class JsonLines final : public Table, public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonLines> {
 public:
  JsonLines(const TableFile& file, const std::vector<Column>& known)
      : Table({file.path.string(), 0}), lines_(file.path, file.named_at) {
    for (const Column& column : known) look_up(column.name);
  }

  bool next() override {
    do {
      const auto line = lines_.next();
      if (!line) return false;
      line_ = trimmed(*line);
    } while (line_.empty());
    move_to(lines_.where().line);
    if (line_.starts_with('[')) {
      refuse("this is a JSON array, not JSON Lines", "write one object on each line, as `jq -c '.[]'` does");
    }
    if (!line_.starts_with('{')) refuse("this line is not a JSON object", one_object_a_line);

    // Numbers come as text, so that no digit is lost.
    constexpr unsigned flags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag |
                               rapidjson::kParseNanAndInfFlag | rapidjson::kParseTrailingCommasFlag;
    unescaped_ = line_;
    stream_ = rapidjson::InsituStringStream(unescaped_.data());
    std::ranges::fill(cells_, Cell{});
    name_.clear();
    last_column_ = 0;
    if (const rapidjson::ParseResult result = parser_.Parse<flags>(stream_, *this); result.IsError()) {
      if (result.Offset() >= line_.size())
        refuse("the JSON object does not end on its line", one_object_a_line);
      std::string_view fault = rapidjson::GetParseError_En(result.Code());
      fault.remove_suffix(1);
      refuse(fmt::format("not valid JSON at character {}: {}",
                         characters(line_.substr(0, result.Offset())) + 1, folded(fault)),
             one_object_a_line);
    }
    return true;
  }

  [[nodiscard]] std::string_view cell(std::size_t column) const override { return cells_[column].text; }
  [[nodiscard]] bool is_string(std::size_t column) const override { return cells_[column].is_string; }

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON calls these.
  bool Null() { return add({}); }
  bool Bool(bool value) { return add({value ? "true" : "false"}); }
  bool RawNumber(const char* text, std::size_t size, bool /*copy*/) { return add({{text, size}}); }
  bool String(const char* text, std::size_t size, bool /*copy*/) {
    return add({trimmed({text, size}), true});
  }

  bool StartObject() {
    if (!prefixes_.empty()) name_ += '.';
    return descend();
  }
  bool Key(const char* text, std::size_t size, bool /*copy*/) {
    name_.resize(prefixes_.back());
    name_ += trimmed({text, size});
    return true;
  }
  bool EndObject(std::size_t /*members*/) { return ascend(); }

  bool StartArray() {
    if (open_arrays_++ == 0) array_start_ = stream_.Tell() - 1;
    return descend();
  }
  bool EndArray(std::size_t /*elements*/) {
    --open_arrays_;
    return ascend() && add({line_.substr(array_start_, stream_.Tell() - array_start_), true});
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  struct Cell {
    std::string_view text;
    bool is_string = false;
  };

  [[noreturn]] void refuse(std::string cause, std::string remedy) const {
    throw BadInput(where(), std::move(cause), std::move(remedy));
  }

  bool descend() {
    if (prefixes_.size() == deepest)
      refuse(fmt::format("values nest deeper than the limit of {} levels", deepest), "flatten them");
    prefixes_.push_back(name_.size());
    return true;
  }

  bool ascend() {
    name_.resize(prefixes_.back());
    prefixes_.pop_back();
    return true;
  }

  bool add(Cell cell) {
    if (open_arrays_ > 0) return true;
    // Most lines have their keys in one order.
    const bool is_next = last_column_ < cells_.size() && columns()[last_column_].name == name_;
    const std::size_t column = is_next ? last_column_ : look_up(name_);
    last_column_ = column + 1;
    if (!cells_[column].text.empty())
      refuse(fmt::format("the key '{}' is repeated, if case is ignored", name_), "keep one");
    cells_[column] = cell;
    return true;
  }

  std::size_t look_up(const std::string& name) {
    if (name.size() > longest_name)
      refuse(fmt::format("a key is longer than the limit of {} bytes", longest_name), "shorten it");
    const auto [entry, is_new] = by_name_.try_emplace(folded(name), cells_.size());
    if (is_new) {
      add_column(name, cells_.size());
      cells_.emplace_back();
    }
    return entry->second;
  }

  LineReader lines_;
  rapidjson::Reader parser_;
  absl::flat_hash_map<std::string, std::size_t> by_name_;
  std::vector<Cell> cells_;

  std::string_view line_;
  std::string unescaped_;  ///< a copy of the line, which the parser writes over
  rapidjson::InsituStringStream stream_{nullptr};
  std::string name_;                   ///< of the value that comes next
  std::vector<std::size_t> prefixes_;  ///< the length of `name_` where each open object or array began
  std::size_t last_column_ = 0;
  std::size_t open_arrays_ = 0;
  std::size_t array_start_ = 0;
};

}  // namespace

bool is_json(const TableFile& file) {
  const std::string name = file.path.filename().string();
  for (const char* ending : {"*.json", "*.jsonl", "*.ndjson", "*.json*.gz", "*.ndjson.gz"}) {
    if (matches_pattern(ending, name)) return true;
  }
  LineReader lines(file.path, file.named_at);
  const std::string_view first = trimmed(lines.next().value_or(""));
  return first.starts_with('{') || first.starts_with("[{") || first == "[";
}

std::unique_ptr<Table> read_json_lines(const TableFile& file, const std::vector<Column>& known) {
  return std::make_unique<JsonLines>(file, known);
}

}  // namespace brokersim
