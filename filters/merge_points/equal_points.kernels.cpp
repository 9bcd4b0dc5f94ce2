#include <sluice/filters/common/weld.hpp>
#include <sluice/filters/merge_points/point_groups.hpp>
#include <sluice/filters/merge_points/position_key.hpp>

namespace sluice::SLUICE_DEVICE {

PointGroups equal_points(const AnyArray& points, ValueType id_type) {
  return with_real_type(points.type(), [&]<class Real>() {
    const PositionKey<Real> key{read(points.as<Real>())};
    return with_index_type(id_type, [&]<class Index>() {
      const auto [groups, lowest] = weld<Index>(points.size() / 3, key, GroupName::rank);
      return PointGroups{groups, lowest};
    });
  });
}

}  // namespace sluice::SLUICE_DEVICE
