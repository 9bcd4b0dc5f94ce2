// Each row's cells are dealt out to segments, a worklet adds up each segment, and the segments are
// added up in the same way. The dealing depends on the counts alone, so every device gets the same
// bits, and rounding errors grow with the logarithm of the number of cells.

#include <sluice/algorithms/copy.hpp>
#include <sluice/data/worklets/for_each_output.hpp>
#include <sluice/filters/common/cell_lists.hpp>
#include <sluice/filters/common/grid_points.hpp>
#include <sluice/filters/common/sorted_order.hpp>
#include <sluice/filters/common/visible_part.hpp>
#include <sluice/filters/measure/survey.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

constexpr Id segment_size = 64;

/// The items of a segment. Eight segments take theirs in turn, so that a GPU reads whole lines.
struct Segment {
  Id first;
  Id end;
  Id step;

  Segment() = default;
  SLUICE_FUNCTION Segment(Id row_begin, Id row_end, Id nth) {
    constexpr Id lanes = 8;
    const Id tile = row_begin + nth / lanes * lanes * segment_size;
    first = tile + nth % lanes;
    end = std::min(row_end, tile + lanes * segment_size);
    step = divide_rounding_up(end - tile, segment_size);
  }
};

struct Task {
  Segment segment;
  Id row;
  /// Which of all segments it is.
  Id index;
};

/// A row has at least one segment, even if it is empty.
template <class Bounds>
Offsets count_segments(Id rows, const Bounds& first) {
  return count_and_scan("count segments", rows, [=] SLUICE_WORKLET(Id row) {
    return std::max<Id>(divide_rounding_up(first[row + 1] - first[row], segment_size), 1);
  });
}

/// Adds up the segments of each row until it has one.
Array<double> add_up(Array<double> partial, Offsets segments, int width) {
  while (segments.total > segments.items) {
    const Offsets::View first = read(segments);
    const Offsets fewer = count_segments(segments.items, first);
    Array<double> sums(fewer.total * width);
    const double* in = read(partial);
    double* out = write(sums);
    for_each_output({"add segments", 64}, fewer, [=] SLUICE_WORKLET(Id row, Id nth, Id output) {
      const Segment segment(first[row], first[row + 1], nth);
      for (int place = 0; place < width; ++place) {
        const int kind = std::max(place - total::fixed_count, 0) % total::per_component;
        double result = in[segment.first * width + place];
        for (Id item = segment.first + segment.step; item < segment.end; item += segment.step) {
          const double value = in[item * width + place];
          result = kind == total::integral ? result + value
                   : kind == total::min    ? std::min(result, value)
                                           : std::max(result, value);
        }
        out[output * width + place] = result;
      }
    });
    partial = sums;
    segments = fewer;
  }
  return partial;
}

/// A cell of an image or a rectilinear grid, whose size is a product of widths.
class Bricks {
 public:
  struct View {
    std::array<const double*, 3> widths;
    int dimension;

    SLUICE_FUNCTION CellSize operator()(const CellReader& cells, Id id, const Tally& tally) const {
      const auto place = cells.place_of(id);
      const double size = widths[0][place[0]] * widths[1][place[1]] * widths[2][place[2]];
      // A flat cell's corners come round again.
      const Cell cell = cells.grid_cell(id, place);
      const Id last = cell.size() - 1;
      Shares<8> shares;
      for (int n = 0; n < 8; ++n) shares.ids[n] = cell[n & last];
      for (double& weight : shares.weights) weight = size / 8;
      tally.add_points(dimension, shares);
      return {dimension, size};
    }
  };

  explicit Bricks(const Geometry& grid) : dimension_(extent_of(grid)->dimension()) {
    const Lattice lattice(*extent_of(grid));
    const GridPoints geometry(grid);
    const GridPoints::View points = geometry.read(cpu());
    // A direction matrix may be skewed, so each axis counts by its height over those before it.
    std::array<Vector, 3> directions;
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<double> widths(std::max<Id>(lattice.size()[axis] - 1, 1), 1.0);
      for (Id i = 0; axis < dimension_ && i < std::ssize(widths); ++i) {
        Vector edge = points.edge({{0, i, i, i}}, 0, axis, 0);
        for (int before = 0; before < axis; ++before)
          edge = edge - directions[before] * dot(edge, directions[before]);
        widths[i] = measuring::length_of(edge);
        directions[axis] = normalized(edge);
      }
      widths_[axis] = Array<double>::copy_of(widths);
    }
  }

  View read(const Device& device) const {
    return {{widths_[0].read(device), widths_[1].read(device), widths_[2].read(device)},
            dimension_};
  }

 private:
  std::array<Array<double>, 3> widths_;
  int dimension_;
};

