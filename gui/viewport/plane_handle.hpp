#pragma once

#include <sluice/gui/model/offers.hpp>
#include <sluice/gui/viewport/screen.hpp>

#include <QPainter>

namespace sluice::gui {

/// It stands out from both backgrounds, and from the usual colour map.
inline constexpr QColor handle_colour(0xf5, 0x82, 0x1f);

/// A cutting plane as the user sees it: a face to push along its normal, and an arrow to turn it
/// by.
struct PlaneHandle {
  enum class Part : std::uint8_t { none, face, arrow };

  Plane plane;
  render::Box bounds;
  Screen screen;

  Part part_at(QPointF pixel) const;
  /// The plane once that part has been dragged by so many pixels. It stays within the bounds.
  Plane dragged(Part part, QPointF pixels) const;
  void paint(QPainter& painter, Part highlighted) const;

  Vector arrow_tip() const { return plane.origin + plane.normal * (0.22 * bounds.diagonal()); }
  QPolygonF face() const;
};

/// The outline of the points.
QPolygonF convex_hull(QPolygonF points);

}  // namespace sluice::gui
