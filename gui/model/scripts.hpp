#pragma once

#include <sluice/dataflow/pipeline.hpp>

namespace sluice::gui {

/// For a POSIX shell: a chain for each end of the pipeline, or else, where chains cannot say it,
/// `sluice run` with the pipeline as its input.
std::string to_command_line(Pipeline pipeline);

/// A script for the module `sluice`.
std::string to_python(Pipeline pipeline);

}  // namespace sluice::gui
