#pragma once

#include <sluice/io/common/output_files.hpp>
#include <sluice/io/files.hpp>

namespace sluice::io {

struct TimedTable {
  Table table;
  std::optional<double> time;
};

/// The rows of step after step, after a column `time`; each attribute has a value for each step.
Table join_steps(const std::vector<TimedTable>& steps);

void write_csv(OutputFile& file, const Table& table, const NoteSink& note);

/// One object: an array for each column, then the attributes. Numbers that JSON lacks are the
/// strings "nan", "inf" and "-inf". Attributes are arrays too if the table is of a series.
void write_json(OutputFile& file, const Table& table, bool is_series);

}  // namespace sluice::io
