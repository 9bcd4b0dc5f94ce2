#include <sluice/gui/theme.hpp>
#include <sluice/gui/viewport/plane_handle.hpp>

#include <QPainterPath>

namespace sluice::gui {
namespace {

constexpr double grip_pixels = 10;
/// So that there is a face to grasp even of flat data.
constexpr double plane_margin = 0.015;

/// Calls `visit` with the ends of each edge.
void for_each_edge(const render::Box& box, FunctionRef<void(const Vector&, const Vector&)> visit) {
  for (int corner = 0; corner < 8; ++corner) {
    for (const int step : {1, 2, 4}) {
      if ((corner & step) == 0) visit(box.corner(corner), box.corner(corner | step));
    }
  }
}

}  // namespace

QPolygonF convex_hull(QPolygonF points) {
  std::ranges::sort(points, {}, [](QPointF point) { return std::pair(point.x(), point.y()); });
  const auto turns_left = [](QPointF a, QPointF b, QPointF c) {
    return (b - a).x() * (c - a).y() > (b - a).y() * (c - a).x();
  };
  QPolygonF hull;
  for (int half = 0; half < 2 && !points.isEmpty(); ++half) {
    const qsizetype before = hull.size();
    for (const QPointF& point : points) {
      while (hull.size() > before + 1 && !turns_left(hull[hull.size() - 2], hull.back(), point))
        hull.pop_back();
      hull.push_back(point);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
  return hull;
}

QPolygonF PlaneHandle::face() const {
  QPolygonF corners;
  for_each_edge(bounds.grown(plane_margin), [&](const Vector& from, const Vector& to) {
    const double share = dot(plane.origin - from, plane.normal) / dot(to - from, plane.normal);
    if (std::isnan(share) || share < 0 || share > 1) return;
    if (const auto pixel = screen.pixel_of(from + (to - from) * share)) corners.push_back(*pixel);
  });
  return convex_hull(corners);
}

PlaneHandle::Part PlaneHandle::part_at(QPointF pixel) const {
  const std::optional<QPointF> tip = screen.pixel_of(arrow_tip());
  if (tip && QLineF(*tip, pixel).length() <= grip_pixels) return Part::arrow;
  QPainterPath outline;
  outline.addPolygon(face());
  outline.closeSubpath();
  const QRectF grip(pixel - QPointF(grip_pixels, grip_pixels) / 2,
                    QSizeF(grip_pixels, grip_pixels));
  return outline.intersects(grip) ? Part::face : Part::none;
}

Plane PlaneHandle::dragged(Part part, QPointF pixels) const {
  const Vector shift = screen.camera.displacement(screen.move_of(pixels));
  if (part == Part::arrow) {
    return {plane.origin, normalized(arrow_tip() + shift - plane.origin, plane.normal)};
  }
  // A plane that faces the camera comes nearer as the pointer goes down.
  const Vector forward = screen.camera.forward();
  const Vector seen = plane.normal - forward * dot(plane.normal, forward);
  const double distance = dot(seen, seen) > 0.04
                              ? dot(shift, seen) / dot(seen, seen)
                              : dot(shift, screen.camera.upward()) * dot(plane.normal, forward);
  const Extremes reach = bounds.reach(plane.origin, plane.normal);
  return {plane.origin + plane.normal * static_cast<double>(
                                            std::clamp<Number>(distance, reach.min, reach.max)),
          plane.normal};
}

void PlaneHandle::paint(QPainter& painter, Part highlighted) const {
  painter.setPen(QPen(with_alpha(theme().faint, 0.45F), 1));
  for_each_edge(bounds.grown(plane_margin), [&](const Vector& from, const Vector& to) {
    const auto start = screen.pixel_of(from);
    const auto end = screen.pixel_of(to);
    if (start && end) painter.drawLine(*start, *end);
  });
  const QColor ink = handle_colour;
  painter.setPen(QPen(ink, highlighted == Part::face ? 2.6 : 1.6));
  painter.setBrush(highlighted == Part::face ? QBrush(with_alpha(ink, 0.1F)) : QBrush());
  painter.drawPolygon(face());
  const auto base = screen.pixel_of(plane.origin);
  const auto tip = screen.pixel_of(arrow_tip());
  if (!base || !tip) return;
  painter.setPen(QPen(ink, 2));
  painter.setBrush(ink);
  painter.drawLine(*base, *tip);
  painter.drawEllipse(*base, 2.5, 2.5);
  painter.setBrush(highlighted == Part::arrow ? ink : Qt::white);
  painter.drawEllipse(*tip, 6, 6);
}

}  // namespace sluice::gui
