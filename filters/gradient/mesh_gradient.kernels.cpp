// A cell's gradient at a place follows from the slopes there of its nodes' weights: applied to the
// positions they give the cell's edges, and applied to the values the changes along those. A point
// takes the mean of what its cells give at it.

#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/hints.hpp>
#include <sluice/filters/common/cell_bases.hpp>
#include <sluice/filters/common/cell_reader.hpp>
#include <sluice/filters/common/dual_frame.hpp>
#include <sluice/filters/common/hidden_cell_bits.hpp>
#include <sluice/filters/common/irregular_cell.hpp>
#include <sluice/filters/common/means.hpp>
#include <sluice/filters/gradient/derivative_writer.hpp>

#include <set>

namespace sluice::SLUICE_DEVICE {
namespace {

/// The slopes at one place of a part of a cell, from its basis.
struct TabledSlopes {
  const Cell& cell;
  Id part;
  const CellBasis::Slope* begin;
  const CellBasis::Slope* end;
  /// The point that positions and values are taken relative to.
  Id base;

  template <class Visit>
  SLUICE_FUNCTION void for_each(const Visit& visit) const {
    for (const CellBasis::Slope* slope = begin; slope < end; ++slope) {
      visit(cell[part + slope->node], slope->along_axes);
    }
  }
};

/// Slopes that give the linear function which best fits an irregular cell's values: each node's
/// offset from the centre, along axes that span the cell.
struct FittedSlopes {
  const Cell& cell;
  const PointReader& points;
  Id base;
  Vector centre;
  std::array<Vector, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  SLUICE_FUNCTION FittedSlopes(const Cell& of, const PointReader& positions, int dimension)
      : cell(of), points(positions), base(of[0]), centre(centre_of(of, positions)) {
    if (dimension == 3) return;
    Vector normal;
    Vector previous = points[around_polygon(cell, cell.size() - 1)] - centre;
    axes[0] = previous;
    for (Id corner = 0; corner < cell.size(); ++corner) {
      const Vector next = points[around_polygon(cell, corner)] - centre;
      normal = normal + cross(previous, next);
      if (dot(next, next) > dot(axes[0], axes[0])) axes[0] = next;
      previous = next;
    }
    axes[1] = normalized(cross(normal, axes[0]));
    axes[0] = normalized(cross(axes[1], normal));
  }

  template <class Visit>
  SLUICE_FUNCTION void for_each(const Visit& visit) const {
    for (Id node = 1; node < cell.size(); ++node) {
      const Vector offset = points[cell[node]] - centre;
      visit(cell[node], Vector{dot(axes[0], offset), dot(axes[1], offset), dot(axes[2], offset)});
    }
  }
};

/// For each point or cell, the sum of each component's gradients, and then their number.
struct Sums {
  double* values;
  int components;

  SLUICE_FUNCTION double* of(Id item) const { return values + item * (3 * components + 1); }
  SLUICE_FUNCTION double& count(Id item) const { return of(item)[3 * components]; }

  SLUICE_FUNCTION void add(Id item, int component, const Vector& gradient) const {
    double* sum = of(item) + 3 * component;
    sum[0] += gradient.x;
    sum[1] += gradient.y;
    sum[2] += gradient.z;
    if (component == 0) count(item) += 1;
  }
};

/// The nodes of a cell that one gradient counts for.
struct NodesInShare {
  const Cell& cell;
  PointRange share;
  const Sums& sums;
  Id begin;
  Id end;

  /// A point that cells of a higher dimension have settled has a negative count.
  SLUICE_FUNCTION bool takes(Id point) const { return share.has(point) && sums.count(point) >= 0; }

  SLUICE_FUNCTION bool takes_any() const {
    for (Id node = begin; node < end; ++node) {
      if (takes(cell[node])) return true;
    }
    return false;
  }

  SLUICE_FUNCTION void operator()(int component, const Vector& gradient) const {
    for (Id node = begin; node < end; ++node) {
      if (takes(cell[node])) sums.add(cell[node], component, gradient);
    }
  }
};

template <class Real>
struct MeshField {
  CellReader cells;
  CellBases::View bases;
  HiddenCellBits hidden;
  PointReader points;
  const Real* values;
  int components;

  /// Calls `take(int component, Vector gradient)`, or returns false if the cell is flat there.
  template <class Slopes, class Take>
  SLUICE_FUNCTION bool differentiate(int dimension, const Slopes& slopes, const Take& take) const {
    const Vector origin = points[slopes.base];
    std::array<Vector, 3> edges{};
    slopes.for_each([&](Id point, const Vector& slope)
                        SLUICE_INLINED { add_to_edges(edges, points[point] - origin, slope); });
    const DualFrame frame = dual_frame(dimension, edges);
    if (!frame.exists) return false;
    for (int component = 0; component < components; ++component) {
      const double base = values[slopes.base * components + component];
      Vector changes;
      slopes.for_each([&](Id point, const Vector& slope) SLUICE_INLINED {
        changes = changes + slope * (values[point * components + component] - base);
      });
      take(component, frame.gradient_of(changes));
    }
    return true;
  }

