#include "sim/files/row_splitter.hpp"

#include "models/base/text.hpp"

namespace brokersim {

RowSplitter::RowSplitter(char delimiter) : delimiter_(delimiter) {
  csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL);
  csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
  csv_set_blk_size(&parser_, 1U << 16U);
}

RowSplitter::State RowSplitter::add_line(std::string_view line) {
  if (ended_) {
    cells_.clear();
    // Most rows have no quotes, and libcsv would take longer than all else that is done with them.
    if (line.find('"') == std::string_view::npos) return split_unquoted(line), State::whole;
    text_.clear();
    starts_.resize(1);
  }
  const bool is_sound = parse(line);
  if (is_sound) {
    ended_ = false;
    parse("\n");
  }
  if (is_sound && !ended_) return State::inside_quotes;
  for (std::size_t cell = 0; cell + 1 < starts_.size(); ++cell)
    cells_.push_back(
        trimmed(std::string_view(text_).substr(starts_[cell], starts_[cell + 1] - starts_[cell])));
  return is_sound ? State::whole : State::stray_quote;
}

void RowSplitter::split_unquoted(std::string_view line) {
  for (std::size_t end = 0; end != std::string_view::npos; line.remove_prefix(end + 1)) {
    end = line.find(delimiter_);
    cells_.push_back(trimmed(line.substr(0, end)));
  }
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
