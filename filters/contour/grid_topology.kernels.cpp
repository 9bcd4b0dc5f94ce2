// The topology of a grid's contour, from bits alone. An edge is crossed where the bits at its ends
// differ, so one exclusive-or finds 64 of them. A crossing's id is its rank among the crossings,
// and the surface comes out indexed with no sort and no hash.

#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/common/grid.hpp>
#include <sluice/filters/contour/grid_topology.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Set in a cell's state if the cell is inside out.
constexpr unsigned mirrored_flag = 0x8000;

/// The words in whose four rows, and the first points after them, something is crossed or tied.
RankedBits find_active_words(const Lattice& lattice, const Level& level) {
  const Word* high = read(level.high);
  const Word* low = read(level.low);
  const auto is_active = [=] SLUICE_WORKLET(Id word) {
    const Lattice::Place place = lattice.locate(word);
    const std::array<Id, 4> rows = lattice.row_words(place);
    const auto crossed_or_tied = [&](Id step) {
      const Word own = high[word + step];
      return (own ^ high[rows[1] + step]) | (own ^ high[rows[2] + step]) |
             (own ^ high[rows[3] + step]) | (own & low[word + step]);
    };
    const Id next = lattice.next_word_step(place);
    const Word along_row = high[word] ^ (high[word] >> 1 | high[word + next] << (word_bits - 1));
    return (crossed_or_tied(0) | (crossed_or_tied(next) & 1) |
            (along_row & lattice.edge_bits(place))) != 0;
  };
  return rank_bits(
      pack_bits("find active words", lattice.word_count(), is_active, level.candidates));
}

struct Crossings {
  SparseBits cells;
  /// As GridSites::used.
  BitField sites;
  /// Whether a crossed cell was hidden or not finite. Then an edge can be crossed and yet be part
  /// of no triangle, so `sites` begins empty and the remaining cells mark what they use.
  bool has_holes = false;
};

Crossings find_crossings(const Lattice& lattice, const HiddenGridCells& hidden_cells,
                         const Level& level) {
  Crossings found;
  found.cells.stored = find_active_words(lattice, level);
  found.cells.words = list_set_bits(found.cells.stored);
  const Id slots = found.cells.words.size();
  found.sites = BitField(site_kinds * slots);
  Array<std::uint8_t> has_holes = filled<std::uint8_t>(1, 0);

  const Id* words = read(found.cells.words);
  const Word* high_bits = read(level.high);
  const Word* low_bits = read(level.low);
  const HiddenGridCells::View hidden = read(hidden_cells);
  Word* sites = write(found.sites);
  std::uint8_t* hole_seen = write(has_holes);
  found.cells.bits = make_ranked_bits({"find crossings", 1024}, slots, [=] SLUICE_WORKLET(Id slot) {
    const Lattice::Place place = lattice.locate(words[slot]);
    const CornerBits high = lattice.corners(high_bits, place);
    const CornerBits low = lattice.corners(low_bits, place);

    // An edge has a point of its own if it leads from strictly above to strictly below.
    const auto crossed = [&](Word other_high, Word other_low) {
      return (high.near[0] ^ other_high) & (low.near[0] ^ other_low);
    };
    Word* own_sites = sites + site_kinds * slot;
    own_sites[0] = crossed(high.far[0], low.far[0]) & lattice.edge_bits(place);
    own_sites[1] = crossed(high.near[1], low.near[1]);
    own_sites[2] = crossed(high.near[2], low.near[2]);
    own_sites[at_sample] = 0;

    const Word cells = high.any() & ~high.all() & lattice.cell_bits(place);
    const Word sound = (high | low).all() & ~hidden.at(lattice, place);
    if ((cells & ~sound) != 0 && atomic_load(*hole_seen) == 0) atomic_store(*hole_seen, 1);
    return cells & sound;
  });
  found.has_holes = has_holes.value_at(0) != 0;
  if (found.has_holes) found.sites = filled<Word>(found.sites.size(), 0);
  return found;
}

