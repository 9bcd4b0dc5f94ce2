#pragma once

// In an image or a rectilinear grid, a position is found along each axis by itself.

#include <sluice/algorithms/hints.hpp>
#include <sluice/algorithms/partition_point.hpp>
#include <sluice/data/geometry.hpp>
#include <sluice/filters/common/dual_frame.hpp>

namespace sluice {

struct PlaceOnAxis {
  Id cell;
  /// From 0 to 1 within the cell. Between two cells it is the lower one's 1.
  double fraction;
  /// The cell's length, and the distance to it.
  double width;
  double miss;
};

struct GridAxis {
  Id cell_count;
  /// To the next point; 0 if the grid is flat.
  Id stride;
  // In an image.
  double first_index;
  double width;
  /// In a rectilinear grid, multiplied by a sign that makes them rise.
  const double* coordinates;

  /// `along` is an index of the whole image, or a rectilinear coordinate with its sign.
  SLUICE_FUNCTION PlaceOnAxis locate(double along) const {
    constexpr double rounding = 1e-9;
    if (stride == 0) {
      return {0, 0, 0,
              std::abs(coordinates ? along - coordinates[0] : (along - first_index) * width)};
    }
    PlaceOnAxis place{0, along - first_index, width, 0};
    if (coordinates == nullptr) {
      const double within = std::min(std::max(0.0, place.fraction - rounding), cell_count - 0.5);
      place.cell = static_cast<Id>(within);
      place.fraction -= static_cast<double>(place.cell);
    } else {
      const double* at = coordinates;
      place.cell = partition_point(cell_count - 1, [=](Id cell) {
        return along - at[cell + 1] > rounding * (at[cell + 1] - at[cell]);
      });
      place.width = at[place.cell + 1] - at[place.cell];
      place.fraction = (along - at[place.cell]) / place.width;
    }
    const double within = std::min(std::max(0.0, place.fraction), 1.0);
    return {place.cell, within, place.width, std::abs(place.fraction - within) * place.width};
  }
};

struct GridLocator {
  Vector origin;
  DualFrame frame;
  std::array<GridAxis, 3> axes;

  SLUICE_FUNCTION std::array<PlaceOnAxis, 3> locate(const Vector& position) const {
    const Vector along = frame.coordinates_of(position - origin);
    return {axes[0].locate(along.x), axes[1].locate(along.y), axes[2].locate(along.z)};
  }

  SLUICE_FUNCTION Id cell_at(const std::array<PlaceOnAxis, 3>& place) const {
    return place[0].cell +
           axes[0].cell_count * (place[1].cell + axes[1].cell_count * place[2].cell);
  }
};

struct GridWeights {
  Id nearest = 0;
  Id first = 0;
  std::array<Id, 3> strides{};
  std::array<double, 3> fractions{};

  SLUICE_FUNCTION GridWeights(const GridLocator& grid, const std::array<PlaceOnAxis, 3>& place) {
    for (int axis = 0; axis < 3; ++axis) {
      strides[axis] = grid.axes[axis].stride;
      fractions[axis] = place[axis].fraction;
      first += place[axis].cell * strides[axis];
      nearest += (place[axis].cell + (fractions[axis] > 0.5 ? 1 : 0)) * strides[axis];
    }
  }

  template <class Visit>
  SLUICE_FUNCTION void for_each(const Visit& visit) const {
    const auto row = [&](Id point, double weight) SLUICE_INLINED {
      visit(point, weight * (1 - fractions[0]));
      visit(point + strides[0], weight * fractions[0]);
    };
    const auto slab = [&](Id point, double weight) SLUICE_INLINED {
      row(point, weight * (1 - fractions[1]));
      row(point + strides[1], weight * fractions[1]);
    };
    slab(first, 1 - fractions[2]);
    slab(first + strides[2], fractions[2]);
  }
};

}  // namespace sluice
