// In a grid, a cell's neighbours are the bits beside its own.

#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/common/cell_bits.hpp>
#include <sluice/filters/common/faces.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// How many bits on the neighbour at each side is; 0 where there is no such side.
using SideSteps = std::array<Id, 6>;

SideSteps side_steps(const Lattice& lattice, CellType type) {
  const bool goes_around = type == CellType::quad || type == CellType::hexahedron;
  const std::array<Id, 3> axis_steps{1, lattice.row_step() * word_bits,
                                     lattice.slab_step() * word_bits};
  SideSteps steps{};
  auto* step = steps.begin();
  for (const std::vector<int>& corners : sides_of(type)) {
    int all = 7;
    int any = 0;
    for (const int corner : corners) {
      const int along_axes = goes_around ? corner ^ (corner >> 1 & 1) : corner;
      all &= along_axes;
      any |= along_axes;
    }
    for (int axis = 0; axis < lattice.dimension(); ++axis) {
      if ((all >> axis & 1) != 0) *step = axis_steps[axis];
      if ((any >> axis & 1) == 0) *step = -axis_steps[axis];
    }
    ++step;
  }
  return steps;
}

/// Places that wrap around a row or a slab hold no cell, so none needs a test for the boundary.
struct OpenSides {
  SideSteps steps;
  const Word* present;
  const Word* shown;
  Id word_count;

  /// For each side, the word's cells that have no neighbour there.
  SLUICE_FUNCTION std::array<Word, 6> operator()(Id word) const {
    std::array<Word, 6> open{};
    const Word own = shown[word];
    if (own == 0) return open;
    for (int side = 0; side < 6; ++side)
      open[side] = own & ~bits_from(present, word_count, word * word_bits + steps[side]);
    return open;
  }
};

/// A cell is named by its rank in `ranks`, or by its place if that is null.
Sides lattice_sides(const Lattice& lattice, CellType type, const BitField& present,
                    const BitField& shown, const RankedBits* ranks = nullptr) {
  const OpenSides open_sides{side_steps(lattice, type), read(present), read(shown), present.size()};
  const Offsets counts =
      count_and_scan({"count sides", 2048}, shown.size(), [=] SLUICE_WORKLET(Id word) {
        int count = 0;
        for (const Word open : open_sides(word)) count += count_bits(open);
        return count;
      });
  Sides sides{Array<Id>(counts.total), Array<std::int32_t>(counts.total)};
  const Offsets::View first = read(counts);
  const RankedBits::View ranked = ranks != nullptr ? read(*ranks) : RankedBits::View{};
  Id* cells = write(sides.cells);
  std::int32_t* numbers = write(sides.numbers);
  for_each({"list sides", 2048}, shown.size(), [=] SLUICE_WORKLET(Id word) {
    Id next = first[word];
    if (first[word + 1] == next) return;
    const std::array<Word, 6> open = open_sides(word);
    for (const auto entry : SetBits(open[0] | open[1] | open[2] | open[3] | open[4] | open[5], 0)) {
      const Id place = word * word_bits + entry.bit;
      const Id cell = ranked.words ? ranked.rank(place) : place;
      unsigned own = 0;
      for (int side = 0; side < 6; ++side) own |= (open[side] >> entry.bit & 1) << side;
      for (const auto side : SetBits(own, 0)) {
        cells[next] = cell;
        numbers[next++] = side.bit;
      }
    }
  });
  return sides;
}

}  // namespace

Sides boundary_sides(const Dataset& dataset, int dimension, const BitField& present,
                     const BitField& shown) {
  if (const Extent* extent = extent_of(dataset.geometry))
    return lattice_sides(Lattice(*extent), cell_type_of_grid(dataset.geometry), present, shown);

  const Mesh& mesh = std::get<Mesh>(dataset.geometry);
  const std::shared_ptr<const GridPart> part = grid_part_of(mesh.cells);
  if (part == nullptr || part->lattice.dimension() != dimension ||
      rank_bits(shown).count() < mesh.cells.count) {
    return unshared_sides(mesh, dimension, present, shown);
  }
  const RankedBits cells = rank_bits(as_dense(part->cells, part->lattice.word_count()));
  return lattice_sides(part->lattice, mesh.cells.uniform_type, cells.words, cells.words, &cells);
}

}  // namespace sluice::SLUICE_DEVICE
