#pragma once

#include <sluice/data/dataset.hpp>

#include <string>
#include <vector>

namespace sluice {

/// Several valid datasets made into one, on the host.
struct Joined {
  /// Its fields have the common type of the parts'. Global fields are the first of each name.
  Dataset dataset;
  /// The fields that some part lacks, or has with other components. Values are never invented,
  /// except that a part without vtkGhostType has no ghosts.
  std::vector<std::string> left_out;
};

/// One mesh with the points and cells of part after part; nothing is welded. Surfaces give a
/// surface, in its order of cells. A single part is returned as it is. Parts that the caller has
/// moved here are freed as they are copied.
Joined append(std::vector<Dataset> parts);

/// One grid from pieces of one kind that cover it, by their extents. Where they overlap, what is
/// not a duplicate wins. Throws Error if they leave a gap.
Joined assemble_grid(const std::vector<Dataset>& pieces);

}  // namespace sluice
