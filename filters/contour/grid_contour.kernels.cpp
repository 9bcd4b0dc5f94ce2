// Writes a grid's contour in a second walk along its rows. The ids of a cell's points come from
// counters, so the surface is indexed with no sort and no hash. This is the idea of Flying Edges
// (Schroeder, Maynard and Geveci, 2015), on bits and with ties welded.

#include <sluice/algorithms/for_each_portion.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/common/grid_orientation.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/contour/grid_normals.hpp>
#include <sluice/filters/contour/grid_walk.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Writes the contour's points, and their stencils if those are wanted.
class PointPlacer {
 public:
  using Run = GridPoints::View::Run;

  PointPlacer(const Lattice& lattice, const GridPoints& points, const Heights& heights,
              const Level& level, LevelSet& result)
      : points_(read(points)),
        heights_(heights),
        is_linear_(level.gradient.has_value()),
        gradient_(level.gradient.value_or(Vector{})),
        level_(static_cast<double>(level.value)),
        out_(result.points, this_device()),
        terms_(write(result.stencils.terms)),
        strides_{1, lattice.size()[0], lattice.size()[0] * lattice.size()[1]} {}

  SLUICE_FUNCTION const GridPoints::View& points() const { return points_; }

  SLUICE_FUNCTION bool is_plain() const {
    return points_.is_image() && terms_ == nullptr && !is_linear_;
  }

  /// The surface goes on much as it does here, so the next row will want this sample.
  template <bool Plain>
  SLUICE_FUNCTION void prepare_beyond(const Run& run, int step) const {
    if (Plain || !is_linear_) heights_.prefetch(run.first_point + step + strides_[2] + strides_[1]);
  }

  template <bool Plain>
  SLUICE_FUNCTION void on_edge(const Run& run, int step, int axis, Id id) const {
    if (Plain && !is_plain()) __builtin_unreachable();  // Tells the compiler what the caller knows.
    const Id from = run.first_point + step;
    const Vector start = points_.position(run, step);
    const Vector edge = points_.edge(run, step, axis, strides_[axis]);
    const double along = !Plain && is_linear_ ? linear_crossing(start, edge)
                                              : heights_.crossing(from, from + strides_[axis]);
    out_.set(id, start + edge * along);
    set_stencil(id, from, from + strides_[axis], along);
  }

  SLUICE_FUNCTION void at_sample(const Run& run, int step, Id id) const {
    out_.set(id, points_.position(run, step));
    set_stencil(id, run.first_point + step, run.first_point + step, 0);
  }

 private:
  SLUICE_FUNCTION double linear_crossing(const Vector& start, const Vector& edge) const {
    const double along = (level_ - dot(gradient_, start)) / dot(gradient_, edge);
    return along > 0 ? std::min(along, 1.0) : 0;
  }

  SLUICE_FUNCTION void set_stencil(Id id, Id from, Id to, double along) const {
    if (terms_ == nullptr) return;
    terms_[2 * id] = {from, 1 - along};
    terms_[2 * id + 1] = {to, along};
  }

  GridPoints::View points_;
  Heights heights_;
  bool is_linear_;
  Vector gradient_;
  double level_;
  PointWriter out_;
  Stencils::Term* terms_;
  std::array<Id, 3> strides_;
};

/// The worklet that writes one segment's points and primitives, or those of a portion of its cells.
template <class Index>
struct SegmentWriter {
  GridWalk walk;
  Segments segments;
  PointPlacer placer;
  /// Of a primitive: as many as the grid has dimensions.
  int corners;
  const GridCounts::Summary* summaries;
  Offsets::View first_primitive;
  Offsets::View first_point;
  RankedBits::View tied_points;
  Id first_tied_point;
  /// What to add to a cell's state, unless each cell has to be asked whether it is inside out.
  unsigned mirror_shift;
  bool asks_each_cell;
  Index* connectivity;
  Id* source_cells;

  /// The ids of a cell's sites. The first are the lanes' counters.
  using SiteIds = std::array<Index, site::count>;

  SLUICE_FUNCTION void operator()(Id index, Word portion) const {
    const GridCounts::Summary summary = summaries[index];
    if (summary.crossed == 0) return;
    const Lattice& lattice = walk.lattice();
    const Segments::Segment segment = segments[index];
    const PointPlacer::Run run = placer.points().run(lattice, segment.start);
    const Word has_cells = lattice.has_cells(segment.start) ? ~Word{0} : 0;
    const bool is_plain = placer.is_plain() && source_cells == nullptr;
    SiteIds ids{};
    start_lanes(segment, has_cells != 0, ids);
    Id primitive = first_primitive[index];

    walk.for_each_word(
        segment, summary.crossed, [&](int word, const GridWalk::Step& step) SLUICE_INLINED {
          const Word cells = step.edges & has_cells;
          const bool is_regular = (summary.irregular >> word & 1) == 0;
          if (is_regular && is_plain) {
            write_word<true>(step, {walk.high_corners(step)}, cells, portion, run, ids, primitive);
          } else {
            GridWalk::Corners found{walk.high_corners(step)};
            if (!is_regular) found = walk.all_corners(step);
            write_word<false>(step, found, cells & ~found.holes, portion, run, ids, primitive);
          }
        });
  }

