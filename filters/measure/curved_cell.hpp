#pragma once

#include <sluice/filters/measure/linear_cells.hpp>
#include <sluice/filters/measure/quadrature.hpp>

namespace sluice::measuring {

/// A number for each Gauss point of a group. A CPU has both in one register, which its compiler
/// does not find out by itself.
#ifdef SLUICE_COMPILING_FOR_GPU
struct Lanes {
  double first;
  double second;

  SLUICE_FUNCTION double operator[](int lane) const { return lane == 0 ? first : second; }
  SLUICE_FUNCTION Lanes operator+(Lanes b) const { return {first + b.first, second + b.second}; }
  SLUICE_FUNCTION Lanes operator*(Lanes b) const { return {first * b.first, second * b.second}; }
};
#else
using Lanes [[gnu::vector_size(16)]] = double;
#endif

/// Measures a cell by quadrature, in the manner of linear_cells.hpp.
class CurvedCell {
 public:
  SLUICE_FUNCTION CurvedCell(const Cell& cell, const QuadratureTable::View& table, Id rule,
                             const PointReader& points)
      : cell_(cell),
        table_(table),
        rule_(table.rules[rule]),
        points_(points),
        origin_(points[cell[0]]) {}

  SLUICE_OUT_OF_LINE CellSize measure(const Tally& tally) const {
    // Every group of Gauss points reads every node, so the first of them are kept at hand.
    double offsets[at_hand][3];
    for (Id node = 1; node < std::min(cell_.size(), Id{at_hand}); ++node) {
      const Vector offset = points_[cell_[node]] - origin_;
      offsets[node][0] = offset.x;
      offsets[node][1] = offset.y;
      offsets[node][2] = offset.z;
    }
    CellSize size{rule_.dimension};
    for (int first = 0; first < rule_.group_count; first += batch) {
      const int count = std::min(int{batch}, rule_.group_count - first);
      Lanes sizes[batch];
      for (int group = 0; group < count; ++group)
        sizes[group] = sizes_at(first + group, offsets, size);
      if (tally.has_point_fields()) share_out(first, count, sizes, tally);
    }
    return size;
  }

 private:
  using Samples = QuadratureTable::Samples;
  static constexpr int at_hand = 27;
  /// The groups whose sizes are shared out among the nodes together.
  static constexpr int batch = 16;

  SLUICE_FUNCTION static Lanes lanes_of(const QuadratureTable::Numbers& numbers) {
    return Lanes{numbers[0], numbers[1]};
  }

  SLUICE_FUNCTION const Samples* samples_of(int group) const {
    return table_.samples + rule_.first_samples + group * cell_.size();
  }

  /// The size that each Gauss point of a group stands for, which is also added to `whole`.
  SLUICE_FUNCTION Lanes sizes_at(int group, const double (*offsets)[3], CellSize& whole) const {
    const Samples* samples = samples_of(group);
    Lanes x[3]{};
    Lanes y[3]{};
    Lanes z[3]{};
    const auto add = [&](Id node, const Vector& offset) SLUICE_INLINED {
      for (int axis = 0; axis < 3; ++axis) {
        const Lanes slopes = lanes_of(samples[node].slopes[axis]);
        x[axis] = x[axis] + Lanes{offset.x, offset.x} * slopes;
        y[axis] = y[axis] + Lanes{offset.y, offset.y} * slopes;
        z[axis] = z[axis] + Lanes{offset.z, offset.z} * slopes;
      }
    };
    for (Id node = 1; node < std::min(cell_.size(), Id{at_hand}); ++node)
      add(node, {offsets[node][0], offsets[node][1], offsets[node][2]});
    for (Id node = at_hand; node < cell_.size(); ++node) add(node, points_[cell_[node]] - origin_);

    const auto size_at = [&](int lane) SLUICE_INLINED {
      const Vector along{x[0][lane], y[0][lane], z[0][lane]};
      const Vector normal = cross(along, {x[1][lane], y[1][lane], z[1][lane]});
      const Vector third{x[2][lane], y[2][lane], z[2][lane]};
      const double weight = table_.weights[rule_.first_group + group][lane];
      if (rule_.dimension == 3) return weight * std::abs(dot(normal, third));
      if (rule_.dimension == 1) return weight * length_of(along);
      whole.cone += weight * dot(origin_ + third, normal) / 3;
      return weight * length_of(normal);
    };
    const Lanes sizes{size_at(0), size_at(1)};
    whole.size += sizes[0] + sizes[1];
    return sizes;
  }

  /// Five nodes at a time, which divides the commonest cells' and keeps the adders busy.
  SLUICE_FUNCTION void share_out(int first_group, int count, const Lanes* sizes,
                                 const Tally& tally) const {
    constexpr int width = 5;
    for (Id first = 0; first < cell_.size(); first += width) {
      const auto node = [&](int n) SLUICE_INLINED { return std::min(first + n, cell_.size() - 1); };
      Lanes sums[width]{};
      for (int group = 0; group < count; ++group) {
        const Samples* samples = samples_of(first_group + group);
        for (int n = 0; n < width; ++n)
          sums[n] = sums[n] + lanes_of(samples[node(n)].values) * sizes[group];
      }
      Shares<width> shares;
      for (int n = 0; n < width; ++n) {
        shares.ids[n] = cell_[node(n)];
        shares.weights[n] = first + n < cell_.size() ? sums[n][0] + sums[n][1] : 0;
      }
      tally.add_points(rule_.dimension, shares);
    }
  }

  const Cell& cell_;
  const QuadratureTable::View& table_;
  QuadratureTable::Rule rule_;
  const PointReader& points_;
  Vector origin_;
};

}  // namespace sluice::measuring
