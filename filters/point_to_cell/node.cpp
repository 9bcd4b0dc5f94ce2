#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/point_to_cell.hpp>

namespace sluice {
namespace {

using Options = PointToCellOptions;

const Registration node =
    Declare<Options>("point-to-cell", "Gives each cell the mean of its points' fields")
        .parameter("pass_point_data", &Options::pass_point_data, "Keeps the point fields too")
        .carry(&Options::carry)
        .costs(3)
        .keeps_cells()
        .maps(point_to_cell);

}  // namespace
}  // namespace sluice