  SLUICE_FUNCTION void start_lanes(const Segments::Segment& segment, bool has_cells,
                                   SiteIds& ids) const {
    const Id row_step = has_cells && corners > 1 ? 3 * segments.per_row() : 0;
    const Id slab_step = corners > 2 ? row_step * walk.lattice().size()[1] : 0;
    for (int lane = 0; lane < site::lanes; ++lane) {
      const int row = site::row_of(lane);
      ids[lane] = static_cast<Index>(
          first_point[segment.first_counter + site::axis_of(lane) * segments.per_row() +
                      (row & 1) * row_step + (row >> 1) * slab_step]);
    }
  }

  /// `sound` are the cells that give primitives. Plain is a word of an image with no ties or holes
  /// and no fields to carry, for which the compiler can leave those tests out of the loop.
  template <bool Plain>
  SLUICE_FUNCTION void write_word(const GridWalk::Step& step, const GridWalk::Corners& found,
                                  Word sound, Word portion, const PointPlacer::Run& run,
                                  SiteIds& ids, Id& primitive) const {
    const GridCase* cases = &walk.case_of(mirror_shift);
    const auto case_at = [&](int bit) SLUICE_INLINED {
      if (!Plain) return cases + walk.state(found, bit);
      // Only a word's last cell needs the next word, so that is loaded for it alone.
      if (bit == word_bits - 1 && !portions_are_single) [[unlikely]]
        return cases + walk.high_corners(step).of_cell(bit);
      return cases + found.high.of_cell(bit);
    };
    const Word crossed = walk.crossed_cells(step);

    if (const Word before = ~portion & (portion - 1); before != 0) {
      for (int lane = 0; lane < site::lanes; ++lane)
        ids[lane] += count_bits(found.points_in(lane) & before);
      const Word earlier = crossed & sound & before;
      const Word tied = found.special.any();
      primitive += walk.count_untied(found.high, earlier & ~tied);
      for (const auto entry : SetBits(earlier & tied, 0)) primitive += case_at(entry.bit)->count;
    }

    const auto first = static_cast<int>(step.place.i - run.place.i);
    for (const auto entry : SetBits(crossed & portion, 0)) {
      const int along_run = first + entry.bit;
      placer.prepare_beyond<Plain>(run, along_run);
      const GridCase* cell = case_at(entry.bit);
      // A cell places the points on the three edges at its first corner.
      if (cell->advances[0] != 0) placer.on_edge<Plain>(run, along_run, 0, ids[0]);
      if (cell->advances[4] != 0) placer.on_edge<Plain>(run, along_run, 1, ids[4]);
      if (cell->advances[6] != 0) placer.on_edge<Plain>(run, along_run, 2, ids[6]);

      std::array<Index, site::lanes> advanced;
      for (int lane = 0; lane < site::lanes; ++lane)
        advanced[lane] = ids[lane] + cell->advances[lane];
      for (int lane = 4; lane < site::lanes; ++lane) ids[lane + site::far_shift] = advanced[lane];
      if ((sound >> entry.bit & 1) != 0) {
        if (!Plain) cell = prepare_irregular(step, entry.bit, cell, primitive, ids);
        write_primitives<Plain ? site::first_corner : site::count>(*cell, ids, primitive);
        primitive += cell->count;
      }
      for (int lane = 0; lane < site::lanes; ++lane) ids[lane] = advanced[lane];
      if (portions_are_single) break;
    }
  }

  /// Finds the ids of a cell's tied corners, notes it as its primitives' source, and returns its
  /// case the right way out.
  SLUICE_FUNCTION const GridCase* prepare_irregular(const GridWalk::Step& step, int bit,
                                                    const GridCase* cell, Id first,
                                                    SiteIds& ids) const {
    const Lattice& lattice = walk.lattice();
    if (cell->used_ties != 0) {
      for (int row = 0; row < 4; ++row) {
        const Id word =
            step.rows[0] + (row & 1) * lattice.row_step() + (row >> 1) * lattice.slab_step();
        const Id near = first_tied_point + tied_points.rank(word * word_bits + bit);
        ids[site::first_corner + 2 * row] = static_cast<Index>(near);
        ids[site::first_corner + 2 * row + 1] =
            static_cast<Index>(near + tied_points.test(word * word_bits + bit));
      }
    }
    for (int done = 0; source_cells != nullptr && done < cell->count; ++done) {
      source_cells[first + done] = lattice.first_cell(step.place) + bit;
    }
    const bool is_inside_out =
        asks_each_cell &&
        is_mirrored(lattice, placer.points(), step.place.i + bit, step.place.j, step.place.k);
    return is_inside_out ? cell + GridCases::states : cell;
  }

