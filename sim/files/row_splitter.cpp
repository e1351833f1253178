#include "sim/files/row_splitter.hpp"

namespace brokersim {

RowSplitter::RowSplitter(char delimiter) {
  csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL);
  csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
  csv_set_blk_size(&parser_, 1U << 16U);
}

RowSplitter::State RowSplitter::add_line(std::string_view line) {
  if (ended_) {
    text_.clear();
    starts_.resize(1);
  }
  if (!parse(line)) return State::stray_quote;
  ended_ = false;
  parse("\n");
  return ended_ ? State::whole : State::inside_quotes;
}

bool RowSplitter::parse(std::string_view text) {
  const auto end_cell = [](void* cell, std::size_t size, void* self) {
    auto& row = *static_cast<RowSplitter*>(self);
    row.text_.append(static_cast<const char*>(cell), size);
    row.starts_.push_back(row.text_.size());
  };
  const auto end_row = [](int /*terminator*/, void* self) { static_cast<RowSplitter*>(self)->ended_ = true; };
  return csv_parse(&parser_, text.data(), text.size(), end_cell, end_row, this) == text.size();
}

}  // namespace brokersim
