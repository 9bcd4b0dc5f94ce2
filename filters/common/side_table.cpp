#include <sluice/data/cell_shape.hpp>
#include <sluice/filters/common/orientation.hpp>
#include <sluice/filters/common/side_table.hpp>

#include <algorithm>

namespace sluice {
namespace {

SideTable make_table(int dimension) {
  std::vector<int> first_side{0};
  std::vector<SideTable::Side> sides;
  for (int number = 0; number <= UINT8_MAX; ++number) {
    const CellTypeInfo* info = find_cell_type(number);
    if (info != nullptr && info->dimension == dimension) {
      for (const std::vector<int>& corners : sides_of(info->type)) {
        sides.push_back({static_cast<std::uint8_t>(corners.size())});
        std::ranges::transform(corners, sides.back().corners.begin(),
                               [](int corner) { return static_cast<std::uint8_t>(corner); });
      }
    }
    first_side.push_back(static_cast<int>(sides.size()));
  }
  return {Array<int>::copy_of(first_side), Array<SideTable::Side>::copy_of(sides)};
}

}  // namespace

std::vector<std::vector<int>> sides_of(CellType type) {
  const CellShape* shape = shape_of(linear_solid_of(type));
  if (shape == nullptr) return {};
  if (shape->faces.size() != 1) return shape->faces;
  const std::vector<int>& ring = shape->faces.front();
  std::vector<std::vector<int>> edges;
  edges.reserve(ring.size());
  for (std::size_t i = 0; i < ring.size(); ++i)
    edges.push_back({ring[(i + 1) % ring.size()], ring[i]});
  return edges;
}

const SideTable& side_table(int dimension) {
  // Never destroyed: by then its copies' devices may be shut down.
  static const auto* const tables = new std::array{make_table(2), make_table(3)};
  return tables->at(dimension - 2);
}

}  // namespace sluice
