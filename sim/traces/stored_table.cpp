#include "sim/traces/stored_table.hpp"

#include <algorithm>
#include <utility>

namespace brokersim {
namespace {

constexpr char end_of_cell = '\xFF';  // never part of UTF-8
constexpr std::size_t block_size = 1U << 20U;

}  // namespace

StoredTable::StoredTable(const Table& source) : Table(source.where()), cells_(source.columns().size()) {
  for (const Column& column : source.columns()) add_column(column.name, column.cell);
}

void StoredTable::add(const Table& source, Duration time) {
  std::size_t size = 0;
  for (std::size_t column = 0; column < cells_.size(); ++column) size += source.cell(column).size() + 1;
  if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < size)
    blocks_.emplace_back().reserve(std::max(block_size, size));
  std::string& block = blocks_.back();
  rows_.push_back({time, block.data() + block.size(), static_cast<std::uint32_t>(size), source.where().line});
  for (std::size_t column = 0; column < cells_.size(); ++column)
    block.append(source.cell(column)) += end_of_cell;
}

void StoredTable::sort() {
  std::ranges::sort(rows_, {}, [](const Row& row) { return std::pair(row.time, row.line); });
}

bool StoredTable::next() {
  if (next_ == rows_.size()) return false;
  const Row& row = rows_[next_++];
  move_to(row.line);
  std::string_view rest(row.text, row.size);
  for (std::string_view& cell : cells_) {
    cell = rest.substr(0, rest.find(end_of_cell));
    rest.remove_prefix(cell.size() + 1);
  }
  return true;
}

}  // namespace brokersim
