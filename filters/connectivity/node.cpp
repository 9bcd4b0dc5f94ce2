#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/connectivity.hpp>
#include <sluice/filters/connectivity/across_pieces.hpp>

namespace sluice {
namespace {

using Options = ConnectivityOptions;

Data label(std::span<const Input> inputs, const Options& options, const Device& device) {
  return connectivity(std::get<Block>(*inputs.front().data), options, device);
}

std::string explain_empty(Datasets, const Options& options, const Device&) {
  if (options.min_cells < 2) return "there are no visible cells";
  return "no region has " + std::to_string(options.min_cells) + " cells";
}

const Registration node =
    Declare<Options>("connectivity",
                     "Numbers the connected regions by falling size, in the cell field region")
        .choice("keep", &Options::keep, {"all", "largest"}, "The regions that reach the output")
        .parameter("min_cells", &Options::min_cells, "Drops the regions that have fewer cells")
        .at_least(0)
        .choice("join", &Options::join, {"point", "face"},
                "What neighbours share; the face of a 2D cell is an edge")
        .carry(&Options::carry)
        .explains_empty(explain_empty)
        .in_pieces(connect_across_pieces)
        .costs(30)
        .computes({Port{}}, PortType::mesh, label);

}  // namespace
}  // namespace sluice