// The common cells get a worklet of their own, which needs far fewer registers.

struct PlainCells {
  PointReader points;

  SLUICE_FUNCTION CellSize operator()(const CellReader& cells, Id id, const Tally& tally) const {
    return measuring::plain_cell(cells[id], points, tally);
  }
};

struct AnyCells {
  PointReader points;
  measuring::IrregularCells::View irregular;

  SLUICE_FUNCTION CellSize operator()(const CellReader& cells, Id id, const Tally& tally) const {
    return measuring::any_cell(cells[id], irregular, points, tally);
  }
};

/// All that a worklet needs to add up cells, but for their shapes.
struct Summing {
  CellReader cells;
  Tally::Channels channels;
  const Id* first_of_row;
  const Id* sorted_cells;
  const Word* hidden;
  const std::uint8_t* flags;
  const std::int32_t* open_sides;
  /// Over which fields are integrated: one for each row, or else `dimension` for all.
  const std::uint8_t* dimensions;
  int dimension;

  /// Sorted cells lie far apart. This takes each of the next two tasks one step nearer the cache.
  SLUICE_FUNCTION void fetch(const Task* tasks) const {
    prefetch(sorted_cells + tasks[2].segment.first);
    const Segment next = tasks[1].segment;
    for (Id place = next.first; place < next.end; place += next.step)
      cells.fetch(sorted_cells[place]);
  }

  template <class Shapes>
  SLUICE_FUNCTION void add_segment(const Shapes& shapes, const Task& task, double* totals) const {
    const int wanted = dimensions ? dimensions[task.row] : dimension;
    const Tally tally(channels, totals, wanted);
    Id count = 0;
    Id open = 0;
    double length = 0;
    double area = 0;
    double volume = 0;
    double enclosed = 0;
    const Segment own = task.segment;
    for (Id place = own.first; place < own.end; place += own.step) {
      const Id id = sorted_cells ? sorted_cells[place] : place;
      if (hidden && test_bit(hidden, id)) continue;
      if (flags && (flags[id] & ghost::duplicate) != 0) continue;
      const CellSize cell = shapes(cells, id, tally);
      ++count;
      open += open_sides ? open_sides[id] : 0;
      if (cell.dimension == 1) length += cell.size;
      if (cell.dimension == 2) area += cell.size;
      if (cell.dimension == 3) volume += cell.size;
      enclosed += cell.cone;
      if (cell.dimension == 0 || wanted == 0) {
        add_as_dot(cells[id], tally);
      } else {
        tally.add_cell(cell.dimension, id, cell.size);
      }
    }
    totals[total::cells] = static_cast<double>(count);
    totals[total::length] = length;
    totals[total::area] = area;
    totals[total::volume] = volume;
    totals[total::open_edges] = static_cast<double>(open);
    totals[total::enclosed_volume] = enclosed;
  }

  SLUICE_FUNCTION static void add_as_dot(const Cell& cell, const Tally& tally) {
    for (Id n = 0; n < cell.size(); ++n)
      tally.add_point(0, cell[n], 1 / static_cast<double>(cell.size()));
    tally.add_cell(0, cell.id(), 1);
  }
};

int width_of(const Tally::Channels& channels) {
  return total::fixed_count + channels.count * total::per_component;
}

/// Segments are worked on in the order of their first cells, so that those of rows that lie side by
/// side follow each other, and find their points in the cache.
template <class Shapes>
Array<double> add_cells(const Summing& summing, Id rows, const Shapes& shapes) {
  const Offsets segments = count_segments(rows, summing.first_of_row);
  Array<Task> tasks(segments.total);
  Array<Word> first_cells(summing.sorted_cells != nullptr ? segments.total : 0);
  Task* task = write(tasks);
  Word* first_cell = write(first_cells);
  for_each_output("list segments", segments, [=] SLUICE_WORKLET(Id row, Id nth, Id index) {
    const Segment segment(summing.first_of_row[row], summing.first_of_row[row + 1], nth);
    task[index] = {segment, row, index};
    if (first_cell) first_cell[index] = summing.sorted_cells[segment.first];
  });
  if (!first_cells.empty()) tasks = gather(tasks, sorted_order(first_cells));

  const int width = width_of(summing.channels);
  Array<double> partial(segments.total * width);
  const Task* sorted = read(tasks);
  const Id count = tasks.size();
  double* out = write(partial);
  for_each({"measure cells", 16}, count, [=] SLUICE_WORKLET(Id turn) {
    if (!is_gpu && summing.sorted_cells && turn + 2 < count) summing.fetch(sorted + turn);
    summing.add_segment(shapes, sorted[turn], out + sorted[turn].index * width);
  });
  return add_up(partial, segments, width);
}

