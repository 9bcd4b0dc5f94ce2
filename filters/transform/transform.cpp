#include <sluice/algorithms/error.hpp>
#include <sluice/filters/transform/transform_kernels.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numbers>

namespace sluice {
namespace {

std::array<double, 3> array_of(const Vector& vector) {
  return {vector.x, vector.y, vector.z};
}

AffineMap rotation(const Vector& direction, double degrees) {
  const double angle = std::remainder(degrees, 360) * std::numbers::pi / 180;
  // Quarter turns are exact, so that what lay along an axis still does.
  const bool is_square = std::remainder(degrees, 90) == 0;
  const double sine = is_square ? std::round(std::sin(angle)) : std::sin(angle);
  const double cosine = is_square ? std::round(std::cos(angle)) : std::cos(angle);
  const Vector axis = normalized(direction);
  AffineMap map;
  for (Vector& column : map.columns) {
    const Vector along = axis * dot(axis, column);
    column = along + (column - along) * cosine + cross(axis, column) * sine;
  }
  return map;
}

AffineMap from_matrix(const std::vector<double>& entries) {
  if (entries.empty()) return {};
  const int side = entries.size() == 9 ? 3 : 4;
  const auto column = [&](int at) {
    return Vector{entries[at], entries[side + at], entries[2 * side + at]};
  };
  return {{column(0), column(1), column(2)}, side == 4 ? column(3) : Vector{}};
}

AffineMap map_for(const TransformOptions& options) {
  const Vector centre = as_vector(options.point);
  AffineMap scaling;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    scaling.columns[axis] = scaling.columns[axis] * options.scale[axis % options.scale.size()];
  }
  return AffineMap{.shift = centre * -1}
      .then(scaling)
      .then(rotation({1, 0, 0}, options.rotate_x))
      .then(rotation({0, 1, 0}, options.rotate_y))
      .then(rotation({0, 0, 1}, options.rotate_z))
      .then(options.angle ? rotation(as_vector(*options.rotate_vector), *options.angle)
                          : AffineMap{})
      .then({.shift = centre + as_vector(options.translate)})
      .then(from_matrix(options.matrix));
}

/// The inverse transpose but for its length, which keeps a normal at right angles to its surface.
AffineMap for_normals(const AffineMap& map) {
  const auto& [x, y, z] = map.columns;
  const double sign = dot(x, cross(y, z)) < 0 ? -1 : 1;
  return {{cross(y, z) * sign, cross(z, x) * sign, cross(x, y) * sign}};
}

Geometry transform_image(const Image& image, const AffineMap& map, const Device& device) {
  Image moved = image;
  moved.origin = array_of(map.of_point(as_vector(image.origin)));
  std::array<Vector, 3> axes;
  for (int axis = 0; axis < 3; ++axis) {
    const Vector before{image.direction[axis], image.direction[3 + axis],
                        image.direction[6 + axis]};
    const Vector after = map.of_vector(before);
    const double ratio = std::sqrt(dot(after, after) / dot(before, before));
    // Rounding in a rotation must not disturb the spacing.
    const double stretch = std::abs(ratio - 1) < 1e-15 ? 1 : ratio;
    moved.spacing[axis] *= stretch;
    for (int row = 0; row < 3; ++row) {
      moved.direction[3 * row + axis] = stretch > 0 ? array_of(after)[row] / stretch : 0;
    }
    axes[axis] = normalized(after);
  }
  bool is_square = true;
  for (int axis = 0; axis < 3; ++axis) {
    // This much is left of a right angle by a matrix that was typed with six digits.
    is_square &=
        dot(axes[axis], axes[axis]) > 0 && std::abs(dot(axes[axis], axes[(axis + 1) % 3])) < 1e-5;
  }
  if (is_square) return moved;
  // An axis that was flattened has no cells left to resolve.
  for (double& spacing : moved.spacing) spacing = spacing == 0 ? 1 : spacing;
  return transform_points_on(device, image, moved.point_type(), map);
}

RectilinearGrid transform_axes(RectilinearGrid grid, ValueType type, const AffineMap& map) {
  for (int axis = 0; axis < 3; ++axis) {
    const double factor = array_of(map.columns[axis])[axis];
    const double shift = array_of(map.shift)[axis];
    const AnyArray before = grid.coordinates[axis];
    grid.coordinates[axis] = with_real_type(type, [&]<class Real>() -> AnyArray {
      Array<Real> moved(before.size());
      with_real_type(before.type(), [&]<class Stored>() {
        std::ranges::transform(before.as<Stored>().host(), moved.write(cpu()),
                               [&](double at) { return static_cast<Real>(at * factor + shift); });
      });
      return moved;
    });
  }
  return grid;
}

Geometry transform_geometry(const Geometry& geometry, const AffineMap& map, bool widens_points,
                            const Device& device) {
  const ValueType type = widens_points ? ValueType::float64 : point_type_of(geometry);
  if (const auto* image = std::get_if<Image>(&geometry))
    return transform_image(*image, map, device);
  const auto* grid = std::get_if<RectilinearGrid>(&geometry);
  if (grid != nullptr && map.keeps_axes()) return transform_axes(*grid, type, map);
  return transform_points_on(device, geometry, type, map);
}

bool is_turned(const Field& field, const TransformOptions& options) {
  if (field.holds_strings() || field.components != 3) return false;
  if (field.role == Role::normals || field.role == Role::vectors || field.role == Role::tangents) {
    return true;
  }
  // Triples of integers are colours or indices.
  return options.transform_all_input_vectors && is_floating(field.values.type()) &&
         field.role != Role::texture_coordinates && field.role != Role::higher_order_degrees;
}

bool only_shifts(const AffineMap& map) {
  return map.keeps_axes() && map.columns[0].x == 1 && map.columns[1].y == 1 &&
         map.columns[2].z == 1;
}

void require_finite(std::string_view name, std::span<const double> numbers) {
  if (std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) return;
  throw UsageError(fmt::format("{} must be finite, not {}", name, fmt::join(numbers, ",")));
}

void check_matrix(const std::vector<double>& matrix) {
  if (!matrix.empty() && matrix.size() != 9 && matrix.size() != 16) {
    throw UsageError(fmt::format("matrix takes 9 or 16 numbers, not {}", matrix.size()));
  }
  require_finite("matrix", matrix);
  if (matrix.size() < 16) return;
  const auto last_row = std::span(matrix).last(4);
  if (!std::ranges::equal(last_row, std::array{0.0, 0.0, 0.0, 1.0})) {
    throw UsageError(fmt::format("matrix goes row by row, and its last row must be 0,0,0,1, not {}",
                                 fmt::join(last_row, ",")));
  }
}

bool widens_by_default(const Dataset& input, const TransformOptions& options,
                       const Device& device) {
  if (!may_need_widening(input.geometry, options) || input.point_count() == 0) return false;
  // One point that lies far enough out spares a pass over them all.
  const auto* mesh = std::get_if<Mesh>(&input.geometry);
  const auto* grid = std::get_if<CurvilinearGrid>(&input.geometry);
  if (mesh != nullptr || grid != nullptr) {
    const AnyArray& points = mesh != nullptr ? mesh->points : grid->points;
    const auto at = [&](Id back) {
      return static_cast<double>(points.value_at(points.size() - back));
    };
    const Reach last = Reach::of({at(3), at(2), at(1)}, {});
    if (!last.empty() && !needs_widening(last, options)) return false;
  }
  return needs_widening(reach_of(input, {}, device), options);
}

}  // namespace

