// Matches the sides of a mesh's cells by a fingerprint: the lowest corner, and a 64-bit hash of all
// corners that does not depend on their order.
//
// Few sides are on the boundary. So each first flips its hash into a word at its lowest corner,
// where those that are shared cancel, and only the sides at the points that are left are compared.

#include <sluice/algorithms/flip_bits.hpp>
#include <sluice/algorithms/hints.hpp>
#include <sluice/filters/common/side_table.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/common/visibility.hpp>
#include <sluice/filters/common/weld.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// A side's hash is the product of those of its corners. They are odd, so no factor loses a bit.
SLUICE_FUNCTION Word corner_hash(Id point) {
  const Word spread = static_cast<Word>(point + 1) * 0x9e3779b97f4a7c15;
  return (spread ^ spread >> 32) | 1;
}

struct Fingerprint {
  Id lowest;
  Word hash;

  SLUICE_FUNCTION static Fingerprint of(Id point) { return {point, corner_hash(point)}; }
  SLUICE_FUNCTION Fingerprint operator*(const Fingerprint& other) const {
    return {lowest < other.lowest ? lowest : other.lowest, hash * other.hash};
  }
};

/// Solvers make wedges of hexahedra by naming a point twice, so a repeat counts once. A side that
/// is left without area, or length, gets the hash 0.
SLUICE_FUNCTION Fingerprint fingerprint_of(const MeshSides::Corners& corners, int dimension) {
  Fingerprint print{corners[0], 1};
  int distinct = 0;
  Id previous = corners[corners.size() - 1];
  for (int corner = 0; corner < corners.size(); ++corner) {
    const Id point = corners[corner];
    if (point == previous) continue;
    print = print * Fingerprint::of(point);
    previous = point;
    ++distinct;
  }
  if (distinct < dimension) print.hash = 0;
  return print;
}

/// Flips the hashes of a tetrahedron's faces. Three of them have its lowest point.
struct TetrahedronFlips {
  const std::int32_t* connectivity;
  const Word* present;

  template <class Flip>
  SLUICE_FUNCTION void operator()(Id cell, Flip& flip) const {
    if (!test_bit(present, cell)) return;
    const std::int32_t* ids = connectivity + 4 * cell;
    const auto [a, b] = std::pair{std::min(ids[0], ids[1]), std::max(ids[0], ids[1])};
    const auto [c, d] = std::pair{std::min(ids[2], ids[3]), std::max(ids[2], ids[3])};
    const Fingerprint lowest = Fingerprint::of(std::min(a, c));
    const Fingerprint other = Fingerprint::of(std::max(a, c));
    const Fingerprint edge = Fingerprint::of(b) * Fingerprint::of(d);
    const Word spoke = lowest.hash * other.hash;
    flip(lowest.lowest, spoke * corner_hash(b) ^ spoke * corner_hash(d) ^ lowest.hash * edge.hash);
    const Fingerprint opposite = other * edge;
    flip(opposite.lowest, opposite.hash);
  }
};

/// The same for voxels and hexahedra. Of two opposite faces, one has the cell's lowest point.
struct BoxFlips {
  const std::int32_t* connectivity;
  const Word* present;
  /// 1 for a hexahedron, whose second and fourth rows run backwards.
  int reversed;

  template <class Flip>
  SLUICE_FUNCTION void operator()(Id cell, Flip& flip) const {
    if (!test_bit(present, cell)) return;
    const std::int32_t* ids = connectivity + 8 * cell;
    std::array<Fingerprint, 4> near;
    std::array<Fingerprint, 4> far;
    std::array<Fingerprint, 4> rows;
    for (int row = 0; row < 4; ++row) {
      near[row] = Fingerprint::of(ids[2 * row + (row & reversed)]);
      far[row] = Fingerprint::of(ids[2 * row + 1 - (row & reversed)]);
      rows[row] = near[row] * far[row];
    }
    Fingerprint at_lowest{0, 0};
    const auto flip_pair = [&](const Fingerprint& a, const Fingerprint& b) {
      const bool is_first = a.lowest < b.lowest;
      at_lowest = {is_first ? a.lowest : b.lowest, at_lowest.hash ^ (is_first ? a.hash : b.hash)};
      flip(is_first ? b.lowest : a.lowest, is_first ? b.hash : a.hash);
    };
    flip_pair(near[0] * near[1] * (near[2] * near[3]), far[0] * far[1] * (far[2] * far[3]));
    flip_pair(rows[0] * rows[2], rows[1] * rows[3]);
    flip_pair(rows[0] * rows[1], rows[2] * rows[3]);
    flip(at_lowest.lowest, at_lowest.hash);
  }
};

