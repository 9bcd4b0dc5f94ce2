#pragma once

#include <sluice/algorithms/copy.hpp>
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

/// The arrays for cells that have been counted, item by item. There is at least one cell.
class CellRoom {
 public:
  struct View {
    detail::CellWriter writer;
    Offsets::View first_cell;
    Offsets::View first_point;

    /// Writes from an item's first cell on, or from that many cells and points further.
    SLUICE_FUNCTION detail::CellWriter at(Id item, Id cells = 0, Id points = 0) const {
      detail::CellWriter out = writer;
      out.cells = first_cell[item] + cells;
      out.points = first_point[item] + points;
      return out;
    }
  };

  CellRoom(const Offsets& cells, const Offsets& points, Id point_count, Sources sources)
      : cells_(cells),
        points_(points),
        types_(cells.total),
        offsets_(index_type_for(std::max(points.total, point_count)), cells.total + 1),
        connectivity_(offsets_.type(), points.total),
        sources_(sources == Sources::kept ? cells.total : 0) {}

  View write(const Device& device) {
    return {
        {types_.write(device), {offsets_, device}, {connectivity_, device}, sources_.write(device)},
        cells_.read(device),
        points_.read(device)};
  }

  MadeCells finish() const {
    with_index_type(offsets_.type(), [&]<class Index>() {
      Array<Index> offsets = offsets_.as<Index>();
      copy_into(constant(1, static_cast<Index>(points_.total)), offsets, cells_.total);
    });
    return {simplest_form(Cells::mixed(types_, offsets_, connectivity_)), sources_};
  }

 private:
  Offsets cells_;
  Offsets points_;
  Array<std::uint8_t> types_;
  AnyArray offsets_;
  AnyArray connectivity_;
  Array<Id> sources_;
};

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

  CellRoom room(cells, points, point_count, sources);
  const CellRoom::View places = write(room);
  for_each(kernel, items, [=] SLUICE_WORKLET(Id item) {
    detail::CellWriter out = places.at(item);
    if (places.first_cell[item + 1] > out.cells) maker(item, out);
  });
  return room.finish();
}

}  // namespace sluice::SLUICE_DEVICE
