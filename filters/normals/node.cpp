#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/normals.hpp>

namespace sluice {
namespace {

using Options = NormalsOptions;

const Registration node =
    Declare<Options>("normals", "Orients a dataset's surface, and gives it the fields Normals")
        .parameter("point_normals", &Options::point_normals, "Adds the point field")
        .parameter("cell_normals", &Options::cell_normals, "Adds the cell field")
        .parameter("consistent_normals", &Options::consistent_normals,
                   "Turns polygons over until neighbours face the same way")
        .parameter("auto_orient_normals", &Options::auto_orient_normals,
                   "Also turns each connected shell to face outward")
        .parameter("flip_normals", &Options::flip_normals, "Turns everything over in the end")
        .parameter("split_vertices", &Options::split_vertices,
                   "Gives each side of a sharp edge points of its own")
        .parameter("feature_angle", &Options::feature_angle,
                   "The degrees beyond which an edge is sharp")
        .at_least(0)
        .at_most(180)
        .carry(&Options::carry)
        .checked_by(check)
        .needs_whole_dataset()
        .costs(100)
        .maps(normals);

}  // namespace
}  // namespace sluice
