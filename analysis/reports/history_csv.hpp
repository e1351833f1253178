#pragma once

#include <iosfwd>
#include <string>

#include "models/history/history.hpp"

namespace brokersim {

/// Writes the file of `run --history`: a row for each event but the bookkeeping.
class HistoryCsv final : public Observer {
 public:
  /// Both must outlive it.
  HistoryCsv(const History& history, std::ostream& out);

  void record(const Event& event) override;

  /// Hands the rows that are still buffered to the stream. Call it at the end, also of a run that failed.
  void flush();

 private:
  void add_detail(const Event& event);

  const History& history_;
  std::ostream& out_;
  std::string rows_;
  std::string detail_;
};

}  // namespace brokersim
