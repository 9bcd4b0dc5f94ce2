#include <sluice/filters/common/id_reader.hpp>
#include <sluice/filters/common/weld.hpp>
#include <sluice/filters/contour/heights.hpp>
#include <sluice/filters/contour/layouts.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// The diagonal along which the field changes least, which gives the smoothest contour.
SLUICE_FUNCTION int flattest_diagonal(const IdReader& ids, const Heights& heights) {
  constexpr auto diagonals = tetrahedron_diagonals;
  int best = 0;
  double least = HUGE_VAL;
  for (int diagonal = 0; diagonal < 3; ++diagonal) {
    const double change =
        std::abs(heights[ids[diagonals[diagonal][0]]] - heights[ids[diagonals[diagonal][1]]]);
    if (change <= least) best = diagonal;
    least = change <= least ? change : least;
  }
  return best;
}

using LayoutKey = std::array<int, 6>;

struct LayoutOfCell {
  AnyCellsView cells;
  const Id* listed;
  const double* degrees;
  Heights heights;
  bool has_heights;

  SLUICE_FUNCTION LayoutKey operator()(Id item) const {
    const Id cell = listed ? listed[item] : item;
    const CellType type = cells.type(cell);
    LayoutKey key{static_cast<int>(type), static_cast<int>(cells.size(cell))};
    for (int axis = 0; axis < 3 && degrees != nullptr && type >= CellType::lagrange_curve; ++axis) {
      const double degree = degrees[3 * cell + axis];
      key[2 + axis] = degree >= 1 && degree <= key[1] ? static_cast<int>(degree) : 0;
    }
    if (type == CellType::quadratic_tetrahedron && has_heights)
      key[5] = flattest_diagonal(cells.points(cell), heights);
    return key;
  }
};

}  // namespace

AnyArray as_doubles(const AnyArray& values) {
  const Heights halves(values, 0, this_device());
  Array<double> result(values.size());
  double* out = write(result);
  for_each("to double", values.size(), [=] SLUICE_WORKLET(Id i) { out[i] = 2 * halves[i]; });
  return result;
}

Layouts find_layouts(const Dataset& mesh, const Array<Id>& listed, const AnyArray& scalars) {
  const Field* degree_field = find_field(mesh.cell_fields, Role::higher_order_degrees);
  const AnyArray degrees = degree_field != nullptr && degree_field->components == 3
                               ? as_doubles(degree_field->values)
                               : Array<double>();
  const LayoutOfCell layout_of{{std::get<Mesh>(mesh.geometry).cells, this_device()},
                               read(listed),
                               read(degrees.as<double>()),
                               Heights(scalars, 0, this_device()),
                               !scalars.empty()};
  const Welded<Id> welded =
      weld<Id>(listed.empty() ? mesh.cell_count() : listed.size(), layout_of, GroupName::rank);

  Array<LayoutKey> distinct(welded.lowest.count());
  LayoutKey* out = write(distinct);
  for_each_set_bit("list layouts", welded.lowest, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    for (const auto [bit, rank] : bits) out[rank] = layout_of(word * word_bits + bit);
  });
  Layouts layouts{.of_cell = welded.groups};
  for (const LayoutKey& key : distinct.host()) {
    layouts.distinct.push_back(
        {static_cast<CellType>(key[0]), key[1], {key[2], key[3], key[4]}, key[5]});
  }
  return layouts;
}

}  // namespace sluice::SLUICE_DEVICE
