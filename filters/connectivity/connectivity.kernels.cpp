// A union-find names each cell's region by its lowest cell. The regions are then counted, and
// sorted by size.

#include <sluice/algorithms/fill.hpp>
#include <sluice/filters/common/cell_lists.hpp>
#include <sluice/filters/common/cloud.hpp>
#include <sluice/filters/common/edges.hpp>
#include <sluice/filters/common/faces.hpp>
#include <sluice/filters/common/sorted_order.hpp>
#include <sluice/filters/common/union_find.hpp>
#include <sluice/filters/common/visible_part.hpp>
#include <sluice/filters/connectivity/connectivity_kernels.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

SLUICE_FUNCTION bool joins_at_points(const Cell& cell, Join join) {
  const CellType type = cell.type();
  return cell.size() > 0 && (join == Join::point || type <= CellType::polyline ||
                             type == CellType::quadratic_edge || type == CellType::cubic_line ||
                             type == CellType::lagrange_curve || type == CellType::bezier_curve);
}

/// The lowest cell that each cell reaches through points. The sets are those of the points, of
/// which there are often far fewer.
template <class Index>
Array<Index> join_at_points(const Mesh& mesh, Join join) {
  const CellReader cells(mesh, this_device());
  Array<Index> parents = copy(counting<Index>(mesh.points.size() / 3));
  const Forest<Index> points(parents);
  for_each({"join points", 2048}, mesh.cells.count, [=] SLUICE_WORKLET(Id id) {
    const Cell cell = cells[id];
    if (!joins_at_points(cell, join)) return;
    Index root = points.root_of(cell[0]);
    for (Id n = 1; n < cell.size(); ++n) root = points.join(root, cell[n]);
  });

  Array<Index> lowest_of_root = filled(parents.size(), std::numeric_limits<Index>::max());
  Array<Index> result(mesh.cells.count);
  Index* lowest = write(lowest_of_root);
  Index* out = write(result);
  for_each("find roots", mesh.cells.count, [=] SLUICE_WORKLET(Id id) {
    const Cell cell = cells[id];
    const Index root = joins_at_points(cell, join) ? points.root_of(cell[0]) : -1;
    out[id] = root;
    if (root >= 0 && id < atomic_load(lowest[root]))
      atomic_min(lowest[root], static_cast<Index>(id));
  });
  for_each("name regions", mesh.cells.count, [=] SLUICE_WORKLET(Id id) {
    out[id] = out[id] < 0 ? static_cast<Index>(id) : lowest[out[id]];
  });
  return result;
}

template <class Index>
void join_at_edges(const Mesh& mesh, const Forest<Index>& cells) {
  const Edges<Index> edges = find_edges<Index>(mesh);
  const auto view = read(edges);
  for_each("join at edges", edges.sides.size(), [=] SLUICE_WORKLET(Id side) {
    if (view.lowest[side] != side && !view.sides[side].is_collapsed())
      cells.join(view.sides[view.lowest[side]].cell, view.sides[side].cell);
  });
}

template <class Index>
void join_at_faces(const Dataset& mesh, const Forest<Index>& cells) {
  const Array<std::array<Id, 2>> pairs = cells_sharing_faces(mesh);
  const std::array<Id, 2>* pair = read(pairs);
  for_each("join at faces", pairs.size(),
           [=] SLUICE_WORKLET(Id i) { cells.join(pair[i][0], pair[i][1]); });
}

/// The lowest cell of each cell's region.
template <class Index>
Array<Index> lowest_cells(const Dataset& dataset, Join join) {
  const Mesh* mesh = std::get_if<Mesh>(&dataset.geometry);
  if (mesh == nullptr) return filled<Index>(dataset.cell_count(), 0);
  if (join == Join::point) return join_at_points<Index>(*mesh, join);

  const CellTypeSet types = cell_types_of(mesh->cells);
  Array<Index> parents = has_dimension(types, 0) || has_dimension(types, 1)
                             ? join_at_points<Index>(*mesh, join)
                             : copy(counting<Index>(mesh->cells.count));
  const Forest<Index> cells(parents);
  if (has_dimension(types, 2)) join_at_edges(*mesh, cells);
  if (has_dimension(types, 3)) join_at_faces(dataset, cells);
  Array<Index> result(parents.size());
  Index* out = write(result);
  for_each("find roots", result.size(), [=] SLUICE_WORKLET(Id id) { out[id] = cells.root_of(id); });
  return result;
}

