#include <sluice/data/dataset.hpp>

namespace sluice {

Id Dataset::point_count() const {
  const Extent* extent = extent_of(geometry);
  return extent != nullptr ? extent->point_count() : std::get<Mesh>(geometry).points.size() / 3;
}

Id Dataset::cell_count() const {
  const Extent* extent = extent_of(geometry);
  return extent != nullptr ? extent->cell_count() : std::get<Mesh>(geometry).cells.count;
}

}  // namespace sluice