  /// At a node of a part, or for `row` one past them at its centre. A node at which the cell is
  /// collapsed takes the centre's gradient.
  template <class Take>
  SLUICE_FUNCTION void in_part(const CellBasis& basis, const Cell& cell, Id part, int row,
                               const Take& take) const {
    for (;; row = basis.part_size) {
      const bool is_centre = row == basis.part_size;
      const int* first = bases.rows + basis.first_row + row;
      const TabledSlopes slopes{cell, part, bases.slopes + first[0], bases.slopes + first[1],
                                cell[part + (is_centre ? 0 : row)]};
      if (differentiate(basis.dimension, slopes, take) || is_centre) return;
    }
  }

  template <class Take>
  SLUICE_OUT_OF_LINE void in_irregular(int dimension, const Cell& cell, const Take& take) const {
    differentiate(dimension, FittedSlopes(cell, points, dimension), take);
  }
};

template <class Real>
void sum_at_points(const MeshField<Real>& field, const PointShares& shares, int dimension,
                   const Sums& sums) {
  for_each_cell_of_share(
      "gradients at points", shares, [=] SLUICE_WORKLET(Id id, PointRange share) {
        const Cell cell = field.cells[id];
        const CellBasis& basis = *field.bases.find(cell.type(), cell.size(), id);
        if (basis.dimension != dimension || field.hidden[id]) return;
        if (basis.kind == CellBasis::Kind::irregular) {
          const NodesInShare nodes{cell, share, sums, 0, cell.size()};
          if (nodes.takes_any()) field.in_irregular(dimension, cell, nodes);
          return;
        }
        const int alike = basis.is_affine ? basis.part_size : 1;
        for (Id part = 0; part + basis.part_size <= cell.size(); ++part) {
          for (int row = 0; row < basis.part_size; row += alike) {
            const NodesInShare nodes{cell, share, sums, part + row, part + row + alike};
            if (nodes.takes_any()) field.in_part(basis, cell, part, row, nodes);
          }
        }
      });
}

/// A wall's triangles know nothing of the change across the wall. So the dimensions are taken from
/// the highest down, and a point keeps what the first gives it.
template <class Real>
void sum_by_dimension(const MeshField<Real>& field, const Mesh& mesh, const CellBases& bases,
                      const Sums& sums) {
  std::set<int, std::greater<>> dimensions;
  for (const CellBasis& basis : bases.bases()) dimensions.insert(basis.dimension);
  dimensions.erase(0);
  const PointShares shares = share_points(mesh);
  for (const int dimension : dimensions) {
    sum_at_points(field, shares, dimension, sums);
    if (dimension == *dimensions.rbegin()) break;
    for_each("settle points", shares.point_count,
             [=] SLUICE_WORKLET(Id point) { sums.count(point) = -std::abs(sums.count(point)); });
  }
}

template <class Real>
void sum_at_cells(const MeshField<Real>& field, Id cell_count, const Sums& sums) {
  for_each({"gradients at cells", 512}, cell_count, [=] SLUICE_WORKLET(Id id) {
    const Cell cell = field.cells[id];
    const CellBasis& basis = *field.bases.find(cell.type(), cell.size(), id);
    if (basis.dimension == 0 || field.hidden[id]) return;
    const auto add = [&](int component, const Vector& gradient) {
      sums.add(id, component, gradient);
    };
    if (basis.kind == CellBasis::Kind::irregular)
      return field.in_irregular(basis.dimension, cell, add);
    for (Id part = 0; part + basis.part_size <= cell.size(); ++part) {
      field.in_part(basis, cell, part, basis.part_size, add);
    }
  });
}

template <class Real>
void write_means(const Sums& sums, Id count, const DerivativeWriter<Real>& out) {
  for_each("mean gradients", count, [=] SLUICE_WORKLET(Id item) {
    const double share = 1 / std::abs(sums.count(item));
    out.set(item, sums.components,
            [&](int component) { return load_triple(sums.of(item), component) * share; });
  });
}

Derivatives differentiate(const Dataset& dataset, const ChosenField& chosen, Derivatives arrays) {
  const Mesh& mesh = std::get<Mesh>(dataset.geometry);
  const bool is_at_points = chosen.association == Association::point;
  const int components = chosen.field.components;
  const Id count = chosen.field.tuple_count();
  const CellBases bases = bases_of(dataset);
  const BitField hidden = hidden_cell_bits(dataset);
  const AnyArray values = is_at_points ? as_reals(chosen.field.values)
                                       : MeansAtPoints(dataset)(chosen.field.values, components);
  Array<double> totals = filled(count * (3 * components + 1), 0.0);
  const Sums sums{write(totals), components};
  with_real_type(values.type(), [&]<class Real>() {
    const MeshField<Real> field{CellReader(dataset.geometry, this_device()),
                                read(bases),
                                {read(hidden)},
                                PointReader(mesh.points, this_device()),
                                read(values.as<Real>()),
                                components};
    is_at_points ? sum_by_dimension(field, mesh, bases, sums) : sum_at_cells(field, count, sums);
    write_means(sums, count, DerivativeWriter<Real>(arrays, this_device()));
  });
  return arrays;
}

SLUICE_IMPLEMENT(differentiate_mesh_on, differentiate);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
