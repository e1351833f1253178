#include "sim/files/table_reader.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "models/base/text.hpp"
#include "sim/files/row_splitter.hpp"

namespace brokersim {
namespace {

constexpr int last_header_line = 50;

/// The delimiter that a line such as `sep=;` declares.
std::optional<char> declared_delimiter(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || folded(line.substr(0, 4)) != "sep=") return std::nullopt;
  return line[4];
}

/// How much a line looks like the header: first by the names expected, then by the words it has.
struct Likeness {
  std::size_t expected = 0;
  std::size_t words = 0;

  auto operator<=>(const Likeness&) const = default;
};

Likeness likeness(std::string_view line, char delimiter, const std::vector<std::string>& expected) {
  RowSplitter row(delimiter);
  // The cells before a stray or open quote count, so that a header with one is read or reported.
  if (row.add_line(line) == RowSplitter::State::inside_quotes) row.add_line("\"");
  Likeness found;
  std::vector<std::string> keys;
  for (std::size_t cell = 0; cell < std::min(row.size(), Table::most_columns); ++cell) {
    keys.push_back(Table::key_of(row[cell]));
    if (!keys.back().empty() && !absl::ascii_isdigit(static_cast<unsigned char>(keys.back()[0])))
      ++found.words;
  }
  for (const std::string& name : expected) {
    if (std::ranges::find(keys, Table::key_of(name)) != keys.end()) ++found.expected;
  }
  return found;
}

struct Layout {
  int header_line = 0;
  char delimiter = ',';
};

Layout find_layout(const TableFile& file) {
  // A lone column fits every delimiter. With the semicolon first, its commas are decimal.
  std::string delimiters = ";,\t";
  Layout layout;
  Likeness best;
  LineReader lines(file.path, file.named_at);
  while (lines.where().line < last_header_line) {
    const auto line = lines.next();
    if (!line) break;
    if (const auto declared = declared_delimiter(*line); declared && lines.where().line == 1) {
      delimiters.assign(1, *declared);
      continue;
    }
    for (const char delimiter : delimiters) {
      if (const Likeness found = likeness(*line, delimiter, file.likely_columns); best < found) {
        best = found;
        layout = {lines.where().line, delimiter};
      }
    }
  }
  if (layout.header_line == 0) {
    throw BadInput({file.path.string(), 0},
                   lines.where().line == 0 ? "the file is empty" : "the file has no header",
                   fmt::format("name the columns in one of the first {} lines", last_header_line));
  }
  return layout;
}

}  // namespace

TableReader::TableReader(const TableFile& file)
    : Table({file.path.string(), 0}), lines_(file.path, file.named_at) {
  const Layout layout = find_layout(file);
  delimiter_ = layout.delimiter;
  row_ = std::make_unique<RowSplitter>(delimiter_);
  for (int line = 1; line < layout.header_line; ++line) lines_.next();
  read_header();
}

TableReader::~TableReader() = default;

void TableReader::read_header() {
  read_row();
  for (std::size_t cell = 0; cell < row_->size(); ++cell) {
    const std::string_view name = (*row_)[cell];
    if (name.empty()) continue;
    if (const auto earlier = find(name)) {
      throw BadInput(
          where(),
          fmt::format("the columns '{}' and '{}' have the same name", columns()[*earlier].name, name),
          "rename one");
    }
    add_column(name, cell);
  }
  if (columns().empty()) throw BadInput(where(), "the header is empty", "name the columns");
}

bool TableReader::read_row() {
  auto line = lines_.next();
  if (!line) return false;
  move_to(lines_.where().line);
  for (std::size_t size = 0; line && (size += line->size() + 1) <= LineReader::longest_line + 1;
       line = lines_.next()) {
    const RowSplitter::State state = row_->add_line(*line);
    if (state == RowSplitter::State::whole) return true;
    if (state == RowSplitter::State::stray_quote) {
      throw BadInput(where(), "a quote stands inside a cell, or one is not closed",
                     "put the whole cell in quotes, and double the quotes within it");
    }
  }
  throw BadInput(where(),
                 line ? "a quote is not closed within the limit of 1MB a row" : "a quote is never closed",
                 "close it");
}

bool TableReader::next() {
  do {
    if (!read_row()) return false;
  } while (row_->empty_from(0));
  const std::size_t width = columns().back().cell + 1;
  if (row_->size() < width || !row_->empty_from(width)) {
    throw BadInput(where(), fmt::format("the header has {} cells, but this row has {}", width, row_->size()),
                   row_->size() < width ? "give every column a cell, even an empty one"
                                        : "name every column, and quote cells that contain the delimiter");
  }
  return true;
}

std::string_view TableReader::cell(std::size_t column) const { return (*row_)[columns()[column].cell]; }

}  // namespace brokersim
