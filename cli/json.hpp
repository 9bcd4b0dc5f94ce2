#pragma once

#include <sluice/dataflow/plan.hpp>
#include <sluice/dataflow/run.hpp>
#include <sluice/filters/common/contents.hpp>

// What the program writes for other programs to read. It keeps nlohmann_json in one file.

namespace sluice::cli {

std::string to_json(const Contents& contents);
std::string to_json(const Report& report, const Plan& plan);

}  // namespace sluice::cli
