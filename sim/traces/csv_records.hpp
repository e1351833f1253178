#pragma once

#include "sim/files/column_types.hpp"
#include "sim/traces/records.hpp"

namespace brokersim {

/// Each column is a property under its header, and under any of `file.likely_columns` that means it.
OpenRecords csv_records(const TableFile& file, const std::vector<ColumnType>& types);

}  // namespace brokersim
