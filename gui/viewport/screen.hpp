#pragma once

#include <sluice/render/camera.hpp>

#include <QPointF>
#include <QSizeF>

namespace sluice::gui {

/// Between the scene and the pixels of a widget that shows it.
struct Screen {
  render::Camera camera;
  QSizeF size;

  std::optional<QPointF> pixel_of(const Vector& point) const {
    const std::optional<render::Spot> spot = camera.project(point);
    // Qt draws nothing sensible at millions of pixels away.
    if (!spot || !(std::hypot(spot->x, spot->y) < 1000)) return std::nullopt;
    return centre() + QPointF(spot->x, -spot->y) * size.height() / 2;
  }

  render::Spot move_of(QPointF pixels) const {
    return {2 * pixels.x() / size.height(), -2 * pixels.y() / size.height()};
  }
  QPointF centre() const { return {size.width() / 2, size.height() / 2}; }
};

}  // namespace sluice::gui
