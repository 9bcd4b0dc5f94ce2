#pragma once

#include <sluice/dataflow/plan.hpp>
#include <sluice/dataflow/run.hpp>
#include <sluice/filters/common/contents.hpp>

// What the program prints for people to read. Each text ends with a newline.

namespace sluice::cli {

std::string to_text(const Contents& contents);

/// A column named `count` is drawn as bars too.
std::string to_text(const Table& table);

/// A line for each node, with its device, its time and what came of it.
std::string account_of_nodes(const Report& report, const Plan& plan);

/// A line for each file that was written.
std::string account_of_files(const Report& report, const Plan& plan);

std::string describe_devices();

}  // namespace sluice::cli
