#pragma once

#include <sluice/gui/model/curves.hpp>

#include <QPainter>

namespace sluice::gui {

/// Draws in the coordinates of a chart that fills `area`. Labels go outside it.
struct ChartPainter {
  QPainter& painter;
  QRectF area;
  render::Scale x;
  render::Scale y;

  QPointF at(double x_value, double y_value) const;
  void draw_x_axis() const;
  void draw_y_axis() const;
  void draw_bars(const Curve& curve, const QColor& colour) const;
  void draw_line(const Curve& curve, const QColor& colour) const;
};

/// For counts, on which a single one still shows.
inline render::Scale logarithmic_counts(const Curve& bars) {
  return {0.5, std::max(2.0, static_cast<double>(bars.heights.max)), true};
}

}  // namespace sluice::gui
