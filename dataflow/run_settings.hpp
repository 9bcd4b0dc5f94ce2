#pragma once

#include <sluice/dataflow/parameter.hpp>
#include <sluice/dataflow/run.hpp>

namespace sluice {

/// The RunOptions that a command line and a pipeline file can set: device, threads and so on.
const std::vector<Parameter>& run_parameters();

/// Throws UsageError for an unknown key or a wrong value.
RunOptions to_run_options(const Settings& settings);

}  // namespace sluice
