#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/finite_extremes.hpp>
#include <sluice/filters/common/field_range_kernels.hpp>
#include <sluice/filters/common/scalars.hpp>
#include <sluice/filters/common/visibility.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// A grid's hidden cells by id, without the lattice's gaps. Empty if no point has flags.
BitField hidden_grid_cells(const Dataset& grid) {
  if (ghost::flags(grid.point_fields).empty()) return {};
  const Lattice lattice(*extent_of(grid.geometry));
  const HiddenGridCells hidden(grid);
  const HiddenGridCells::View view = read(hidden);
  BitField bits = filled<Word>(words_for(grid.cell_count()), 0);
  Word* words = write(bits);
  for_each({"hidden cells", 1024}, lattice.word_count(), [=] SLUICE_WORKLET(Id index) {
    const Lattice::Place place = lattice.locate(index);
    const Word cells = lattice.dimension() > 0 ? lattice.cell_bits(place) : 1;
    const Word word = cells != 0 ? view.at(lattice, place) & cells : 0;
    if (word == 0) return;
    const Id first = lattice.first_cell(place);
    const Id shift = first & 63;
    atomic_or(words[first >> 6], word << shift);
    if (const Word rest = word >> 1 >> (63 - shift)) atomic_or(words[(first >> 6) + 1], rest);
  });
  return bits;
}

BitField uncounted(const Dataset& dataset, Association association, Id count) {
  const Array<std::uint8_t> flags = ghost::flags(dataset.fields(association));
  if (association == Association::point) {
    return flagged(flags, ghost::duplicate | ghost::hidden_point, RowLayout(count));
  }
  const bool is_grid = extent_of(dataset.geometry) != nullptr;
  return combine_bits(
      flagged(flags, ghost::duplicate | ghost::hidden_cell | ghost::refined_cell, RowLayout(count)),
      BitOperation::either, is_grid ? hidden_grid_cells(dataset) : hidden_cells(dataset));
}

CountedValues counted_values(const Dataset& dataset, const ChosenField& chosen) {
  const AnyArray values = scalars_of(chosen.field, chosen.component);
  if (values.empty()) return {values};
  const BitField left_out = uncounted(dataset, chosen.association, values.size());
  return {values, left_out.empty() ? left_out : invert_bits(left_out, values.size())};
}

std::optional<ValueRange> finite_range(const CountedValues& input) {
  return with_value_type(input.values.type(), [&]<class T>() -> std::optional<ValueRange> {
    const Extremes<T> extremes = finite_extremes(input.values.as<T>(), input.counted);
    if (extremes.empty()) return std::nullopt;
    // Adding 0 turns -0 into 0, whichever of them a device met first.
    return ValueRange{static_cast<Number>(extremes.min + 0), static_cast<Number>(extremes.max + 0)};
  });
}

SLUICE_IMPLEMENT(counted_values_on, counted_values);
SLUICE_IMPLEMENT(finite_range_on, finite_range);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
