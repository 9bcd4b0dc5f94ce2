// Differences along the grid's own axes: central where a sample has both neighbours, and else to
// one side. The same differences of the positions turn them into a gradient in space.

#include <sluice/algorithms/for_each_lane.hpp>
#include <sluice/algorithms/hints.hpp>
#include <sluice/filters/common/dual_frame.hpp>
#include <sluice/filters/common/grid_points.hpp>
#include <sluice/filters/common/grid_runs.hpp>
#include <sluice/filters/common/hidden_cell_bits.hpp>
#include <sluice/filters/common/means.hpp>
#include <sluice/filters/gradient/derivative_writer.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Along each axis, 1 if the difference reaches to the sample on that side, or else 0.
struct Reach {
  MdIndex<3> back;
  MdIndex<3> ahead;

  SLUICE_FUNCTION Id span(int axis) const { return back[axis] + ahead[axis]; }
};

/// How far from a value are those that its differences are taken between.
struct Neighbours {
  MdIndex<3> back;
  MdIndex<3> ahead;

  /// In the values' own type, which holds the difference of near numbers exactly.
  template <class Real>
  SLUICE_FUNCTION Real change(const Real* value, int axis) const {
    return value[ahead[axis]] - value[back[axis]];
  }

  template <class Real>
  SLUICE_FUNCTION Vector changes(const Real* value) const {
    return {change(value, 0), change(value, 1), change(value, 2)};
  }
};

/// A field on the points of a grid. A cell field is one on the grid of the cells' centres.
template <class Real>
struct Samples {
  const Real* values;
  int components;
  MdIndex<3> size;
  MdIndex<3> strides;
  GridPoints::View points;

  SLUICE_FUNCTION Reach reach_at(const MdIndex<3>& index) const {
    Reach reach{};
    for (int axis = 0; axis < 3; ++axis) {
      reach.back[axis] = index[axis] > 0 ? 1 : 0;
      reach.ahead[axis] = index[axis] + 1 < size[axis] ? 1 : 0;
    }
    return reach;
  }

  SLUICE_FUNCTION Neighbours offsets(const Reach& reach) const {
    Neighbours around{};
    for (int axis = 0; axis < 3; ++axis) {
      around.back[axis] = -reach.back[axis] * strides[axis] * components;
      around.ahead[axis] = reach.ahead[axis] * strides[axis] * components;
    }
    return around;
  }

  SLUICE_FUNCTION Vector edge(const MdIndex<3>& index, Id sample, const Reach& reach,
                              int axis) const {
    if (points.is_image()) {
      return points.image_steps()[axis] * static_cast<double>(reach.span(axis));
    }
    const auto position = [&](Id steps) {
      MdIndex<3> at = index;
      at[axis] += steps;
      return points.position(at[0], at[1], at[2], sample + steps * strides[axis]);
    };
    return position(reach.ahead[axis]) - position(-reach.back[axis]);
  }
};

/// Of the edges that are not 0, as at a grid's flat side or on the axis of a cylinder. NaN if they
/// span nothing.
SLUICE_FUNCTION DualFrame frame_of(std::array<Vector, 3> edges) {
  const bool has_i = dot(edges[0], edges[0]) > 0;
  const bool has_j = dot(edges[1], edges[1]) > 0;
  const bool has_k = dot(edges[2], edges[2]) > 0;
  const int dimension = int{has_i} + int{has_j} + int{has_k};
  if (!has_j) edges[1] = edges[2];
  if (!has_i) edges = {edges[1], edges[2]};
  DualFrame frame = dual_frame(dimension, edges);
  auto& gradients = frame.gradients;
  if (!has_i) gradients = {Vector{}, gradients[0], gradients[1]};
  if (!has_j) gradients = {gradients[0], Vector{}, gradients[1]};
  if (!frame.exists) gradients[0] = {NAN, NAN, NAN};
  return frame;
}

template <class Real>
SLUICE_FUNCTION void differentiate_at(const Samples<Real>& samples, const MdIndex<3>& index,
                                      Id sample, const Reach& reach,
                                      const DerivativeWriter<Real>& out) {
  const DualFrame frame =
      frame_of({samples.edge(index, sample, reach, 0), samples.edge(index, sample, reach, 1),
                samples.edge(index, sample, reach, 2)});
  const int width = samples.components;
  const Neighbours around = samples.offsets(reach);
  out.set(sample, width, [&](int component) SLUICE_INLINED {
    return frame.gradient_of(around.changes(samples.values + sample * width + component));
  });
}

/// Vector code, in the values' own type.
template <class Real>
SLUICE_FUNCTION void differentiate_scalars(const Real* values, Id count, const Neighbours& around,
                                           const DualFrame& frame, Real* gradients) {
  const auto& [i, j, k] = frame.gradients;
  const std::array<Real, 9> factors{Real(i.x), Real(j.x), Real(k.x), Real(i.y), Real(j.y),
                                    Real(k.y), Real(i.z), Real(j.z), Real(k.z)};
  for_each_lane(count, [=](Id lane) {
    const Real di = around.change(values + lane, 0);
    const Real dj = around.change(values + lane, 1);
    const Real dk = around.change(values + lane, 2);
    gradients[3 * lane] = stored_as<Real>(factors[0] * di + factors[1] * dj + factors[2] * dk);
    gradients[3 * lane + 1] = stored_as<Real>(factors[3] * di + factors[4] * dj + factors[5] * dk);
    gradients[3 * lane + 2] = stored_as<Real>(factors[6] * di + factors[7] * dj + factors[8] * dk);
  });
}

