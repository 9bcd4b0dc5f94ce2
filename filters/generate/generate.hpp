#pragma once

#include <sluice/data/dataset.hpp>

#include <vector>

namespace sluice {

enum class GeneratedKind : std::uint8_t {
  /// sin x cos y + sin y cos z + sin z cos x, with each of x, y and z from 0 to 2 pi `periods`.
  gyroid,
  /// The distance from the centre, in units of half the longest side.
  sphere,
  /// Independent values in [0, 1), decided by `seed`.
  noise
};

enum class GeneratedCells : std::uint8_t {
  image,
  hexahedra,
  /// Six to a cube, around its main diagonal.
  tetrahedra,
  /// The same on each 2 by 2 by 2 cubes, which takes an odd number of points along each axis.
  quadratic_tetrahedra
};

struct GenerateOptions {
  GeneratedKind kind = GeneratedKind::gyroid;
  /// The number of points along every axis, or along x, y and z.
  std::vector<Id> size{64};
  double periods = 2;
  GeneratedCells cells = GeneratedCells::image;
  Id seed = 0;
};

/// Throws UsageError for options that are wrong.
void check(const GenerateOptions& options);

/// A grid of unit spacing with the float32 point field `f`.
Dataset generate(const GenerateOptions& options, const Device& device = cpu());

}  // namespace sluice