struct AnyFlips {
  MeshSides sides;
  const Word* present;
  int dimension;

  template <class Flip>
  SLUICE_FUNCTION void operator()(Id cell, Flip& flip) const {
    if (!test_bit(present, cell)) return;
    sides.for_each_side(cell, [&](int, const MeshSides::Corners& corners) SLUICE_INLINED {
      const Fingerprint print = fingerprint_of(corners, dimension);
      flip(print.lowest, print.hash);
    });
  }
};

/// The points that are the lowest corner of a side that may be unshared.
BitField suspect_points(const Mesh& mesh, int dimension, const BitField& present) {
  const Cells& cells = mesh.cells;
  const bool is_plain = dimension == 3 && cells.index_type() == ValueType::int32;
  const CellType type = is_plain && cells.is_uniform() ? cells.uniform_type : CellType::empty;
  const auto* ids = is_plain ? read(cells.connectivity.as<std::int32_t>()) : nullptr;
  const Kernel kernel{"cancel sides", 2048};
  Array<Word> sum_array = filled<Word>(mesh.points.size() / 3, 0);
  if (type == CellType::tetrahedron) {
    flip_bits(kernel, cells.count, TetrahedronFlips{ids, read(present)}, sum_array);
  } else if (type == CellType::voxel || type == CellType::hexahedron) {
    flip_bits(kernel, cells.count, BoxFlips{ids, read(present), type == CellType::voxel ? 0 : 1},
              sum_array);
  } else {
    flip_bits(kernel, cells.count,
              AnyFlips{{cells, dimension, this_device()}, read(present), dimension}, sum_array);
  }
  const Word* sums = read(sum_array);
  return pack_bits("find suspects", sum_array.size(),
                   [=] SLUICE_WORKLET(Id point) { return sums[point] != 0; });
}

using SideKey = std::array<Word, 2>;

struct SideKeyAt {
  const SideKey* keys;

  SLUICE_FUNCTION SideKey operator()(Id i) const { return keys[i]; }
  const void* address(Id i) const { return keys + i; }
};

/// Some sides, and for each the first among them that is the same side.
struct Matched {
  Sides sides;
  AnyArray firsts;
};

/// Takes the sides whose lowest corner is a suspect, or all if that is null.
struct SideFilter {
  MeshSides sides;
  const Word* present;
  const Word* suspects;
  int dimension;

  /// For the cell `cells[i]`, in a list of `count`.
  template <class Visit>
  SLUICE_FUNCTION void operator()(const Id* cells, Id count, Id i, const Visit& visit) const {
    const Id cell = cells[i];
    prefetch(sides.cells().points(cells[std::min(i + 12, count - 1)]).address());
    if (present != nullptr && !test_bit(present, cell)) return;
    sides.for_each_side(cell, [&](int side, const MeshSides::Corners& corners) SLUICE_INLINED {
      Id lowest = corners[0];
      for (int corner = 1; corner < corners.size(); ++corner)
        lowest = std::min(lowest, corners[corner]);
      if (suspects == nullptr || test_bit(suspects, lowest)) visit(side, corners);
    });
  }
};

