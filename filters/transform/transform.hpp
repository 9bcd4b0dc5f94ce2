#pragma once

#include <sluice/data/field_choice.hpp>

#include <array>
#include <optional>
#include <vector>

namespace sluice {

/// The steps are taken in the order of these members. Angles are in degrees, and turn anticlockwise
/// as seen from the tip of their axis.
struct TransformOptions {
  /// One factor for all axes, or three.
  std::vector<double> scale{1};
  double rotate_x = 0;
  double rotate_y = 0;
  double rotate_z = 0;
  /// The axis that `angle` turns about.
  std::optional<std::array<double, 3>> rotate_vector;
  std::optional<double> angle;
  /// What scaling and rotation leave in place.
  std::array<double, 3> point{};
  std::array<double, 3> translate{};
  /// An affine 4 by 4 matrix or a 3 by 3 one, row after row.
  std::vector<double> matrix;
  /// Turns every floating-point field of three components, not only the active vectors.
  bool transform_all_input_vectors = false;
  FieldNames carry;
  /// Whether float32 points become float64. By default they do if they move so far, as to map
  /// coordinates, that they would lose 6 bits or more.
  std::optional<bool> widens_points;
};

/// Throws UsageError for options that are wrong whatever the data.
void check(const TransformOptions& options);

/// Moves a dataset as a whole, and turns its normals and active vectors with it. An image stays an
/// image unless it is sheared, and a rectilinear grid stays one unless it is turned.
Dataset transform(const Dataset& input, const TransformOptions& options,
                  const Device& device = cpu());

}  // namespace sluice