/// An image has one frame, so that little is left to do for each sample.
template <class Real>
void differentiate_image(const Samples<Real>& samples, const DerivativeWriter<Real>& out) {
  std::array<Vector, 3> steps = samples.points.image_steps();
  for (int axis = 0; axis < 3; ++axis) {
    if (samples.size[axis] == 1) steps[axis] = {};
  }
  const DualFrame of_steps = frame_of(steps);
  for_each_grid_run("image gradient", samples.size, [=] SLUICE_WORKLET(const GridRun& run) {
    const Reach reach = samples.reach_at(run.index);
    DualFrame frame = of_steps;
    for (int axis = 0; axis < 3; ++axis) {
      frame.gradients[axis] = frame.gradients[axis] * (reach.span(axis) == 2 ? 0.5 : 1);
    }
    const int width = samples.components;
    const Neighbours around = samples.offsets(reach);
    const Id first = run.first;
    const Real* values = samples.values + first * width;
    if (width == 1) {
      return differentiate_scalars(values, run.length, around, frame, out.gradients() + 3 * first);
    }
    for (Id lane = 0; lane < run.length; ++lane) {
      out.set(first + lane, width, [&](int component) SLUICE_INLINED {
        return frame.gradient_of(around.changes(values + lane * width + component));
      });
    }
  });
}

template <class Real>
void differentiate_curved(const Samples<Real>& samples, const DerivativeWriter<Real>& out) {
  for_each_grid_run({"grid gradient", 1024}, samples.size, [=] SLUICE_WORKLET(const GridRun& run) {
    const Reach reach = samples.reach_at(run.index);
    for (Id n = 0; n < run.length; ++n) {
      differentiate_at(samples, {run.index[0] + n, run.index[1], run.index[2]}, run.first + n,
                       reach, out);
    }
  });
}

/// A difference of point values runs along an edge of some visible cell.
SLUICE_FUNCTION void stop_at_hidden_edges(Reach& reach, unsigned visible_around) {
  for (int axis = 0; axis < 3; ++axis) {
    const unsigned cells_ahead = axis == 0 ? 0xaa : axis == 1 ? 0xcc : 0xf0;
    if ((visible_around & cells_ahead) == 0) reach.ahead[axis] = 0;
    if ((visible_around & ~cells_ahead) == 0) reach.back[axis] = 0;
  }
}

SLUICE_FUNCTION void stop_at_hidden_cells(Reach& reach, HiddenCellBits hidden, Id cell,
                                          const MdIndex<3>& strides) {
  for (int axis = 0; axis < 3; ++axis) {
    if (hidden[cell] || hidden[cell + reach.ahead[axis] * strides[axis]]) reach.ahead[axis] = 0;
    if (hidden[cell] || hidden[cell - reach.back[axis] * strides[axis]]) reach.back[axis] = 0;
  }
}

/// Takes anew the differences that reached into hidden cells.
template <class Real>
void leave_out_hidden(const Samples<Real>& samples, bool is_at_points, HiddenCellBits hidden,
                      const DerivativeWriter<Real>& out) {
  MdIndex<3> cells = samples.size;
  for (Id& size : cells) size = std::max<Id>(size - 1, 1);
  for_each_3d("gradient beside hidden cells", samples.size,
              [=] SLUICE_WORKLET(Id i, Id j, Id k, Id sample) {
                const Reach whole = samples.reach_at({i, j, k});
                Reach reach = whole;
                if (is_at_points) {
                  stop_at_hidden_edges(reach, hidden.visible_around({i, j, k}, cells));
                } else {
                  stop_at_hidden_cells(reach, hidden, sample, samples.strides);
                }
                if (reach.span(0) != whole.span(0) || reach.span(1) != whole.span(1) ||
                    reach.span(2) != whole.span(2)) {
                  differentiate_at(samples, {i, j, k}, sample, reach, out);
                }
              });
}

Derivatives differentiate(const Dataset& grid, const ChosenField& chosen, Derivatives arrays) {
  const bool is_at_points = chosen.association == Association::point;
  const Geometry geometry = is_at_points ? grid.geometry : cell_centres(grid.geometry);
  const GridPoints points(geometry);
  const MdIndex<3> size = Lattice(*extent_of(geometry)).size();
  const AnyArray values = as_reals(chosen.field.values);
  const BitField hidden = hidden_cell_bits(grid);
  with_real_type(values.type(), [&]<class Real>() {
    const Samples<Real> samples{read(values.as<Real>()),
                                chosen.field.components,
                                size,
                                {1, size[0], size[0] * size[1]},
                                read(points)};
    const DerivativeWriter<Real> out(arrays, this_device());
    samples.points.is_image() ? differentiate_image(samples, out)
                              : differentiate_curved(samples, out);
    if (!hidden.empty()) leave_out_hidden(samples, is_at_points, {read(hidden)}, out);
  });
  return arrays;
}

SLUICE_IMPLEMENT(differentiate_grid_on, differentiate);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