/// Finds the bit of a site, for the cells of one word.
class SiteFinder {
 public:
  SLUICE_FUNCTION SiteFinder(const Lattice& lattice, const RankedBits::View& stored, Id word,
                             Id slot) {
    first_bit_[0] = slot * slot_bits;
    first_bit_[1] = stored.rank(word + lattice.row_step()) * slot_bits;
    first_bit_[2] = stored.rank(word + lattice.slab_step()) * slot_bits;
    first_bit_[3] = stored.rank(word + lattice.row_step() + lattice.slab_step()) * slot_bits;
  }

  SLUICE_FUNCTION Id operator()(int cell_bit, Site site) const {
    // The last cell's far corners belong to the next word, which then has the next slot.
    const int bit = cell_bit + site.step();
    return first_bit_[site.row()] + site.kind() * word_bits + (bit < word_bits ? bit : slot_bits);
  }

 private:
  static constexpr Id slot_bits = site_kinds * word_bits;
  std::array<Id, 4> first_bit_;
};

/// By the sign of the Jacobian at the cell's centre.
SLUICE_FUNCTION bool is_mirrored(const Lattice& lattice, const GridPoints::View& points,
                                 const Lattice::Place& place, int bit) {
  std::array<Vector, 3> axes;
  for (int corner = 0; corner < 8; ++corner) {
    const Vector position = points.position(
        lattice,
        {place.i + bit + (corner & 1), place.j + (corner >> 1 & 1), place.k + (corner >> 2)});
    for (int axis = 0; axis < 3; ++axis) {
      axes[axis] = (corner >> axis & 1) != 0 ? axes[axis] + position : axes[axis] - position;
    }
  }
  return dot(axes[0], cross(axes[1], axes[2])) < 0;
}

/// Gives each crossed cell its state, and marks the sites that only a cell knows to be used.
Array<std::uint16_t> find_states(const Lattice& lattice, const GridPoints& grid_points,
                                 const Level& level, Crossings& found) {
  Array<std::uint16_t> states(found.cells.bits.count());
  const int dimension = lattice.dimension();
  const GridCases::View table = read(grid_cases(dimension));
  const bool tests_each_cell = dimension == 3 && !grid_points.is_mirrored();
  const unsigned common_flag =
      dimension == 3 && grid_points.is_mirrored().value_or(false) ? mirrored_flag : 0;
  const GridPoints::View points = tests_each_cell ? read(grid_points) : GridPoints::View{};
  const bool has_holes = found.has_holes;
  const Id* words = read(found.cells.words);
  const RankedBits::View stored = read(found.cells.stored);
  const Word* high_bits = read(level.high);
  const Word* low_bits = read(level.low);
  Word* sites = write(found.sites);
  std::uint16_t* out = write(states);

  for_each_set_bit("find cell states", found.cells.bits, [=] SLUICE_WORKLET(Id slot, SetBits bits) {
    const Lattice::Place place = lattice.locate(words[slot]);
    const CornerBits high = lattice.corners(high_bits, place);
    const CornerBits tied = high & lattice.corners(low_bits, place);
    if (tied.any() == 0 && !has_holes && !tests_each_cell) {
      for (const auto [bit, rank] : bits)
        out[rank] = static_cast<std::uint16_t>(high.of_cell(bit) | common_flag);
      return;
    }
    const SiteFinder site_bit(lattice, stored, place.word, slot);
    for (const auto [bit, rank] : bits) {
      const unsigned ties = tied.of_cell(bit);
      const unsigned state = table.state(high.of_cell(bit), ties);
      const bool is_inside_out = tests_each_cell && is_mirrored(lattice, points, place, bit);
      out[rank] = static_cast<std::uint16_t>(state | (is_inside_out ? mirrored_flag : common_flag));
      if (ties == 0 && !has_holes) continue;
      const GridCase& primitives = table.cases[state];
      for (int corner = 0; corner < primitives.count * dimension; ++corner) {
        const Site site = primitives.sites[corner];
        if (site.kind() != at_sample && !has_holes) continue;
        const Id index = site_bit(bit, site);
        const Word mark = Word{1} << (index & 63);
        if ((atomic_load(sites[index >> 6]) & mark) == 0) atomic_or(sites[index >> 6], mark);
      }
    }
  });
  return states;
}

