#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/common/grid.hpp>
#include <sluice/filters/common/grid_points.hpp>
#include <sluice/filters/common/subset.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// The word in each slot: those listed, or all of the lattice's if none is.
struct SlotWords {
  const Id* listed;

  SLUICE_FUNCTION Id operator[](Id slot) const { return listed ? listed[slot] : slot; }
};

Selection select(const Lattice& lattice, Association association, const Array<Id>& words,
                 const RankedBits& bits) {
  Selection selection{bits, Array<Id>(bits.words.size())};
  const SlotWords word_of{read(words)};
  Id* first_ids = write(selection.first_ids);
  for_each("first ids", bits.words.size(), [=] SLUICE_WORKLET(Id slot) {
    const Lattice::Place place = lattice.locate(word_of[slot]);
    first_ids[slot] =
        association == Association::point ? lattice.first_point(place) : lattice.first_cell(place);
  });
  return selection;
}

AnyArray positions_of(const Geometry& grid, const Array<Id>& words, const Selection& points) {
  if (const auto* curvilinear = std::get_if<CurvilinearGrid>(&grid)) {
    return compact(curvilinear->points, 3, points);
  }
  const Lattice lattice(*extent_of(grid));
  const GridPoints geometry(grid);
  const GridPoints::View in = read(geometry);
  const SlotWords word_of{read(words)};
  AnyArray positions(point_type_of(grid), 3 * points.count());
  const PointWriter out(positions, this_device());
  for_each_set_bit("grid points", points.bits, [=] SLUICE_WORKLET(Id slot, SetBits bits) {
    const auto run = in.run(lattice, lattice.locate(word_of[slot]));
    for (const auto [bit, rank] : bits) out.set(rank, in.position(run, bit));
  });
  return positions;
}

/// Aligned, so that a cell is written in one or two stores.
template <class Index, int Rows>
struct alignas(2 * Rows * sizeof(Index) < 16 ? 8 : 16) CellPoints {
  std::array<Index, 2 * Rows> ids;
};

template <class Index, int Rows>
void connect(const Lattice& lattice, CellType type, Id mirrored, const SparseBits& cells,
             const SparseBits& points, const AnyArray& connectivity) {
  CellPoints<Index, Rows>* out = write(Array<CellPoints<Index, Rows>>(connectivity.buffer()));
  const Id* words = read(cells.words);
  const RankedBits::View stored = read(points.stored);
  const RankedBits::View used = read(points.bits);
  const Id row_step = lattice.row_step();
  const Id slab_step = lattice.slab_step();
  // Quads and hexahedra go around their faces, so their second and fourth rows run backwards.
  const Id reversed = type == CellType::quad || type == CellType::hexahedron ? 1 : 0;

  for_each_set_bit("grid cells", cells.bits, [=] SLUICE_WORKLET(Id slot, SetBits bits) {
    std::array<Word, Rows> row_bits;
    std::array<Id, Rows> row_first;
    for (int row = 0; row < Rows; ++row) {
      const Id point_slot =
          stored.rank(words[slot] + (row & 1) * row_step + (row >> 1) * slab_step);
      row_bits[row] = used.words[point_slot];
      row_first[row] = used.before_word[point_slot];
    }
    for (const auto [bit, rank] : bits) {
      CellPoints<Index, Rows> cell;
      for (int row = 0; row < Rows; ++row) {
        // Both of a row's corners are used, so their new ids are consecutive.
        const Id near = row_first[row] + count_bits(row_bits[row] & bits_below(bit));
        const Id swap = (row & reversed) ^ mirrored;
        cell.ids[2 * row] = static_cast<Index>(near + swap);
        cell.ids[2 * row + 1] = static_cast<Index>(near + 1 - swap);
      }
      out[rank] = cell;
    }
  });
}

/// Cells remember the grid that they came from by what is attached to their connectivity.
std::shared_ptr<const GridPart> attached_part(const Cells& cells, std::shared_ptr<GridPart> part) {
  return std::static_pointer_cast<const GridPart>(cells.connectivity.buffer()->attachment(
      "grid part on " SLUICE_DEVICE_NAME, [&] { return std::shared_ptr<void>(part); }));
}

}  // namespace

SparseBits as_sparse(const BitField& bits) {
  const Word* dense = read(bits);
  SparseBits sparse;
  sparse.stored = rank_bits(pack_bits("find words", bits.size(),
                                      [=] SLUICE_WORKLET(Id word) { return dense[word] != 0; }));
  sparse.words = list_set_bits(sparse.stored);
  const Id* words = read(sparse.words);
  sparse.bits = make_ranked_bits("keep words", sparse.words.size(),
                                 [=] SLUICE_WORKLET(Id slot) { return dense[words[slot]]; });
  return sparse;
}

BitField as_dense(const SparseBits& bits, Id word_count) {
  BitField dense = filled<Word>(word_count, 0);
  scatter(bits.bits.words, bits.words, dense);
  return dense;
}