/// A block's regions, in the order of their first cells.
struct Regions {
  AnyArray of_cell;
  Array<Id> sizes;
};

template <class Index>
Regions find_regions(const Dataset& dataset, Join join) {
  Array<Index> labels = lowest_cells<Index>(dataset, join);
  const Id count = labels.size();
  Index* label = write(labels);
  const RankedBits first_cells = rank_bits(
      pack_bits("first cells", count, [=] SLUICE_WORKLET(Id cell) { return label[cell] == cell; }));

  Array<Id> sizes = filled<Id>(first_cells.count(), 0);
  const RankedBits::View firsts = read(first_cells);
  const std::uint8_t* flags = read(ghost::flags(dataset.cell_fields));
  Id* size = write(sizes);
  // Neighbouring cells mostly share a region, so a whole run takes one atomic addition.
  constexpr Id batch = is_gpu ? 32 : 512;
  for_each({"count cells", 16}, divide_rounding_up(count, batch), [=] SLUICE_WORKLET(Id index) {
    const Id end = std::min(count, (index + 1) * batch);
    for (Id cell = index * batch; cell < end;) {
      const Index lowest = label[cell];
      const auto region = static_cast<Index>(firsts.rank(lowest));
      Id counted = 0;
      for (; cell < end && label[cell] == lowest; ++cell) {
        counted += flags == nullptr || (flags[cell] & ghost::duplicate) == 0 ? 1 : 0;
        label[cell] = region;
      }
      atomic_add(size[region], counted);
    }
  });
  return {labels, sizes};
}

RegionRanking rank_regions(const Array<Id>& sizes, const ConnectivityOptions& options) {
  Array<std::uint64_t> keys(sizes.size());
  const Id* size = read(sizes);
  std::uint64_t* key = write(keys);
  for_each("falling sizes", keys.size(), [=] SLUICE_WORKLET(Id i) { key[i] = ~Word(size[i]); });
  Array<Id> numbers(sizes.size());
  scatter(counting(sizes.size()), sorted_order(keys), numbers);

  const Id least = options.min_cells;
  const Id large_enough = count_and_scan("count kept", sizes.size(), [=] SLUICE_WORKLET(Id i) {
                            return size[i] >= least ? 1 : 0;
                          }).total;
  return {ids_as(index_type_for(sizes.size()), numbers),
          options.keep == KeptRegions::largest ? std::min<Id>(large_enough, 1) : large_enough};
}

template <class Index>
RankedBits cells_below(const Array<Index>& regions, Id limit) {
  const Index* region = read(regions);
  return rank_bits(pack_bits("kept cells", regions.size(),
                             [=] SLUICE_WORKLET(Id cell) { return region[cell] < limit; }));
}

std::vector<Dataset> connectivity(std::vector<Dataset> blocks, const ConnectivityOptions& options) {
  std::vector<Regions> regions;
  std::vector<AnyArray> sizes;
  for (Dataset& block : blocks) {
    block = visible_part(with_vertices(block));
    const Mesh* mesh = std::get_if<Mesh>(&block.geometry);
    const ValueType type = mesh != nullptr && options.join == Join::face
                               ? edge_index_type(*mesh)
                               : index_type_for(std::max(block.point_count(), block.cell_count()));
    regions.push_back(with_index_type(
        type, [&]<class Index>() { return find_regions<Index>(block, options.join); }));
    sizes.emplace_back(regions.back().sizes);
  }

  const RegionRanking ranking = rank_regions(concatenate(sizes).as<Id>(), options);
  Id first = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const Regions own = std::move(regions[i]);
    const AnyArray numbers =
        gather_tuples(slice(ranking.numbers, first, own.sizes.size()), 1, own.of_cell);
    first += own.sizes.size();
    set_field(blocks[i].cell_fields, {.name = "region", .values = numbers});
    if (ranking.kept == ranking.numbers.size()) continue;
    const RankedBits kept = with_index_type(numbers.type(), [&]<class Index>() {
      return cells_below(numbers.as<Index>(), ranking.kept);
    });
    if (kept.count() < numbers.size()) blocks[i] = extract_cells(as_mesh(blocks[i]), kept);
  }
  return blocks;
}

SLUICE_IMPLEMENT(connectivity_on, connectivity);
SLUICE_IMPLEMENT(rank_regions_on, rank_regions);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
