#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/merge_points.hpp>

namespace sluice {
namespace {

using Options = MergePointsOptions;

const Registration node =
    Declare<Options>("merge-points", "Joins points that coincide, or lie within a distance")
        .parameter("tolerance", &Options::tolerance, "The distance within which points are joined")
        .at_least(0)
        .parameter("relative", &Options::relative,
                   "Takes the tolerance as a fraction of the bounding box's diagonal")
        .parameter("average", &Options::average,
                   "Gives a joined point the mean position and data of its group")
        .parameter("map", &Options::map,
                   "Adds the global field merge_map: each old point's new id, or -1")
        .carry(&Options::carry)
        .checked_by(check)
        .needs_whole_dataset()
        .costs(25)
        .maps(merge_points);

}  // namespace
}  // namespace sluice