  template <int Sites>
  SLUICE_FUNCTION void write_primitives(const GridCase& cell, const SiteIds& ids, Id first) const {
    const auto write_by = [&](int stride) SLUICE_INLINED {
      Index* out = connectivity + corners * first;
      for (int done = 0, end = corners * cell.count; done < end; done += stride) {
        keep_loop_scalar();
        for (int i = 0; i < stride; ++i) out[done + i] = pick<Sites>(ids, cell.sites[done + i]);
      }
    };
    corners == 3 ? write_by(3) : write_by(1);
  }
};

template <class Index>
void write_segments(const GridWalk& walk, const GridCounts& counts, const PointPlacer& placer,
                    std::optional<bool> is_mirrored, LevelSet::Primitives& primitives) {
  const int corners = walk.lattice().dimension();
  Array<Index> connectivity(corners * counts.primitives.total);
  const Segments segments(walk.lattice());
  const GridCounts::Summary* summaries = read(counts.summaries);
  const auto crossed_cells = [=] SLUICE_WORKLET(Id index) {
    Word cells = 0;
    walk.for_each_word(segments[index], summaries[index].crossed,
                       [&](int, const GridWalk::Step& step) { cells |= walk.crossed_cells(step); });
    return cells;
  };
  for_each_portion(
      {"write triangles", 512}, segments.count(), crossed_cells,
      SegmentWriter<Index>{
          walk, segments, placer, corners, summaries, read(counts.primitives),
          read(counts.edge_points), read(counts.tied_points), counts.edge_points.total,
          corners == 3 && is_mirrored.value_or(false) ? GridCases::states : 0,
          corners == 3 && !is_mirrored, write(connectivity), write(primitives.source_cells)});
  primitives.connectivity = connectivity;
}

void place_tied_points(const Lattice& lattice, const GridCounts& counts,
                       const PointPlacer& placer) {
  const Id first = counts.edge_points.total;
  for_each_set_bit(
      "place tied points", counts.tied_points, [=] SLUICE_WORKLET(Id word, SetBits bits) {
        const PointPlacer::Run run = placer.points().run(lattice, lattice.locate(word));
        for (const auto [bit, rank] : bits) placer.at_sample(run, bit, first + rank);
      });
}

void drop_unused_points(LevelSet& set, int corners) {
  AnyArray& connectivity = set.primitives[corners - 1].connectivity;
  const Cells cells = Cells::uniform(CellType::poly_vertex, corners, connectivity);
  const Selection used{used_points(cells, set.points.size() / 3)};
  if (used.count() == set.points.size() / 3) return;
  connectivity = compact(cells, all_bits(cells.count), &used.bits).connectivity;
  set.points = compact(set.points, 3, used);
  if (set.stencils.count() == 0) return;
  constexpr int ids_per_stencil = 2 * sizeof(Stencils::Term) / sizeof(Id);
  set.stencils.terms = Array<Stencils::Term>(
      compact(Array<Id>(set.stencils.terms.buffer()), ids_per_stencil, used).buffer());
}

}  // namespace

LevelSet contour_grid(const Geometry& grid, const AnyArray& scalars, const HiddenGridCells& hidden,
                      const Level& level, const Extras& extras) {
  const Lattice lattice(*extent_of(grid));
  const GridWalk walk(lattice, hidden, level);
  const GridCounts counts = count_grid_contour(walk, level.candidates);

  const Id point_count = counts.edge_points.total + counts.tied_points.count();
  LevelSet result{AnyArray(point_type_of(grid), 3 * point_count)};
  if (extras.stencils || extras.normals)
    result.stencils.terms = Array<Stencils::Term>(2 * point_count);
  LevelSet::Primitives& primitives = result.primitives[lattice.dimension() - 1];
  if (extras.source_cells) primitives.source_cells = Array<Id>(counts.primitives.total);

  const GridPoints points(grid);
  const Heights heights(scalars, level.value, this_device());
  const PointPlacer placer(lattice, points, heights, level, result);
  with_index_type(index_type_for(point_count), [&]<class Index>() {
    write_segments<Index>(walk, counts, placer, points.is_mirrored(), primitives);
  });
  place_tied_points(lattice, counts, placer);

  if (counts.has_holes) drop_unused_points(result, lattice.dimension());
  if (extras.normals) result.normals = grid_normals(lattice, points, heights, result.stencils);
  return result;
}

}  // namespace sluice::SLUICE_DEVICE
