#include <sluice/filters/cell_to_point.hpp>
#include <sluice/filters/common/move_fields.hpp>

namespace sluice {

Dataset cell_to_point(const Dataset& input, const CellToPointOptions& options,
                      const Device& device) {
  return move_to_points_on(device, keep_fields(input, options.carry), options.pass_cell_data);
}

}  // namespace sluice
