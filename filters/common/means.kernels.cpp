#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/hints.hpp>
#include <sluice/filters/common/cloud.hpp>
#include <sluice/filters/common/grid_runs.hpp>
#include <sluice/filters/common/hidden_cell_bits.hpp>
#include <sluice/filters/common/lattice.hpp>
#include <sluice/filters/common/means.hpp>
#include <sluice/filters/common/move_fields.hpp>
#include <sluice/filters/common/real_values.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Item (i, j, k) of the result is the mean of the 2 by 2 by 2 items from (i, j, k) - `back` on.
/// Past the grid's edge the nearest item stands in, which leaves a plain mean of those within it.
template <class Real>
Array<Real> box_means(const Array<Real>& values, int components, const MdIndex<3>& from,
                      const MdIndex<3>& to, Id back) {
  Array<Real> means(to[0] * to[1] * to[2] * components);
  const Real* in = read(values);
  Real* out = write(means);
  for_each_grid_run("box means", to, [=] SLUICE_WORKLET(const GridRun& run) {
    const Real* corner = in;
    MdIndex<3> next{};
    for (Id axis = 0, stride = components; axis < 3; stride *= from[axis++]) {
      const Id low = std::max<Id>(run.index[axis] - back, 0);
      corner += low * stride;
      next[axis] = (std::min(run.index[axis] - back + 1, from[axis] - 1) - low) * stride;
    }
    Real* __restrict target = out + run.first * components;
    for (Id n = 0; n < run.length * components; ++n) {
      // In pairs, so that a constant stays exactly what it is.
      const auto pair = [&](Id at) { return double{corner[n + at]} + corner[n + at + next[0]]; };
      const double sum = (pair(0) + pair(next[1])) + (pair(next[2]) + pair(next[2] + next[1]));
      target[n] = stored_as<Real>(sum / 8);
    }
  });
  return means;
}

/// Takes the mean anew at the points that have a hidden cell.
template <class Real>
void leave_out_hidden(const Array<Real>& values, int components, const Lattice& lattice,
                      HiddenCellBits hidden, Array<Real>& means) {
  const MdIndex<3> cells = lattice.of_cells().size();
  const Real* in = read(values);
  Real* out = write(means);
  for_each_3d(
      "leave out hidden cells", lattice.size(), [=] SLUICE_WORKLET(Id i, Id j, Id k, Id point) {
        const unsigned visible = hidden.visible_around({i, j, k}, cells);
        if (visible == HiddenCellBits{}.visible_around({i, j, k}, cells)) return;
        for (int component = 0; component < components; ++component) {
          double sum = 0;
          for (const auto entry : SetBits(visible, 0)) {
            const Id row = j - 1 + (entry.bit >> 1 & 1) + cells[1] * (k - 1 + (entry.bit >> 2));
            sum += in[(i - 1 + (entry.bit & 1) + cells[0] * row) * components + component];
          }
          out[point * components + component] = stored_as<Real>(sum / count_bits(visible));
        }
      });
}

template <class Real>
AnyArray grid_means_at_points(const Extent& extent, const Array<Real>& values, int components,
                              const BitField& hidden) {
  const Lattice lattice(extent);
  Array<Real> means = box_means(values, components, lattice.of_cells().size(), lattice.size(), 1);
  if (!hidden.empty()) leave_out_hidden(values, components, lattice, {read(hidden)}, means);
  return means;
}

template <class Index, class Real>
AnyArray mesh_means_at_cells(const Cells& cells, const Array<Real>& values, int components) {
  const CellsView<Index> view = cells.read<Index>(this_device());
  Array<Real> means(cells.count * components);
  const Real* in = read(values);
  Real* out = write(means);
  for_each("means at cells", cells.count, [=] SLUICE_WORKLET(Id cell) {
    const Index* ids = view.points(cell);
    const Id size = view.size(cell);
    for (int component = 0; component < components; ++component) {
      double sum = 0;
      for (Id n = 0; n < size; ++n) {
        keep_loop_scalar();
        sum += in[Id{ids[n]} * components + component];
      }
      out[cell * components + component] = stored_as<Real>(sum / static_cast<double>(size));
    }
  });
  return means;
}

/// For each point, the sum of each component and then the number of cells.
template <class Index, class Real>
Array<double> sum_at_points(const Cells& cells, const PointShares& shares, HiddenCellBits hidden,
                            const Array<Real>& values, int components) {
  const CellsView<Index> view = cells.read<Index>(this_device());
  Array<double> sums = filled(shares.point_count * (components + 1), 0.0);
  const Real* in = read(values);
  double* out = write(sums);
  for_each_cell_of_share("sums at points", shares, [=] SLUICE_WORKLET(Id cell, PointRange share) {
    if (hidden[cell]) return;
    const Index* ids = view.points(cell);
    const Id size = view.size(cell);
    with_known_components(components, [&](int width) SLUICE_INLINED {
      const Real* __restrict tuple = in + cell * width;
      for (Id n = 0; n < size; ++n) {
        const Id point = ids[n];
        if (!share.has(point)) continue;
        double* __restrict sum = out + point * (width + 1);
        for (int component = 0; component < width; ++component) sum[component] += tuple[component];
        sum[width] += 1;
      }
    });
  });
  return sums;
}