/// A point is used by the cells at its own place and at the places before it along each axis.
/// Places that wrap around a row or a slab hold no cell, so none needs a test for the boundary.
SparseBits used_points(const Lattice& lattice, const SparseBits& cells) {
  const std::array<Id, 4> rows_back{0, lattice.row_step(), lattice.slab_step(),
                                    lattice.row_step() + lattice.slab_step()};
  const RankedBits::View stored = read(cells.stored);
  const Word* cell_bits = read(cells.bits.words);
  const Id word_count = lattice.word_count();
  const Id stored_words = cells.stored.words.size();

  SparseBits points;
  points.stored = make_ranked_bits("spread words", stored_words, [=] SLUICE_WORKLET(Id index) {
    Word spread = 0;
    for (const Id back : rows_back) {
      const Id first = index * word_bits - back;
      spread |= bits_from(stored.words, stored_words, first) |
                bits_from(stored.words, stored_words, first - 1);
    }
    return spread & first_bits(word_count - index * word_bits);
  });
  points.words = list_set_bits(points.stored);

  const Id* words = read(points.words);
  points.bits =
      make_ranked_bits({"used points", 1024}, points.words.size(), [=] SLUICE_WORKLET(Id slot) {
        Word used = 0;
        for (const Id back : rows_back) {
          const Id word = words[slot] - back;
          if (word < 0) continue;
          const Id cell_slot = stored.rank(word);
          if (stored.test(word)) used |= cell_bits[cell_slot] | cell_bits[cell_slot] << 1;
          if (word > 0 && stored.test(word - 1))
            used |= cell_bits[cell_slot - 1] >> (word_bits - 1);
        }
        return used;
      });
  return points;
}

Dataset extract_cells(const Dataset& grid, const SparseBits& kept) {
  const Lattice lattice(*extent_of(grid.geometry));
  Dataset result =
      extract_cells(grid, kept, used_points(lattice, kept), cell_type_of_grid(grid.geometry));
  // The bits of a large grid are no help to a few cells.
  if (kept.bits.count() > lattice.word_count() / 8) {
    attached_part(std::get<Mesh>(result.geometry).cells,
                  std::make_shared<GridPart>(GridPart{lattice, kept}));
  }
  return result;
}

Dataset extract_cells(const Dataset& grid, const SparseBits& kept, const SparseBits& points,
                      CellType type, const AnyArray& connectivity) {
  const Lattice lattice(*extent_of(grid.geometry));
  const Selection used = select(lattice, Association::point, points.words, points.bits);
  const int size = 1 << lattice.dimension();
  Cells cells = Cells::uniform(
      type, size,
      connectivity.empty() ? AnyArray(index_type_for(used.count()), size * kept.bits.count())
                           : connectivity);
  cells.count = kept.bits.count();
  // A voxel has no way round, but the hexahedron that stands for it must not be inside out.
  const bool replaces_voxels = size == 8 && type != cell_type_of_grid(grid.geometry);
  const Id mirrored =
      replaces_voxels && GridPoints(grid.geometry).is_mirrored().value_or(false) ? 1 : 0;
  with_index_type(cells.index_type(), [&]<class Index>() {
    if (size == 8)
      return connect<Index, 4>(lattice, type, mirrored, kept, points, cells.connectivity);
    if (size == 4)
      return connect<Index, 2>(lattice, type, mirrored, kept, points, cells.connectivity);
    return connect<Index, 1>(lattice, type, mirrored, kept, points, cells.connectivity);
  });
  Dataset result{Mesh{positions_of(grid.geometry, points.words, used), cells},
                 compact(grid.point_fields, used),
                 {},
                 grid.global_fields};
  if (!grid.cell_fields.empty()) {
    result.cell_fields =
        compact(grid.cell_fields, select(lattice, Association::cell, kept.words, kept.bits));
  }
  return result;
}

CellType unaligned_cell_type(const Geometry& grid) {
  const CellType type = cell_type_of_grid(grid);
  if (type == CellType::pixel) return CellType::quad;
  return type == CellType::voxel ? CellType::hexahedron : type;
}

std::shared_ptr<const GridPart> grid_part_of(const Cells& cells) {
  if (!cells.is_uniform() || cells.connectivity.empty()) return nullptr;
  return attached_part(cells, nullptr);
}

Dataset extract_cloud(const Dataset& dataset, const RankedBits& kept) {
  Selection points{kept};
  AnyArray positions;
  if (const Extent* extent = extent_of(dataset.geometry)) {
    points = select(Lattice(*extent), Association::point, {}, points.bits);
    positions = positions_of(dataset.geometry, {}, points);
  } else {
    positions = compact(std::get<Mesh>(dataset.geometry).points, 3, points);
  }
  return {
      Mesh{positions, {}, true}, compact(dataset.point_fields, points), {}, dataset.global_fields};
}

Dataset extract_points(const Dataset& dataset, const BitField& kept) {
  Dataset result = extract_cloud(dataset, rank_bits(kept));
  std::get<Mesh>(result.geometry).cells = vertex_cells(result.point_count());
  return result;
}

RowLayout point_rows(const Dataset& dataset) {
  const Extent* extent = extent_of(dataset.geometry);
  return extent != nullptr ? Lattice(*extent).rows() : RowLayout(dataset.point_count());
}

Dataset as_mesh(const Dataset& dataset) {
  const Extent* extent = extent_of(dataset.geometry);
  if (extent == nullptr) return dataset;
  if (extent->point_count() == 0) {
    return {Mesh{AnyArray(point_type_of(dataset.geometry), 0)}, dataset.point_fields,
            dataset.cell_fields, dataset.global_fields};
  }
  if (extent->point_count() == 1) {
    Dataset vertex = extract_points(dataset, filled<Word>(1, 1));
    vertex.cell_fields = dataset.cell_fields;
    return vertex;
  }
  return as_mesh(dataset, cell_type_of_grid(dataset.geometry));
}

Dataset as_mesh(const Dataset& grid, CellType type) {
  const Lattice lattice(*extent_of(grid.geometry));
  const Id words = lattice.word_count();
  SparseBits all;
  all.stored = all_bits(words);
  all.words = list_set_bits(all.stored);
  all.bits = make_ranked_bits("all cells", words, [=] SLUICE_WORKLET(Id word) {
    return lattice.cell_bits(lattice.locate(word));
  });
  return extract_cells(grid, all, used_points(lattice, all), type);
}

}  // namespace sluice::SLUICE_DEVICE
