#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/common/cell_bits.hpp>
#include <sluice/filters/common/visibility.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// `bits_at(place)` is asked only of words that have cells, and may set other bits too.
template <class Worklet>
BitField grid_cell_bits(const Kernel& kernel, const Lattice& lattice, const Worklet& bits_at) {
  BitField result(lattice.word_count());
  Word* out = write(result);
  for_each(kernel, result.size(), [=] SLUICE_WORKLET(Id word) {
    const Lattice::Place place = lattice.locate(word);
    const Word cells = lattice.cell_bits(place);
    out[word] = cells == 0 ? 0 : cells & bits_at(place);
  });
  return result;
}

Array<Id> places_of(const SparseBits& bits) {
  Array<Id> places(bits.bits.count());
  const Id* words = read(bits.words);
  Id* out = write(places);
  for_each_set_bit("list places", bits.bits, [=] SLUICE_WORKLET(Id slot, SetBits set) {
    for (const auto [bit, rank] : set) out[rank] = words[slot] * word_bits + bit;
  });
  return places;
}

Array<Id> ids_at(const Dataset& dataset, Association association, const Array<Id>& places) {
  const Extent* extent = extent_of(dataset.geometry);
  if (extent == nullptr) return places;
  const Lattice lattice(*extent);
  Array<Id> ids(places.size());
  const Id* in = read(places);
  Id* out = write(ids);
  for_each("name places", ids.size(), [=] SLUICE_WORKLET(Id i) {
    const Lattice::Place place = lattice.locate(in[i] >> 6);
    out[i] = (in[i] & 63) + (association == Association::point ? lattice.first_point(place)
                                                               : lattice.first_cell(place));
  });
  return ids;
}

}  // namespace

BitField cells_with(Marked wanted, const Dataset& dataset, const BitField& marked_points) {
  const Extent* extent = extent_of(dataset.geometry);
  if (extent == nullptr)
    return cells_with(wanted, std::get<Mesh>(dataset.geometry).cells, marked_points);
  const Lattice lattice(*extent);
  const Word* marked = read(marked_points);
  return grid_cell_bits("test cells", lattice, [=] SLUICE_WORKLET(const Lattice::Place& place) {
    const CornerBits corners = lattice.corners(marked, place);
    if (wanted == Marked::all) return corners.all();
    return wanted == Marked::any ? corners.any() : corners.any() & ~corners.all();
  });
}

MarkedCells marked_cells(const Dataset& dataset, const BitField& marked_points) {
  if (const auto* mesh = std::get_if<Mesh>(&dataset.geometry))
    return marked_cells(mesh->cells, marked_points);
  return {cells_with(Marked::all, dataset, marked_points),
          cells_with(Marked::any, dataset, marked_points)};
}

BitField visible_cells(const Dataset& dataset) {
  const Extent* extent = extent_of(dataset.geometry);
  if (extent == nullptr) {
    const BitField hidden = hidden_cells(dataset);
    return hidden.empty() ? all_bits(dataset.cell_count()).words
                          : invert_bits(hidden, dataset.cell_count());
  }
  const Lattice lattice(*extent);
  const HiddenGridCells hidden_bits(dataset);
  const HiddenGridCells::View hidden = read(hidden_bits);
  return grid_cell_bits("visible cells", lattice, [=] SLUICE_WORKLET(const Lattice::Place& place) {
    return ~hidden.at(lattice, place);
  });
}

BitField duplicate_cells(const Dataset& dataset) {
  BitField by_id =
      flagged(ghost::flags(dataset.cell_fields), ghost::duplicate, RowLayout(dataset.cell_count()));
  const Extent* extent = extent_of(dataset.geometry);
  if (extent == nullptr || by_id.empty()) return by_id;
  const Lattice lattice(*extent);
  const Word* words = read(by_id);
  const Id word_count = by_id.size();
  return grid_cell_bits("duplicates", lattice, [=] SLUICE_WORKLET(const Lattice::Place& place) {
    return bits_from(words, word_count, lattice.first_cell(place));
  });
}

BitField cells_with_values(const Dataset& dataset, const BitField& high, const BitField& low) {
  const RankedBits with_value = rank_bits(combine_bits(high, BitOperation::either, low));
  if (with_value.count() == dataset.point_count()) return visible_cells(dataset);
  return combine_bits(visible_cells(dataset), BitOperation::both,
                      cells_with(Marked::all, dataset, with_value.words));
}

Part extract_part(const Dataset& dataset, const BitField& cells) {
  const Extent* extent = extent_of(dataset.geometry);
  if (extent == nullptr) {
    const RankedBits kept = rank_bits(cells);
    const RankedBits used =
        used_points(std::get<Mesh>(dataset.geometry).cells, dataset.point_count(), kept);
    return {extract_cells(dataset, kept, used), list_set_bits(used)};
  }
  const SparseBits kept = as_sparse(cells);
  const SparseBits used = used_points(Lattice(*extent), kept);
  return {extract_cells(dataset, kept, used, unaligned_cell_type(dataset.geometry)),
          places_of(used)};
}

Array<Id> point_ids_at(const Dataset& dataset, const Array<Id>& places) {
  return ids_at(dataset, Association::point, places);
}

Array<Id> cell_ids_at(const Dataset& dataset, const Array<Id>& places) {
  return ids_at(dataset, Association::cell, places);
}

}  // namespace sluice::SLUICE_DEVICE
