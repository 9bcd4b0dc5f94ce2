#include <sluice/filters/common/move_fields.hpp>
#include <sluice/filters/point_to_cell.hpp>

namespace sluice {

Dataset point_to_cell(const Dataset& input, const PointToCellOptions& options,
                      const Device& device) {
  return move_to_cells_on(device, keep_fields(input, options.carry), options.pass_point_data);
}

}  // namespace sluice