Offsets count_primitives(const GridCases& cases, const Array<std::uint16_t>& cell_states) {
  const GridCase* table = read(cases.cases);
  const std::uint16_t* states = read(cell_states);
  return count_and_scan(
      {"count triangles", 4 * Kernel::default_grain}, cell_states.size(),
      [=] SLUICE_WORKLET(Id cell) { return table[states[cell] & ~mirrored_flag].count; });
}

template <class Index, int Corners>
AnyArray write_primitives(const Lattice& lattice, const SparseBits& cells,
                          const Array<std::uint16_t>& cell_states, const Offsets& offsets,
                          const RankedBits& used_sites) {
  Array<Index> connectivity(Corners * offsets.total);
  const GridCase* table = read(grid_cases(Corners).cases);
  const Id* words = read(cells.words);
  const RankedBits::View stored = read(cells.stored);
  const RankedBits::View sites = read(used_sites);
  const std::uint16_t* states = read(cell_states);
  const Offsets::View first = read(offsets);
  Index* out = write(connectivity);

  for_each_set_bit(
      {"write triangles", 1024}, cells.bits, [=] SLUICE_WORKLET(Id slot, SetBits bits) {
        const SiteFinder site_bit(lattice, stored, words[slot], slot);
        Index* next = out + Corners * first[(*bits).rank];
        for (const auto [bit, rank] : bits) {
          const GridCase& primitives = table[states[rank] & ~mirrored_flag];
          const int swap = states[rank] / mirrored_flag;
          for (int primitive = 0; primitive < primitives.count; ++primitive, next += Corners) {
            for (int corner = 0; corner < Corners; ++corner) {
              const Site site = primitives.sites[Corners * primitive + corner];
              next[corner < 2 ? corner ^ swap : corner] =
                  static_cast<Index>(sites.rank(site_bit(bit, site)));
            }
          }
        }
      });
  return connectivity;
}

Array<Id> source_cells(const Lattice& lattice, const SparseBits& cells, const Offsets& offsets) {
  Array<Id> sources(offsets.total);
  const Id* words = read(cells.words);
  const Offsets::View first = read(offsets);
  Id* out = write(sources);
  for_each_set_bit("source cells", cells.bits, [=] SLUICE_WORKLET(Id slot, SetBits bits) {
    const Id first_cell = lattice.first_cell(lattice.locate(words[slot]));
    for (const auto [bit, rank] : bits) {
      const Id end = first[rank + 1];
      for (Id primitive = first[rank]; primitive < end; ++primitive)
        out[primitive] = first_cell + bit;
    }
  });
  return sources;
}

}  // namespace

GridSites connect_grid_contour(const Lattice& lattice, const GridPoints& points,
                               const HiddenGridCells& hidden, const Level& level,
                               bool with_source_cells, LevelSet::Primitives& primitives) {
  Crossings found = find_crossings(lattice, hidden, level);
  const Array<std::uint16_t> states = find_states(lattice, points, level, found);
  const RankedBits sites = rank_bits(found.sites);
  const Offsets offsets = count_primitives(grid_cases(lattice.dimension()), states);

  primitives.connectivity = with_index_type(index_type_for(sites.count()), [&]<class Index>() {
    switch (lattice.dimension()) {
      case 1:
        return write_primitives<Index, 1>(lattice, found.cells, states, offsets, sites);
      case 2:
        return write_primitives<Index, 2>(lattice, found.cells, states, offsets, sites);
      default:
        return write_primitives<Index, 3>(lattice, found.cells, states, offsets, sites);
    }
  });
  if (with_source_cells) primitives.source_cells = source_cells(lattice, found.cells, offsets);
  return {found.cells.words, sites};
}

}  // namespace sluice::SLUICE_DEVICE
