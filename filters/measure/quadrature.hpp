#pragma once

#include <sluice/algorithms/array.hpp>
#include <sluice/filters/common/subdivision.hpp>

namespace sluice {

/// Whether a cell of this type is measured by quadrature over its shape functions.
SLUICE_FUNCTION bool is_curved(CellType type) {
  return type >= CellType::quadratic_edge && type != CellType::quadratic_polygon &&
         type != CellType::polyhedron;
}

/// The shape functions of some layouts at Gauss points, in flat arrays for worklets. There are
/// enough points for a volume, or an enclosed volume, to be exact.
class QuadratureTable {
 public:
  /// Points come in groups, which fill a CPU's vector. The last is padded.
  static constexpr int group_size = 2;
  using Numbers = std::array<double, group_size>;

  /// One node's shape function at one group of points.
  struct alignas(16) Samples {
    Numbers values;
    /// A 2D cell has the values again as the third, which then sums to a position.
    std::array<Numbers, 3> slopes;
  };

  struct Rule {
    int dimension;
    int group_count;
    Id first_group;
    /// Group after group, each with all nodes.
    Id first_samples;
  };

  struct View {
    const Rule* rules;
    const Numbers* weights;
    const Samples* samples;
  };

  QuadratureTable() = default;
  /// A rule for each layout; an empty one where it is not curved. Throws Error.
  explicit QuadratureTable(std::span<const CellLayout> layouts);

  View read(const Device& device) const {
    return {rules_.read(device), weights_.read(device), samples_.read(device)};
  }

 private:
  Array<Rule> rules_;
  Array<Numbers> weights_;
  Array<Samples> samples_;
};

}  // namespace sluice
