#include <sluice/data/geometry.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace sluice {

Id Extent::cell_count() const {
  if (point_count() == 0) return 0;
  Id count = 1;
  for (const Id points : size) count *= std::max<Id>(points - 1, 1);
  return count;
}

int Extent::dimension() const {
  return static_cast<int>(std::ranges::count_if(size, [](Id points) { return points > 1; }));
}

std::array<double, 3> Image::position(const std::array<double, 3>& steps) const {
  std::array<double, 3> result = origin;
  for (int row = 0; row < 3; ++row) {
    for (int axis = 0; axis < 3; ++axis) {
      const double index = static_cast<double>(extent.first[axis]) + steps[axis];
      result[row] += direction[3 * row + axis] * spacing[axis] * index;
    }
  }
  return result;
}

ValueType Image::point_type() const {
  if (whole) return Image{*whole, origin, spacing, direction}.point_type();
  double farthest = 0;
  for (int corner = 0; corner < 8; ++corner) {
    std::array<double, 3> steps{};
    for (int axis = 0; axis < 3; ++axis) {
      if ((corner >> axis & 1) != 0) steps[axis] = static_cast<double>(extent.size[axis] - 1);
    }
    for (const double coordinate : position(steps)) {
      farthest = std::max(farthest, std::abs(coordinate));
    }
  }
  if (farthest > std::numeric_limits<float>::max()) return ValueType::float64;

  const auto rounded = static_cast<float>(farthest);
  const double resolution = std::nextafter(rounded, HUGE_VALF) - rounded;
  for (int axis = 0; axis < 3; ++axis) {
    if (extent.size[axis] > 1 && resolution > std::abs(spacing[axis]) / 1000) {
      return ValueType::float64;
    }
  }
  return ValueType::float32;
}

const Extent* extent_of(const Geometry& geometry) {
  if (const auto* image = std::get_if<Image>(&geometry)) return &image->extent;
  if (const auto* grid = std::get_if<RectilinearGrid>(&geometry)) return &grid->extent;
  if (const auto* grid = std::get_if<CurvilinearGrid>(&geometry)) return &grid->extent;
  return nullptr;
}

ValueType point_type_of(const Geometry& geometry) {
  if (const auto* image = std::get_if<Image>(&geometry)) return image->point_type();
  if (const auto* grid = std::get_if<RectilinearGrid>(&geometry)) {
    return grid->coordinates[0].type();
  }
  if (const auto* grid = std::get_if<CurvilinearGrid>(&geometry)) return grid->points.type();
  return std::get<Mesh>(geometry).points.type();
}

CellType cell_type_of_grid(const Geometry& grid) {
  const bool is_curved = std::holds_alternative<CurvilinearGrid>(grid);
  switch (extent_of(grid)->dimension()) {
    case 0:
      return CellType::vertex;
    case 1:
      return CellType::line;
    case 2:
      return is_curved ? CellType::quad : CellType::pixel;
    default:
      return is_curved ? CellType::hexahedron : CellType::voxel;
  }
}

}  // namespace sluice
