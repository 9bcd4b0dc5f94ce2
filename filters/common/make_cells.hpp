#pragma once

#include <sluice/algorithms/count_and_scan.hpp>
#include <sluice/filters/common/cell_lists.hpp>
#include <sluice/filters/common/id_reader.hpp>

namespace sluice::SLUICE_DEVICE {
namespace detail {

struct CellCounter {
  static constexpr bool only_counts = true;

  Id cells = 0;
  Id points = 0;

  SLUICE_FUNCTION void begin(CellType, Id) { ++cells; }
  SLUICE_FUNCTION void add(Id) { ++points; }
};

struct CellWriter {
  static constexpr bool only_counts = false;

  std::uint8_t* types;
  IdWriter offsets;
  IdWriter connectivity;
  Id* sources;
  Id cells = 0;
  Id points = 0;

  SLUICE_FUNCTION void begin(CellType type, Id source) {
    types[cells] = static_cast<std::uint8_t>(type);
    offsets.set(cells, points);
    if (sources != nullptr) sources[cells] = source;
    ++cells;
  }
  SLUICE_FUNCTION void add(Id point) { connectivity.set(points++, point); }
};

}  // namespace detail

/// Whether cells have to say where they come from, as they do if there are cell fields to carry.
enum class Sources : std::uint8_t { dropped, kept };

inline Sources sources_for(const Dataset& input) {
  return input.cell_fields.empty() ? Sources::dropped : Sources::kept;
}

/// Any number of cells for each of `items`, in that order, over ids below `point_count`.
/// `maker(item, out)` calls `out.begin(type, source)` for each cell, and then `out.add(id)` for
/// each of its points. It runs twice, with an `out` that counts and one that writes;
/// `Out::only_counts` tells which.
template <class Maker>
MadeCells make_cells(const Kernel& kernel, Id items, Id point_count, Sources sources,
                     const Maker& maker) {
  Array<Id> size_array(items);
  Id* sizes = write(size_array);
  const Offsets cells = count_and_scan(kernel, items, [=] SLUICE_WORKLET(Id item) {
    detail::CellCounter counter;
    maker(item, counter);
    sizes[item] = counter.points;
    return counter.cells;
  });
  if (cells.total == 0) return {};
  const Offsets points = count_and_scan({"place cells", 4 * Kernel::default_grain}, items,
                                        [=] SLUICE_WORKLET(Id item) { return sizes[item]; });
  size_array = {};

  const ValueType index_type = index_type_for(std::max(points.total, point_count));
  Array<std::uint8_t> types(cells.total);
  AnyArray offsets(index_type, cells.total + 1);
  AnyArray connectivity(index_type, points.total);
  Array<Id> source_array(sources == Sources::kept ? cells.total : 0);
  const detail::CellWriter writer{
      write(types), {offsets, this_device()}, {connectivity, this_device()}, write(source_array)};
  const Offsets::View first_cell = read(cells);
  const Offsets::View first_point = read(points);
  for_each(kernel, items, [=] SLUICE_WORKLET(Id item) {
    detail::CellWriter out = writer;
    out.cells = first_cell[item];
    out.points = first_point[item];
    if (first_cell[item + 1] > out.cells) maker(item, out);
    if (item == items - 1) out.offsets.set(out.cells, out.points);
  });
  return {simplest_form(Cells::mixed(types, offsets, connectivity)), source_array};
}

}  // namespace sluice::SLUICE_DEVICE
