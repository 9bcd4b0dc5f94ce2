#include <sluice/dataflow/declare.hpp>
#include <sluice/dataflow/pieces/rule.hpp>
#include <sluice/filters/surface.hpp>

namespace sluice {
namespace {

using Options = SurfaceOptions;

void describe_pieces(const Options& options, PieceRule& rule) {
  rule.needs_whole_dataset = options.ids;
}

const Registration node =
    Declare<Options>("surface",
                     "Takes the outer faces of a dataset, and its cells of fewer dimensions")
        .parameter("triangles", &Options::triangles,
                   "Cuts quads, polygons and strips into triangles")
        .parameter("ids", &Options::ids,
                   "Adds the input's ids, as vtkOriginalPointIds and vtkOriginalCellIds")
        .carry(&Options::carry)
        .needs_ghost_layers(1)
        .in_pieces(describe_pieces)
        .costs(20)
        .maps(surface);

}  // namespace
}  // namespace sluice
