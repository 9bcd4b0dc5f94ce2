#include <sluice/filters/common/move_points.hpp>
#include <sluice/filters/warp/warp_kernels.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

template <class Real>
struct ByVectors {
  const Real* vectors;
  double factor;

  SLUICE_FUNCTION Vector operator()(Id point, const Vector& position) const {
    return position + load_triple(vectors, point) * factor;
  }
};

template <class Real>
struct ByScalars {
  const Real* scalars;
  double factor;
  bool has_normals;
  PointReader normals;
  Vector normal;

  SLUICE_FUNCTION Vector operator()(Id point, const Vector& position) const {
    return position + (has_normals ? normals[point] : normal) * (factor * scalars[point]);
  }
};

template <class Real>
Geometry displace(const Geometry& geometry, const Real* values, const Displacement& by) {
  const ValueType type = point_type_of(geometry);
  if (by.field.components > 1) {
    return with_moved_points(geometry, type, ByVectors<Real>{values, by.factor});
  }
  const AnyArray normals = by.normals ? as_triples(*by.normals) : AnyArray();
  return with_moved_points(geometry, type,
                           ByScalars<Real>{values, by.factor, by.normals.has_value(),
                                           PointReader(normals, this_device()), by.normal});
}

Geometry warp(const Geometry& geometry, const Displacement& by) {
  const AnyArray values =
      by.field.components > 1 ? as_triples(by.field) : as_reals(by.field.values);
  Geometry moved = with_real_type(
      values.type(), [&]<class Real>() { return displace(geometry, read(values.as<Real>()), by); });
  if (auto* mesh = std::get_if<Mesh>(&moved)) mesh->cells = without_boxes(mesh->cells);
  return moved;
}

SLUICE_IMPLEMENT(warp_on, warp);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
