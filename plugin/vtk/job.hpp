#pragma once

#include <sluice/dataflow/run.hpp>

namespace sluice::plugin {

/// A graph as a VTK algorithm runs it.
struct Job {
  Graph graph;
  RunOptions options;
  /// For each input port that is connected, the node that stands for it.
  std::vector<std::string> inputs;
  std::string output;
};

/// The type of VTK object that the job gives for inputs of those types, as in VTK_POLY_DATA. VTK
/// asks before there is any data.
int predict_output_type(const Job& job, const std::vector<int>& input_types);

/// Whether the job changes the extent of a grid.
bool changes_extent(const Job& job);
int ghost_layers_of(const Job& job);

}  // namespace sluice::plugin
