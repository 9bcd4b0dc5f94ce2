#pragma once

#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/dataset.hpp>
#include <sluice/filters/common/subdivision.hpp>

namespace sluice {

/// A mesh has few layouts. The host divides each once, and the cells look theirs up.
struct Layouts {
  std::vector<CellLayout> distinct;
  Array<Id> of_cell;
};

namespace SLUICE_DEVICE {

/// Of the `listed` cells, or of all if that is empty. `scalars` choose the diagonals of quadratic
/// tetrahedra, unless they are empty.
Layouts find_layouts(const Dataset& mesh, const Array<Id>& listed, const AnyArray& scalars = {});

AnyArray as_doubles(const AnyArray& values);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