/// Most rows have cells of the dataset's highest dimension. If one has not, all are done again.
template <class Shapes>
Array<double> add_rows(Summing summing, Id rows, const Shapes& shapes) {
  Array<double> totals = add_cells(summing, rows, shapes);
  if (summing.channels.count == 0) return totals;
  Array<std::uint8_t> dimensions(rows);
  bool are_right = true;
  const double* row = totals.read(cpu());
  for (std::uint8_t& dimension : dimensions.host_for_writing()) {
    dimension = static_cast<std::uint8_t>(total::dimension_of(row));
    are_right &= dimension == summing.dimension || row[total::cells] == 0;
    row += width_of(summing.channels);
  }
  if (are_right) return totals;
  summing.dimensions = read(dimensions);
  return add_cells(summing, rows, shapes);
}

void add_channels(const Fields& fields, std::vector<TallyChannel>& channels) {
  for (const Field& field : fields) {
    const ValueType type = field.values.type();
    const std::byte* values = read(field.values.bytes());
    for (int component = 0; component < field.components; ++component) {
      const std::byte* first = values != nullptr ? values + component * size_of(type) : nullptr;
      channels.push_back({first, field.components, type});
    }
  }
}

/// What kinds of cells a dataset has.
struct Kinds {
  int dimension = 0;
  bool has_2d = false;
  bool has_curved = false;
  bool are_plain = true;

  explicit Kinds(const Dataset& dataset) {
    if (dataset.cell_count() == 0) return;
    const Mesh* mesh = std::get_if<Mesh>(&dataset.geometry);
    if (mesh == nullptr) {
      include(cell_type_of_grid(dataset.geometry));
      return;
    }
    const CellTypeSet types = cell_types_of(mesh->cells);
    require_subdivision(types, "measure");
    for (const CellType type : members_of(types)) include(type);
  }

  void include(CellType type) {
    const CellTypeInfo& info = info_of(type);
    dimension = std::max(dimension, info.dimension);
    has_2d |= info.dimension == 2;
    has_curved |= is_curved(type);
    are_plain &= measuring::is_plain(type);
  }
};

Array<double> add_any_geometry(const Dataset& dataset, const Kinds& kinds, const Summing& summing,
                               Id rows) {
  const Mesh* mesh = std::get_if<Mesh>(&dataset.geometry);
  const auto* curvilinear = std::get_if<CurvilinearGrid>(&dataset.geometry);
  if (mesh == nullptr && curvilinear == nullptr) {
    const Bricks bricks(dataset.geometry);
    return add_rows(summing, rows, read(bricks));
  }
  const PointReader points(mesh != nullptr ? mesh->points : curvilinear->points, this_device());
  if (kinds.are_plain) return add_rows(summing, rows, PlainCells{points});
  const auto irregular = mesh != nullptr ? prepare_irregular_cells(dataset, kinds.has_curved)
                                         : measuring::IrregularCells{};
  return add_rows(summing, rows, AnyCells{points, read(irregular)});
}

Totals measure(const MeasureRequest& request) {
  const Dataset& dataset = request.dataset;
  const Kinds kinds(dataset);
  const Rows rows = find_rows(request.by, dataset.cell_count());
  const BitField hidden = hidden_cell_bits(dataset);
  const auto open_sides = kinds.has_2d && request.counts_open_edges
                              ? count_open_sides(dataset, rows, hidden)
                              : Array<std::int32_t>();

  std::vector<TallyChannel> listed;
  add_channels(request.point_fields, listed);
  const auto of_points = static_cast<int>(listed.size());
  add_channels(request.cell_fields, listed);
  const auto channels = Array<TallyChannel>::copy_of(listed);

  const Summing summing{CellReader(dataset.geometry, this_device()),
                        {read(channels), of_points, static_cast<int>(listed.size())},
                        read(rows.first),
                        read(rows.cells),
                        read(hidden),
                        read(ghost::flags(dataset.cell_fields)),
                        read(open_sides),
                        nullptr,
                        kinds.dimension};
  return {rows.keys, add_any_geometry(dataset, kinds, summing, rows.count()),
          width_of(summing.channels)};
}

SLUICE_IMPLEMENT(measure_on, measure);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