void check(const TransformOptions& options) {
  if (options.scale.size() != 1 && options.scale.size() != 3) {
    throw UsageError(fmt::format("scale takes one number or three, not {}", options.scale.size()));
  }
  if (options.rotate_vector.has_value() != options.angle.has_value()) {
    throw UsageError("rotate_vector and angle go together");
  }
  if (options.rotate_vector) {
    const Vector axis = normalized(as_vector(*options.rotate_vector));
    if (dot(axis, axis) == 0) {
      throw UsageError(fmt::format("rotate_vector must be a direction, not {}",
                                   fmt::join(*options.rotate_vector, ",")));
    }
  }
  require_finite("scale", options.scale);
  require_finite("rotate_x", std::array{options.rotate_x});
  require_finite("rotate_y", std::array{options.rotate_y});
  require_finite("rotate_z", std::array{options.rotate_z});
  require_finite("angle", std::array{options.angle.value_or(0)});
  require_finite("point", options.point);
  require_finite("translate", options.translate);
  check_matrix(options.matrix);
}

bool may_need_widening(const Geometry& geometry, const TransformOptions& options) {
  const Vector shift = map_for(options).shift;
  return dot(shift, shift) > 0 && !std::holds_alternative<Image>(geometry) &&
         point_type_of(geometry) == ValueType::float32;
}

bool needs_widening(const Reach& reach, const TransformOptions& options) {
  if (reach.empty()) return false;
  const AffineMap map = map_for(options);
  double size = 0;
  for (int axis = 0; axis < 3; ++axis) {
    size += std::sqrt(dot(map.columns[axis], map.columns[axis])) *
            std::max(std::abs(reach.min[axis]), std::abs(reach.max[axis]));
  }
  return std::sqrt(dot(map.shift, map.shift)) >= 64 * size;
}

Dataset transform(const Dataset& input, const TransformOptions& options, const Device& device) {
  check(options);
  const AffineMap map = map_for(options);
  Dataset output = keep_fields(input, options.carry);
  const bool widens_points =
      options.widens_points ? *options.widens_points : widens_by_default(input, options, device);
  output.geometry = transform_geometry(input.geometry, map, widens_points, device);
  if (only_shifts(map)) return output;
  for (Fields* fields : {&output.point_fields, &output.cell_fields}) {
    for (Field& field : *fields) {
      if (!is_turned(field, options)) continue;
      field.values = transform_vectors_on(
          device, field, field.role == Role::normals ? for_normals(map) : AffineMap{map.columns});
    }
  }
  return output;
}

}  // namespace sluice