template <class Real>
AnyArray mesh_means_at_points(const Cells& cells, const PointShares& shares, const BitField& hidden,
                              const Array<Real>& values, int components) {
  const Array<double> sums = with_index_type(cells.index_type(), [&]<class Index>() {
    return sum_at_points<Index>(cells, shares, {read(hidden)}, values, components);
  });
  Array<Real> means(shares.point_count * components);
  const double* in = read(sums);
  Real* out = write(means);
  for_each("means at points", shares.point_count, [=] SLUICE_WORKLET(Id point) {
    const double* sum = in + point * (components + 1);
    for (int component = 0; component < components; ++component) {
      keep_loop_scalar();
      out[point * components + component] = stored_as<Real>(sum[component] / sum[components]);
    }
  });
  return means;
}

/// Whether a field is a quantity, rather than a name, a flag or a part of its cells' shape.
bool has_means(const Field& field) {
  return !field.holds_strings() && field.name != ghost::field_name &&
         field.role != Role::global_ids && field.role != Role::pedigree_ids &&
         field.role != Role::process_ids && field.role != Role::rational_weights &&
         field.role != Role::higher_order_degrees;
}

/// The points' active fields stay active, so the default field is the same afterwards.
Role role_at_points(const Fields& point_fields, const Field& arriving) {
  const Field* replaced = find_field(point_fields, arriving.name);
  if (replaced != nullptr && replaced->role != Role::none) return replaced->role;
  return find_field(point_fields, arriving.role) == nullptr ? arriving.role : Role::none;
}

Dataset move_to_points(const Dataset& input, bool keeps_originals) {
  if (std::ranges::none_of(input.cell_fields, has_means)) return input;
  const MeansAtPoints means(input);
  Dataset output = input;
  for (const Field& field : input.cell_fields) {
    if (!has_means(field)) continue;
    Field moved = field.with_values(means(field.values, field.components));
    moved.role = role_at_points(output.point_fields, field);
    set_field(output.point_fields, std::move(moved));
  }
  if (!keeps_originals) std::erase_if(output.cell_fields, has_means);
  return output;
}

Dataset move_to_cells(const Dataset& dataset, bool keeps_originals) {
  const Dataset input = with_vertices(dataset);
  Dataset output = input;
  for (const Field& field : input.point_fields) {
    if (!has_means(field)) continue;
    Field moved = field.with_values(means_at_cells(input.geometry, field.values, field.components));
    const Field* replaced = find_field(output.cell_fields, field.name);
    if (replaced != nullptr && moved.role == Role::none) moved.role = replaced->role;
    set_field(output.cell_fields, std::move(moved));
  }
  if (!keeps_originals) std::erase_if(output.point_fields, has_means);
  return output;
}

SLUICE_IMPLEMENT(move_to_points_on, move_to_points);
SLUICE_IMPLEMENT(move_to_cells_on, move_to_cells);

}  // namespace

AnyArray means_at_cells(const Geometry& geometry, const AnyArray& values, int components) {
  AnyArray reals = as_reals(values);
  if (reals.empty()) return reals;
  return with_real_type(reals.type(), [&]<class Real>() -> AnyArray {
    if (const Extent* extent = extent_of(geometry)) {
      const Lattice lattice(*extent);
      return box_means(reals.as<Real>(), components, lattice.size(), lattice.of_cells().size(), 0);
    }
    const Cells& cells = std::get<Mesh>(geometry).cells;
    return cells.index_type() == ValueType::int32
               ? mesh_means_at_cells<std::int32_t>(cells, reals.as<Real>(), components)
               : mesh_means_at_cells<std::int64_t>(cells, reals.as<Real>(), components);
  });
}

MeansAtPoints::MeansAtPoints(const Dataset& dataset)
    : dataset_(dataset), hidden_(hidden_cell_bits(dataset)) {
  if (const auto* mesh = std::get_if<Mesh>(&dataset.geometry)) shares_ = share_points(*mesh);
}

AnyArray MeansAtPoints::operator()(const AnyArray& values, int components) const {
  const AnyArray reals = as_reals(values);
  if (dataset_.point_count() == 0) return {reals.type(), 0};
  return with_real_type(reals.type(), [&]<class Real>() {
    if (const Extent* extent = extent_of(dataset_.geometry)) {
      return grid_means_at_points(*extent, reals.as<Real>(), components, hidden_);
    }
    return mesh_means_at_points(std::get<Mesh>(dataset_.geometry).cells, shares_, hidden_,
                                reals.as<Real>(), components);
  });
}

Geometry cell_centres(const Geometry& geometry) {
  const auto centres_of = [](const Geometry& cells, const AnyArray& points, int components) {
    return means_at_cells(cells, as_reals(points, ValueType::float64), components);
  };
  if (const auto* mesh = std::get_if<Mesh>(&geometry)) {
    return Mesh{centres_of(geometry, mesh->points, 3)};
  }
  const Extent& points = *extent_of(geometry);
  Extent cells = points;
  for (Id& size : cells.size) size -= size > 1 ? 1 : 0;
  if (const auto* grid = std::get_if<CurvilinearGrid>(&geometry)) {
    return CurvilinearGrid{cells, centres_of(geometry, grid->points, 3)};
  }
  if (const auto* grid = std::get_if<RectilinearGrid>(&geometry)) {
    RectilinearGrid centres{cells};
    for (int axis = 0; axis < 3; ++axis) {
      centres.coordinates[axis] =
          centres_of(Image{{{points.size[axis], 1, 1}}}, grid->coordinates[axis], 1);
    }
    return centres;
  }
  Image image = std::get<Image>(geometry);
  image.extent.first = {};
  image.origin = image.position(
      {points.size[0] > 1 ? 0.5 : 0, points.size[1] > 1 ? 0.5 : 0, points.size[2] > 1 ? 0.5 : 0});
  image.extent = cells;
  image.whole.reset();
  return image;
}

}  // namespace sluice::SLUICE_DEVICE
