#pragma once

#include <sluice/filters/common/lattice.hpp>
#include <sluice/filters/common/vector.hpp>

#include <optional>

namespace sluice {

/// Where the points of any kind of grid lie, by their indices in its Lattice.
class GridPoints {
 public:
  class View {
   public:
    /// What the points of one word share.
    struct Run {
      Lattice::Place place;
      Id first_point;
      /// In an image, the position of the row's first point.
      Vector start;
    };

    SLUICE_FUNCTION bool is_image() const { return kind_ == Kind::image; }
    SLUICE_FUNCTION bool is_curvilinear() const { return kind_ == Kind::curvilinear; }

    SLUICE_FUNCTION Run run(const Lattice& lattice, const Lattice::Place& at) const {
      return {at, lattice.first_point(at), row_start(at.j, at.k)};
    }

    SLUICE_FUNCTION Vector position(const Run& run, int bit) const {
      const Id i = run.place.i + bit;
      if (is_image()) return run.start + steps_[0] * static_cast<double>(i);
      return position(i, run.place.j, run.place.k, run.first_point + bit);
    }

    SLUICE_FUNCTION Vector position(Id i, Id j, Id k, Id point) const {
      if (is_image()) return row_start(j, k) + steps_[0] * static_cast<double>(i);
      if (is_curvilinear()) return points_[point];
      return along_[0][i] + along_[1][j] + along_[2][k];
    }

    SLUICE_FUNCTION Vector position(const Lattice& lattice, const std::array<Id, 3>& index) const {
      const auto [i, j, k] = index;
      return position(i, j, k, lattice.first_point({0, i, j, k}));
    }

    /// In an image, the vectors from any point to the next along each axis.
    SLUICE_FUNCTION const std::array<Vector, 3>& image_steps() const { return steps_; }

    /// The vector from a point to the next along an axis, `stride` ids further on.
    SLUICE_FUNCTION Vector edge(const Run& run, int bit, int axis, Id stride) const {
      if (is_image()) return steps_[axis];
      const Id point = run.first_point + bit;
      if (is_curvilinear()) return points_[point + stride] - points_[point];
      const Id index = axis == 0 ? run.place.i + bit : axis == 1 ? run.place.j : run.place.k;
      return along_[axis][index + 1] - along_[axis][index];
    }

   private:
    friend GridPoints;
    enum class Kind : std::uint8_t { image, rectilinear, curvilinear };

    SLUICE_FUNCTION Vector row_start(Id j, Id k) const {
      return origin_ + steps_[1] * static_cast<double>(first_row_ + j) +
             steps_[2] * static_cast<double>(first_slab_ + k);
    }

    Kind kind_ = Kind::image;
    /// Rows are placed by their indices in the whole image, so that a piece rounds as that does.
    Vector origin_;
    Id first_row_ = 0;
    Id first_slab_ = 0;
    std::array<Vector, 3> steps_;
    std::array<const Vector*, 3> along_{};
    PointReader points_;
  };

  explicit GridPoints(const Geometry& grid);

  /// Whether a 3D grid's cells are inside out, where that is the same for all of them.
  std::optional<bool> is_mirrored() const { return is_mirrored_; }
  View read(const Device& device) const;

 private:
  View view_;
  /// A rectilinear grid's coordinates, as vectors whose sum is a position.
  std::array<Array<Vector>, 3> along_;
  AnyArray points_;
  std::optional<bool> is_mirrored_;
};

}  // namespace sluice
