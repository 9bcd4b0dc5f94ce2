#include <sluice/algorithms/copy.hpp>
#include <sluice/filters/common/move_points.hpp>
#include <sluice/filters/transform/transform_kernels.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

struct MapPoint {
  AffineMap map;

  SLUICE_FUNCTION Vector operator()(Id, const Vector& point) const { return map.of_point(point); }
};

struct MapNormal {
  AffineMap map;

  SLUICE_FUNCTION Vector operator()(Id, const Vector& normal) const {
    return normalized(map.of_vector(normal));
  }
};

Geometry with_points_as(ValueType type, Geometry geometry) {
  const auto widen = [&](AnyArray& points) {
    if (points.type() != type) points = copy(converted<double>(points.as<float>()));
  };
  if (auto* mesh = std::get_if<Mesh>(&geometry)) widen(mesh->points);
  if (auto* grid = std::get_if<CurvilinearGrid>(&geometry)) widen(grid->points);
  return geometry;
}

Geometry transform_points(const Geometry& geometry, ValueType type, const AffineMap& map) {
  Geometry moved = with_moved_points(with_points_as(type, geometry), type, MapPoint{map});
  auto* mesh = std::get_if<Mesh>(&moved);
  if (mesh != nullptr && !map.keeps_axes()) mesh->cells = without_boxes(mesh->cells);
  return moved;
}

AnyArray transform_vectors(const Field& field, const AffineMap& map) {
  const AnyArray triples = as_triples(field);
  return with_real_type(triples.type(), [&]<class Real>() {
    return field.role == Role::normals ? changed_triples(triples.as<Real>(), MapNormal{map})
                                       : changed_triples(triples.as<Real>(), MapPoint{map});
  });
}

SLUICE_IMPLEMENT(transform_points_on, transform_points);
SLUICE_IMPLEMENT(transform_vectors_on, transform_vectors);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
