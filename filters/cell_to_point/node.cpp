#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/cell_to_point.hpp>

namespace sluice {
namespace {

using Options = CellToPointOptions;

const Registration node =
    Declare<Options>("cell-to-point", "Gives each point the mean of its cells' fields")
        .parameter("pass_cell_data", &Options::pass_cell_data, "Keeps the cell fields too")
        .carry(&Options::carry)
        .needs_ghost_layers(1)
        .costs(3)
        .keeps_cells()
        .maps(cell_to_point);

}  // namespace
}  // namespace sluice
