#include <sluice/filters/contour/mesh_cases.hpp>

#include <mutex>
#include <unordered_map>

namespace sluice {
namespace {

MeshCases make_cases(const CellTypeSet& types) {
  std::vector<MeshCases::Shape> shapes(types.size());
  std::vector<int> first_edge{0};
  std::vector<CrossedEdge> edges;
  for (std::size_t number = 0; number < types.size(); ++number) {
    if (!types[number]) continue;
    const auto type = static_cast<CellType>(number);
    shapes[number] = {info_of(type).dimension, static_cast<int>(first_edge.size()) - 1};
    const CellShape* shape = shape_of(type);
    if (shape == nullptr) continue;
    for (unsigned high = 0; high < 1U << shape->corners.size(); ++high) {
      std::ranges::copy(contour_case(*shape, high), std::back_inserter(edges));
      first_edge.push_back(static_cast<int>(edges.size()));
    }
  }
  return {Array<MeshCases::Shape>::copy_of(shapes), Array<int>::copy_of(first_edge),
          Array<CrossedEdge>::copy_of(edges)};
}

}  // namespace

const MeshCases& mesh_cases(const CellTypeSet& types) {
  static std::mutex mutex;
  // Never destroyed: by then its copies' devices may be shut down.
  static auto* const made = new std::unordered_map<CellTypeSet, MeshCases>;
  const std::scoped_lock lock(mutex);
  const auto found = made->find(types);
  return found != made->end() ? found->second
                              : made->emplace(types, make_cases(types)).first->second;
}

}  // namespace sluice
