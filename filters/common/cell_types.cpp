#include <sluice/algorithms/error.hpp>
#include <sluice/data/cell_shape.hpp>
#include <sluice/filters/common/cell_types.hpp>
#include <sluice/filters/common/subdivision.hpp>

#include <algorithm>
#include <string>

namespace sluice {

std::vector<CellType> members_of(const CellTypeSet& types) {
  std::vector<CellType> members;
  for (std::size_t number = 0; number < types.size(); ++number) {
    if (types[number]) members.push_back(static_cast<CellType>(number));
  }
  return members;
}

bool has_dimension(const CellTypeSet& types, int dimension) {
  return std::ranges::any_of(members_of(types),
                             [&](CellType type) { return info_of(type).dimension == dimension; });
}

void require_subdivision(const CellTypeSet& types, std::string_view filter) {
  for (const CellType type : members_of(types)) {
    if (has_subdivision(type)) continue;
    throw Error(std::string(filter) + " cannot take cells of type " +
                std::to_string(static_cast<int>(type)) + " (" + std::string(info_of(type).name) +
                ")");
  }
}

bool needs_linearizing(const CellTypeSet& types) {
  return std::ranges::any_of(members_of(types), [](CellType type) {
    return type != CellType::empty && type != CellType::polyhedron && shape_of(type) == nullptr;
  });
}

}  // namespace sluice
