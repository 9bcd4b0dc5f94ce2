#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/filters/common/cell_bases.hpp>
#include <sluice/filters/common/cell_reader.hpp>
#include <sluice/filters/common/real_values.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// The first cell from `begin` on whose layout is not among the bases, or else `end`.
Id first_unknown(const CellReader& cells, const CellBases::View& bases, Id begin, Id end) {
  constexpr Id run = is_gpu ? 1 : 1024;
  Array<Id> first = filled(1, end);
  Id* found = write(first);
  for_each({"find layouts", 16}, divide_rounding_up(end - begin, run), [=] SLUICE_WORKLET(Id item) {
    const Id from = begin + item * run;
    if (atomic_load(*found) < from) return;
    for (Id id = from, to = std::min(from + run, end); id < to; ++id) {
      const Cell cell = cells[id];
      if (bases.find(cell.type(), cell.size(), id) != nullptr) continue;
      atomic_min(*found, id);
      return;
    }
  });
  return first.value_at(0);
}

CellLayout layout_at(const CellReader& cells, const CellBases::View& bases, Id id) {
  Array<CellLayout> layout(1);
  CellLayout* out = write(layout);
  for_each("layout", 1, [=] SLUICE_WORKLET(Id) {
    *out = bases.layout_of(cells[id].type(), cells[id].size(), id);
  });
  return layout.value_at(0);
}

}  // namespace

CellBases bases_of(const Dataset& dataset) {
  const Field* degrees = find_field(dataset.cell_fields, Role::higher_order_degrees);
  const bool has_degrees = degrees != nullptr && degrees->components == 3;
  CellBases bases =
      has_degrees ? CellBases(as_reals(degrees->values, ValueType::float64)) : CellBases();
  const auto* mesh = std::get_if<Mesh>(&dataset.geometry);
  const bool is_uniform = (mesh == nullptr || mesh->cells.is_uniform()) && !has_degrees;
  const CellReader cells(dataset.geometry, this_device());
  const Id count = dataset.cell_count();
  for (Id id = 0; id < count; id = first_unknown(cells, read(bases), id + 1, count)) {
    bases.add(layout_at(cells, read(bases), id));
    if (is_uniform) break;
  }
  return bases;
}

}  // namespace sluice::SLUICE_DEVICE
