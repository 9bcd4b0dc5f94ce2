#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/queries.hpp>
#include <sluice/filters/common/hidden_cell_bits.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/common/visibility.hpp>

#include <cstring>

namespace sluice::SLUICE_DEVICE {
namespace {

/// A bit for each of eight bytes that is not 0.
SLUICE_FUNCTION Word nonzero_bytes(Word bytes) {
  constexpr Word low_seven = 0x7f7f7f7f7f7f7f7f;
  const Word tops = (((bytes & low_seven) + low_seven) | bytes) & ~low_seven;
  // The multiplication moves the top bit of byte n to bit 56 + n.
  return tops * 0x0002040810204081 >> 56;
}

BitField flagged_cells(const Dataset& dataset) {
  return flagged(ghost::flags(dataset.cell_fields), ghost::hidden_cell | ghost::refined_cell,
                 RowLayout(dataset.cell_count()));
}

bool has_flag(const Fields& fields, std::uint8_t bits) {
  const Array<std::uint8_t> flags = ghost::flags(fields);
  return !flags.empty() &&
         any_of(flags, [=] SLUICE_WORKLET(std::uint8_t flag) { return (flag & bits) != 0; });
}

}  // namespace

BitField flagged(const Array<std::uint8_t>& flags, std::uint8_t bits, const RowLayout& layout) {
  if (flags.empty()) return {};
  BitField result(layout.word_count());
  const std::uint8_t* in = read(flags);
  Word* out = write(result);
  const Word bits_in_each_byte = Word{bits} * 0x0101010101010101;
  for_each({"ghost flags", 1024}, result.size(), [=] SLUICE_WORKLET(Id index) {
    const auto [first, size] = layout.run(index);
    Word word = 0;
    int bit = 0;
    for (; bit + 8 <= size; bit += 8) {
      Word bytes = 0;
      std::memcpy(&bytes, in + first + bit, sizeof bytes);
      word |= nonzero_bytes(bytes & bits_in_each_byte) << bit;
    }
    for (; bit < size; ++bit) word |= Word{(in[first + bit] & bits) != 0} << bit;
    out[index] = word;
  });
  return result;
}

BitField hidden_cells(const Dataset& mesh) {
  const BitField points =
      flagged(ghost::flags(mesh.point_fields), ghost::hidden_point, RowLayout(mesh.point_count()));
  if (points.empty()) return flagged_cells(mesh);
  return combine_bits(cells_with(Marked::any, std::get<Mesh>(mesh.geometry).cells, points),
                      BitOperation::either, flagged_cells(mesh));
}

HiddenGridCells::HiddenGridCells(const Dataset& grid)
    : cells_(flagged_cells(grid)),
      points_(flagged(ghost::flags(grid.point_fields), ghost::hidden_point,
                      Lattice(*extent_of(grid.geometry)).rows())) {}

BitField hidden_cell_bits(const Dataset& dataset) {
  if (!has_flag(dataset.point_fields, ghost::hidden_point)) {
    const bool has_any = has_flag(dataset.cell_fields, ghost::hidden_cell | ghost::refined_cell);
    return has_any ? flagged_cells(dataset) : BitField();
  }
  const Extent* extent = extent_of(dataset.geometry);
  if (extent == nullptr) return hidden_cells(dataset);
  const Lattice lattice(*extent);
  const Divider by_i(lattice.of_cells().size()[0]);
  const Divider by_j(lattice.of_cells().size()[1]);
  const HiddenGridCells hidden(dataset);
  const HiddenGridCells::View view = read(hidden);
  return pack_bits("hidden cells", dataset.cell_count(), [=] SLUICE_WORKLET(Id cell) {
    const auto [row, i] = by_i(cell);
    const auto [k, j] = by_j(row);
    const Word word = view.at(lattice, {lattice.word_at(i, j, k), i / word_bits * word_bits, j, k});
    return (word >> i % word_bits & 1) != 0;
  });
}

}  // namespace sluice::SLUICE_DEVICE