Matched match_sides(const SideFilter& filter, const Array<Id>& cell_list) {
  const Id* cells = read(cell_list);
  const Id cell_count = cell_list.size();
  const Offsets counts =
      count_and_scan({"count sides", 1024}, cell_list.size(), [=] SLUICE_WORKLET(Id i) {
        int count = 0;
        filter(cells, cell_count, i,
               [&](int, const MeshSides::Corners&) SLUICE_INLINED { ++count; });
        return count;
      });
  Sides sides{Array<Id>(counts.total), Array<std::int32_t>(counts.total)};
  Array<SideKey> key_array(counts.total);
  const Offsets::View first = read(counts);
  Id* owners = write(sides.cells);
  std::int32_t* numbers = write(sides.numbers);
  SideKey* keys = write(key_array);
  for_each({"name sides", 1024}, cell_list.size(), [=] SLUICE_WORKLET(Id i) {
    Id next = first[i];
    filter(cells, cell_count, i, [&](int side, const MeshSides::Corners& corners) SLUICE_INLINED {
      const Fingerprint print = fingerprint_of(corners, filter.dimension);
      // A side without area gets a key of its own, and a number that says so.
      keys[next] = {static_cast<Word>(print.hash == 0 ? next : print.lowest), print.hash};
      owners[next] = cells[i];
      numbers[next++] = print.hash == 0 ? -1 : side;
    });
  });
  return {sides, with_index_type(index_type_for(counts.total), [&]<class Index>() -> AnyArray {
            return weld<Index>(counts.total, SideKeyAt{keys}).groups;
          })};
}

}  // namespace

Sides unshared_sides(const Mesh& mesh, int dimension, const BitField& present,
                     const BitField& shown) {
  if (mesh.cells.count == 0) return {};
  const BitField suspects = suspect_points(mesh, dimension, present);
  const Matched matched = match_sides(
      {{mesh.cells, dimension, this_device()}, read(present), read(suspects), dimension},
      list_cells_with(Marked::any, mesh.cells, suspects, {}));

  const Id count = matched.firsts.size();
  const IdReader firsts(matched.firsts, this_device());
  Array<std::uint8_t> repeat_array = filled<std::uint8_t>(count, 0);
  std::uint8_t* is_repeated = write(repeat_array);
  for_each("mark shared sides", count, [=] SLUICE_WORKLET(Id i) {
    if (firsts[i] != i) atomic_store(is_repeated[firsts[i]], 1);
  });
  const Id* cells = read(matched.sides.cells);
  const std::int32_t* numbers = read(matched.sides.numbers);
  const Word* shown_bits = read(shown);
  const Selection alone{rank_bits(pack_bits("find lone sides", count, [=] SLUICE_WORKLET(Id i) {
    return is_repeated[firsts[i]] == 0 && numbers[i] >= 0 && test_bit(shown_bits, cells[i]);
  }))};
  return {compact(matched.sides.cells, 1, alone).as<Id>(),
          compact(matched.sides.numbers, 1, alone).as<std::int32_t>()};
}

Array<std::array<Id, 2>> cells_sharing_faces(const Dataset& mesh) {
  const Cells& cells = std::get<Mesh>(mesh.geometry).cells;
  const BitField hidden = hidden_cells(mesh);
  const Word* hidden_bits = read(hidden);
  const Matched matched = match_sides(
      {{cells, 3, this_device()}, nullptr, nullptr, 3},
      list_set_bits(rank_bits(pack_bits("visible", cells.count, [=] SLUICE_WORKLET(Id i) {
        return hidden_bits == nullptr || !test_bit(hidden_bits, i);
      }))));
  const IdReader firsts(matched.firsts, this_device());
  const Id* owners = read(matched.sides.cells);
  const RankedBits repeats = rank_bits(pack_bits(
      "find repeats", matched.firsts.size(), [=] SLUICE_WORKLET(Id i) { return firsts[i] != i; }));
  Array<std::array<Id, 2>> pairs(repeats.count());
  std::array<Id, 2>* out = write(pairs);
  for_each_set_bit("pair cells", repeats, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    for (const auto [bit, rank] : bits)
      out[rank] = {owners[firsts[word * word_bits + bit]], owners[word * word_bits + bit]};
  });
  return pairs;
}

}  // namespace sluice::SLUICE_DEVICE
