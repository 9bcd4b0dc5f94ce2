#pragma once

// How cells interpolate their nodes, in flat arrays for worklets.

#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/dataset.hpp>
#include <sluice/filters/common/subdivision.hpp>
#include <sluice/filters/common/vector.hpp>

namespace sluice {

/// The shape functions of one layout of cell, as sums of Lagrange polynomials on the unit cell.
struct CellBasis {
  static constexpr int highest_degree = 10;

  enum class Kind : std::uint8_t {
    /// An empty cell.
    none,
    polynomial,
    /// A polygon, a polyhedron, or a prism of five or six sides. It has no terms and no slopes.
    irregular
  };

  /// A part of a node's function: the polynomial that is `weight` at one place of the lattice.
  struct Term {
    double weight;
    int node;
    std::array<std::uint8_t, 3> steps;
  };

  /// The derivatives of a node's function at some place, where they are not 0.
  struct Slope {
    Vector along_axes;
    int node;
  };

  CellLayout layout;
  Kind kind = Kind::none;
  int dimension = 0;
  int degree = 1;
  /// The first axes span a simplex, if they are two or three. Each further one is a line.
  int simplex_axes = 0;
  /// A strip, a polyline or a poly vertex is a chain of parts, which begin at consecutive points.
  int part_size = 0;
  bool is_affine = false;
  Vector centre;
  /// In order of node.
  int first_term = 0;
  int term_count = 0;
  /// There is a row of slopes at each node, and then one at the centre. A row leaves out the node
  /// that values are taken relative to: its own, or for the centre the first.
  int first_row = 0;
};

/// The bases of a dataset's cells.
class CellBases {
 public:
  struct View {
    const CellBasis* bases;
    int count;
    const CellBasis::Term* terms;
    const int* rows;
    const CellBasis::Slope* slopes;
    /// Of each cell along its axes, if the file gives them.
    const double* degrees;

    /// Only a Lagrange cell's size and degrees matter.
    SLUICE_FUNCTION CellLayout layout_of(CellType type, Id size, Id cell) const {
      if (type < CellType::lagrange_curve) return {type, 0, {}, 0};
      CellLayout layout{type, static_cast<int>(std::min<Id>(size, INT32_MAX)), {}, 0};
      for (int axis = 0; axis < 3 && degrees != nullptr; ++axis) {
        const double degree = degrees[3 * cell + axis];
        layout.degrees[axis] = degree >= 1 && degree <= layout.size ? static_cast<int>(degree) : 0;
      }
      return layout;
    }

    /// A mesh has few layouts. Null only while they are being collected.
    SLUICE_FUNCTION const CellBasis* find(CellType type, Id size, Id cell) const {
      for (const CellBasis* basis = bases; basis < bases + count; ++basis) {
        if (basis->layout.type != type) continue;
        if (type < CellType::lagrange_curve) return basis;
        const CellLayout& own = basis->layout;
        const CellLayout wanted = layout_of(type, size, cell);
        if (own.size == wanted.size && own.degrees[0] == wanted.degrees[0] &&
            own.degrees[1] == wanted.degrees[1] && own.degrees[2] == wanted.degrees[2]) {
          return basis;
        }
      }
      return nullptr;
    }
  };

  explicit CellBases(AnyArray degrees = Array<double>()) : degrees_(std::move(degrees)) {}

  /// Throws Error for a layout that has no basis.
  void add(const CellLayout& layout);

  std::span<const CellBasis> bases() const { return bases_.host(); }

  View read(const Device& device) const {
    return {bases_.read(device),  static_cast<int>(bases_.size()),
            terms_.read(device),  rows_.read(device),
            slopes_.read(device), degrees_.as<double>().read(device)};
  }

 private:
  AnyArray degrees_;
  Array<CellBasis> bases_;
  Array<CellBasis::Term> terms_;
  Array<int> rows_;
  Array<CellBasis::Slope> slopes_;
};

namespace SLUICE_DEVICE {

/// Throws Error, which names the type, for a cell that has no basis.
CellBases bases_of(const Dataset& dataset);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
