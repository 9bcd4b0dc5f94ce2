#include <sluice/gui/text.hpp>
#include <sluice/gui/theme.hpp>
#include <sluice/gui/widgets/chart_painter.hpp>

namespace sluice::gui {

QPointF ChartPainter::at(double x_value, double y_value) const {
  return {area.left() + area.width() * std::clamp(x.fraction_of(x_value), 0.0, 1.0),
          area.bottom() - area.height() * std::clamp(y.fraction_of(y_value), 0.0, 1.0)};
}

void ChartPainter::draw_x_axis() const {
  painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), theme().border);
  painter.setPen(theme().faint);
  double taken = 0;
  for (const render::Tick& tick : x.ticks(static_cast<int>(area.width() / 64))) {
    const double place = at(tick.value, y.low).x();
    painter.fillRect(QRectF(place - 0.5, area.bottom(), 1, 4), theme().border);
    const double width = painter.fontMetrics().horizontalAdvance(qt(tick.label));
    const double left =
        std::max(std::min(place - width / 2, area.right() + 8 - width), area.left() - 8);
    if (left < taken) continue;
    painter.drawText(QPointF(left, area.bottom() + 5 + painter.fontMetrics().ascent()),
                     qt(tick.label));
    taken = left + width + 8;
  }
}

void ChartPainter::draw_y_axis() const {
  painter.setPen(theme().faint);
  for (const render::Tick& tick : y.ticks(static_cast<int>(area.height() / 36))) {
    const double place = std::round(at(x.low, tick.value).y());
    painter.fillRect(QRectF(area.left(), place, area.width(), 1), with_alpha(theme().border, 0.5F));
    painter.drawText(QRectF(0, place - 10, area.left() - 8, 20), Qt::AlignRight | Qt::AlignVCenter,
                     qt(tick.label));
  }
}

void ChartPainter::draw_bars(const Curve& curve, const QColor& colour) const {
  for (std::size_t bar = 0; bar < curve.points.size(); ++bar) {
    const auto [left, height] = curve.points[bar];
    const double right = bar + 1 < curve.points.size() ? curve.points[bar + 1][0] : x.high;
    QRectF shape(at(left, height), at(right, y.low));
    shape.setLeft(std::round(shape.left()));
    shape.setRight(
        std::max(std::round(shape.right()) - (shape.width() > 6 ? 1 : 0), shape.left() + 1));
    if (height > 0) shape.setTop(std::min(shape.top(), area.bottom() - 1));
    painter.fillRect(shape, colour);
  }
}

void ChartPainter::draw_line(const Curve& curve, const QColor& colour) const {
  // Segment by segment: Qt takes very long to stroke one path that crosses itself often.
  std::optional<QPointF> last;
  painter.setPen(QPen(colour, curve.points.size() > 1000 ? 1 : 1.8, Qt::SolidLine, Qt::RoundCap));
  for (const auto& [x_value, y_value] : curve.points) {
    const bool is_drawn =
        std::isfinite(x_value) && std::isfinite(y_value) && (!y.is_logarithmic || y_value > 0);
    const std::optional<QPointF> here =
        is_drawn ? std::optional(at(x_value, y_value)) : std::nullopt;
    if (here) painter.drawLine(last.value_or(*here), *here);
    last = here;
  }
}

}  // namespace sluice::gui
