#include <sluice/filters/common/cell_reader.hpp>
#include <sluice/filters/common/edges.hpp>
#include <sluice/filters/common/union_find.hpp>
#include <sluice/filters/common/weld.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

SLUICE_FUNCTION Id side_count(const Cell& cell) {
  switch (cell.type()) {
    case CellType::triangle:
    case CellType::quadratic_triangle:
    case CellType::biquadratic_triangle:
    case CellType::lagrange_triangle:
    case CellType::bezier_triangle:
      return 3;
    case CellType::pixel:
    case CellType::quad:
    case CellType::quadratic_quad:
    case CellType::biquadratic_quad:
    case CellType::quadratic_linear_quad:
    case CellType::lagrange_quad:
    case CellType::bezier_quad:
      return 4;
    case CellType::polygon:
      return cell.size() < 3 ? 0 : cell.size();
    case CellType::quadratic_polygon:
      return cell.size() / 2;
    case CellType::triangle_strip:
      return cell.size() < 3 ? 0 : 3 * (cell.size() - 2);
    default:
      return 0;
  }
}

template <class Index>
struct SideWriter {
  typename Edges<Index>::Side* next;
  Id cell;

  SLUICE_FUNCTION void add(Id from, Id to) {
    *next++ = {static_cast<Index>(from), static_cast<Index>(to), static_cast<Index>(cell)};
  }

  SLUICE_FUNCTION void add_triangle(Id a, Id b, Id c) {
    const bool is_collapsed = a == b || b == c || c == a;
    add(a, is_collapsed ? a : b);
    add(b, is_collapsed ? b : c);
    add(c, is_collapsed ? c : a);
  }

  SLUICE_FUNCTION void add_all(const Cell& points) {
    const Id count = side_count(points);
    if (count == 3) return add_triangle(points[0], points[1], points[2]);
    if (points.type() == CellType::triangle_strip) {
      for (Id n = 0; 3 * n < count; ++n)
        add_triangle(points[n + (n & 1)], points[n + 1 - (n & 1)], points[n + 2]);
      return;
    }
    const Id by_rows = points.type() == CellType::pixel ? 1 : 0;
    const auto corner = [&](Id n) { return points[n ^ (n >> 1 & by_rows)]; };
    for (Id n = 0; n < count; ++n) add(corner(n), corner(n + 1 < count ? n + 1 : 0));
  }
};

template <class Index>
struct EdgeOfSide {
  const typename Edges<Index>::Side* sides;
  const Id* groups;

  SLUICE_FUNCTION std::array<Index, 3> operator()(Id index) const {
    const auto side = sides[index];
    return {std::min(side.from, side.to), std::max(side.from, side.to),
            static_cast<Index>(groups ? groups[side.cell] : 0)};
  }
  const void* address(Id index) const { return sides + index; }
};

}  // namespace

template <class Index>
Edges<Index> find_edges(const Mesh& mesh, const Array<Id>& groups) {
  using Result = Edges<Index>;
  const CellReader cells(mesh, this_device());
  Result edges{count_and_scan("count sides", mesh.cells.count,
                              [=] SLUICE_WORKLET(Id cell) { return side_count(cells[cell]); })};
  const Id count = edges.first_side.total;
  if (count == 0) return edges;

  edges.sides = Array<typename Result::Side>(count);
  const Offsets::View first = read(edges.first_side);
  auto* sides = write(edges.sides);
  for_each("list sides", mesh.cells.count, [=] SLUICE_WORKLET(Id cell) {
    SideWriter<Index>{sides + first[cell], cell}.add_all(cells[cell]);
  });
  edges.lowest = weld<Index>(count, EdgeOfSide<Index>{sides, read(groups)}).groups;

  // Every other side offers itself to the lowest. Of several, all but one then find that they lost.
  edges.second = filled(count, Result::open);
  const Index* lowest = read(edges.lowest);
  Index* second = write(edges.second);
  for_each("pair sides", count, [=] SLUICE_WORKLET(Id side) {
    if (lowest[side] != side) atomic_store(second[lowest[side]], static_cast<Index>(side));
  });
  for_each("find irregular edges", count, [=] SLUICE_WORKLET(Id side) {
    const bool lost = lowest[side] != side && atomic_load(second[lowest[side]]) != side;
    if (lost || sides[side].is_collapsed())
      atomic_store(second[lowest[side]], Index{Result::irregular});
  });
  return edges;
}

/// Each cell is two items: as it is, and turned over. Those that face alike are joined.
template <class Index>
Array<Index> orient_shells(const Edges<Index>& edges) {
  const Id cell_count = edges.first_side.items;
  Array<Index> parents = copy(counting<Index>(2 * cell_count));
  const Forest<Index> forest(parents);
  const auto view = read(edges);
  for_each("join facing cells", edges.sides.size(), [=] SLUICE_WORKLET(Id side) {
    const Index mate = view.mate(side);
    if (mate < 0 || mate > side) return;
    const auto own = view.sides[side];
    const auto other = view.sides[mate];
    const Index disagree = own.from == other.from ? 1 : 0;
    forest.join(2 * other.cell + disagree, 2 * own.cell);
    forest.join(2 * other.cell + 1 - disagree, 2 * own.cell + 1);
  });
  Array<Index> shells(cell_count);
  Index* out = write(shells);
  for_each("name shells", cell_count,
           [=] SLUICE_WORKLET(Id cell) { out[cell] = forest.root_of(2 * cell); });
  return shells;
}

template <class Index>
BitField turned_in(const Array<Index>& shells) {
  const Index* shell = read(shells);
  return pack_bits("turned cells", shells.size(),
                   [=] SLUICE_WORKLET(Id cell) { return (shell[cell] & 1) != 0; });
}

template Edges<std::int32_t> find_edges(const Mesh&, const Array<Id>&);
template Edges<std::int64_t> find_edges(const Mesh&, const Array<Id>&);
template Array<std::int32_t> orient_shells(const Edges<std::int32_t>&);
template Array<std::int64_t> orient_shells(const Edges<std::int64_t>&);
template BitField turned_in(const Array<std::int32_t>&);
template BitField turned_in(const Array<std::int64_t>&);

}  // namespace sluice::SLUICE_DEVICE
