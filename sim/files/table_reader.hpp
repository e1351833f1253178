#pragma once

#include <memory>

#include "sim/files/line_reader.hpp"
#include "sim/files/table.hpp"

namespace brokersim {

class RowSplitter;

/// Streams the rows of a CSV file as people save them: see docs/traces.md.
class TableReader final : public Table {
 public:
  explicit TableReader(const TableFile& file);
  ~TableReader() override;

  bool next() override;
  [[nodiscard]] std::string_view cell(std::size_t column) const override;
  [[nodiscard]] char delimiter() const override { return delimiter_; }

 private:
  bool read_row();
  void read_header();

  LineReader lines_;
  char delimiter_ = ',';
  std::unique_ptr<RowSplitter> row_;
};

}  // namespace brokersim
