#include <sluice/filters/contour.hpp>
#include <sluice/gui/model/offers.hpp>
#include <sluice/gui/theme.hpp>
#include <sluice/gui/widgets/chart_painter.hpp>
#include <sluice/gui/widgets/histogram_view.hpp>

#include <QMouseEvent>

namespace sluice::gui {
namespace {

constexpr double handle_reach = 8;
constexpr int most_handles = 64;

/// Logarithmic where a peak, such as a scan's air, would hide most other bars.
render::Scale scale_of_counts(const Curve& bars) {
  const auto peak = static_cast<double>(bars.heights.max);
  const auto is_dwarfed = [&](const auto& bar) { return bar[1] > 0 && bar[1] < peak / 40; };
  const bool has_peak =
      3 * std::ranges::count_if(bars.points, is_dwarfed) > std::ssize(bars.points);
  return has_peak ? logarithmic_counts(bars) : render::Scale{0, std::max(peak, 1.0)};
}

}  // namespace

HistogramView::HistogramView(Reporter reporter) : reporter_(std::move(reporter)) {
  setObjectName("histogram");
  setFixedHeight(112);
  setCursor(Qt::SizeHorCursor);
}

void HistogramView::show_distribution(Chart chart) {
  chart_ = std::move(chart);
  update();
}

void HistogramView::show_node(const Node& node) {
  node_ = node;
  const std::vector<Handle> all = handles();
  const bool has_list = !all.empty() && all.front().is_in_list;
  setToolTip(has_list ? "Double-click to add a handle, and right-click to remove one" : "");
  update();
}

QRectF HistogramView::plot_area() const {
  return QRectF(rect()).adjusted(8, 12, -8, -20);
}

QPoint HistogramView::point_of(double value) const {
  const QRectF area = plot_area();
  const double fraction = std::clamp(chart_.x.fraction_of(value), 0.0, 1.0);
  return QPointF(area.left() + fraction * area.width(), area.center().y()).toPoint();
}

double HistogramView::value_at(double x) const {
  return chart_.x.value_at((x - plot_area().left()) / plot_area().width());
}

/// Where a value is not set, its handle stands where the node takes it to be.
std::vector<HistogramView::Handle> HistogramView::handles() const {
  std::vector<Handle> found;
  const NodeType* type = find_node_type(node_.type);
  if (type == nullptr || chart_.curves.empty()) return found;
  for (const Parameter& parameter : type->parameters) {
    if (parameter.kind != ParameterKind::field_value) continue;
    std::vector<double> values = numbers_in(value_in(node_, parameter.name));
    if (values.empty() && parameter.name == "min") values = {chart_.x.low};
    if (values.empty() && parameter.name == "max") values = {chart_.x.high};
    if (values.empty()) {
      const std::vector<double> count = numbers_in(value_in(node_, "count"));
      const int wanted = count.empty() ? 1 : static_cast<int>(count.front());
      if (wanted > most_handles) continue;
      for (const Number value : spread_values(wanted, chart_.x.low, chart_.x.high)) {
        values.push_back(static_cast<double>(value));
      }
    }
    for (const double value : values) found.push_back({parameter.name, value, parameter.is_list});
  }
  return found;
}

std::size_t HistogramView::nearest_handle(double x) const {
  const std::vector<Handle> all = handles();
  // The bounds are grasped a little outside, so that they can be told apart where they meet.
  const auto distance = [&](const Handle& handle) {
    return std::abs(point_of(handle.value).x() +
                    (handle.key == "max"   ? 0.5
                     : handle.key == "min" ? -0.5
                                           : 0) -
                    x);
  };
  return std::ranges::min_element(all, {}, distance) - all.begin();
}

void HistogramView::report(const std::vector<Handle>& handles, const Handle& changed,
                           Gesture gesture) {
  Value::List values;
  for (const Handle& handle : handles) {
    if (handle.key == changed.key) values.emplace_back(handle.value);
  }
  // At its end of the range a bound is no bound, and stays so when the data changes.
  const bool is_open = (changed.key == "min" && changed.value <= chart_.x.low) ||
                       (changed.key == "max" && changed.value >= chart_.x.high);
  const std::optional<Value> value =
      is_open ? std::nullopt : std::optional(changed.is_in_list ? Value(values) : values.front());
  put(node_.settings, changed.key, value);
  reporter_.set(changed.key, value, gesture);
}

void HistogramView::drag_to(double x) {
  std::vector<Handle> all = handles();
  if (!dragged_ || *dragged_ >= all.size()) return;
  Handle& handle = all[*dragged_];
  handle.value = value_at(x + grip_offset_);
  for (const Handle& other : all) {
    if (handle.key == "min" && other.key == "max")
      handle.value = std::min(handle.value, other.value);
    if (handle.key == "max" && other.key == "min")
      handle.value = std::max(handle.value, other.value);
  }
  report(all, handle, Gesture::dragging);
}

void HistogramView::mousePressEvent(QMouseEvent* event) {
  std::vector<Handle> all = handles();
  if (all.empty()) return;
  const double x = event->position().x();
  const std::size_t nearest = nearest_handle(x);
  const Handle handle = all[nearest];
  const double offset = point_of(handle.value).x() - x;
  const bool is_on_handle = std::abs(offset) <= handle_reach;
  if (event->button() == Qt::LeftButton) {
    dragged_ = nearest;
    grip_offset_ = is_on_handle ? offset : 0;
    // In a list this may be the first half of a double click, which must move nothing.
    if (!is_on_handle && !handle.is_in_list) drag_to(x);
  } else if (is_on_handle && handle.is_in_list && all.size() > 1) {
    all.erase(all.begin() + static_cast<std::ptrdiff_t>(nearest));
    report(all, handle, Gesture::once);
  }
}

void HistogramView::mouseDoubleClickEvent(QMouseEvent* event) {
  std::vector<Handle> all = handles();
  if (all.empty() || !all.front().is_in_list || event->button() != Qt::LeftButton) {
    return mousePressEvent(event);
  }
  const Handle added{all.front().key, value_at(event->position().x()), true};
  all.push_back(added);
  std::ranges::sort(all, {}, &Handle::value);
  report(all, added, Gesture::once);
}

void HistogramView::mouseMoveEvent(QMouseEvent* event) {
  drag_to(event->position().x());
}

void HistogramView::mouseReleaseEvent(QMouseEvent* /*event*/) {
  dragged_.reset();
  reporter_.end_gesture();
}

void HistogramView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRectF area = plot_area();
  painter.fillRect(area.adjusted(0, -2, 0, 0), theme().field);
  if (chart_.curves.empty()) return;
  QFont small = font();
  small.setPointSizeF(0.88 * small.pointSizeF());
  painter.setFont(small);
  const Curve& bars = chart_.curves.front();
  const ChartPainter chart{painter, area, chart_.x, scale_of_counts(bars)};
  const std::vector<Handle> all = handles();

  QRect between = rect();
  bool has_bounds = false;
  for (const Handle& handle : all) {
    if (handle.key == "min" || handle.key == "value") between.setLeft(point_of(handle.value).x());
    if (handle.key == "max") between.setRight(point_of(handle.value).x());
    has_bounds = has_bounds || !handle.is_in_list;
  }
  chart.draw_bars(bars, with_alpha(theme().faint, 0.4F));
  if (has_bounds) {
    painter.setClipRegion(value_in(node_, "invert") == true ? QRegion(rect()) - between : between);
    chart.draw_bars(bars, with_alpha(theme().accent, 0.7F));
    painter.setClipping(false);
  }
  chart.draw_x_axis();
  if (chart.y.is_logarithmic)
    painter.drawText(area.adjusted(0, 0, -8, 0), Qt::AlignRight, "log counts");
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme().accent, 2));
  painter.setBrush(theme().field);
  for (const Handle& handle : all) {
    const double x = point_of(handle.value).x();
    painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
    painter.drawEllipse(QPointF(x, area.top() - 4), 5.5, 5.5);
  }
}

}  // namespace sluice::gui
