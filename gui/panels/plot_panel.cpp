#include <sluice/gui/panels/panels.hpp>
#include <sluice/gui/text.hpp>
#include <sluice/gui/theme.hpp>
#include <sluice/gui/widgets/chart_painter.hpp>
#include <sluice/render/flow.hpp>

#include <QCheckBox>
#include <QHBoxLayout>
#include <QListWidget>
#include <QMouseEvent>

namespace sluice::gui {
namespace {

/// Told apart with most kinds of colour blindness, on either theme.
QColor curve_colour(int index) {
  constexpr std::array<QRgb, 7> colours{0x3b8bf0, 0xe69f00, 0x14a883, 0xd9622b,
                                        0xcc79a7, 0x56b4e9, 0x8a8f98};
  return colours[index % colours.size()];
}

class PlotPanel : public Panel {
 public:
  explicit PlotPanel(Session& session) : Panel(session) {
    setObjectName("plot");
    setMouseTracking(true);
    setMinimumHeight(120);
    legend_->setObjectName("curves");
    legend_->setProperty("role", "flat");
    legend_->setSelectionMode(QAbstractItemView::NoSelection);
    legend_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    side_->setFixedWidth(170);
    auto* column = new QVBoxLayout(side_);
    column->setContentsMargins(0, 8, 4, 4);
    column->addWidget(log_);
    column->addWidget(legend_);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addStretch();
    row->addWidget(side_);
    side_->hide();
    connect(log_, &QCheckBox::toggled, this, [this] { update(); });
    connect(legend_, &QListWidget::itemChanged, this, [this] { update(); });
  }

 protected:
  void mouseMoveEvent(QMouseEvent* event) override {
    pointer_ = event->position().x();
    update();
  }

  void leaveEvent(QEvent* /*event*/) override {
    pointer_ = -1;
    update();
  }

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    if (chart_.curves.empty()) {
      painter.setPen(theme().faint);
      painter.drawText(rect(), Qt::AlignCenter,
                       "Add a histogram or a probe along a line, and it is plotted here.");
      return;
    }
    const ChartPainter chart{painter, QRectF(76, 28, width() - side_->width() - 100, height() - 54),
                             chart_.x, vertical_scale()};
    chart.draw_y_axis();
    chart.draw_x_axis();
    if (chart_.has_bars) chart.draw_bars(chart_.curves.front(), curve_colour(0));
    painter.setRenderHint(QPainter::Antialiasing);
    for (int index = 0; index < legend_->count() && !chart_.has_bars; ++index) {
      if (is_ticked(index)) chart.draw_line(chart_.curves[index], curve_colour(index));
    }
    const bool is_pointed_at = pointer_ >= chart.area.left() && pointer_ <= chart.area.right();
    if (is_pointed_at)
      painter.fillRect(QRectF(pointer_, chart.area.top(), 1, chart.area.height()), theme().faint);
    painter.setPen(theme().text);
    painter.drawText(QRectF(chart.area.left(), 2, chart.area.width(), 22), Qt::AlignVCenter,
                     is_pointed_at ? readout(chart) : title_);
  }

 private:
  bool is_ticked(int index) const { return legend_->item(index)->checkState() == Qt::Checked; }

  std::string table_to_plot() const {
    const std::string& selected = session_.selected();
    if (session_.outcome(selected).table() != nullptr) return selected;
    for (const Node& node : session_.graph().nodes) {
      if (render::first_input_of(node) == selected &&
          session_.outcome(node.name).table() != nullptr)
        return node.name;
    }
    // The plot stays while what is upstream of it is adjusted.
    return plotted_;
  }

  void refresh() override {
    plotted_ = table_to_plot();
    const render::Outcome& outcome = session_.outcome(plotted_);
    if (std::exchange(version_, outcome.version) == outcome.version) return;
    session_.inspect("plot", [this, outcome] {
      return [this, chart = outcome.table() != nullptr ? chart_of(*outcome.table()) : Chart{}] {
        take(chart);
      };
    });
  }

  void take(const Chart& chart) {
    const bool has_same_curves =
        std::ranges::equal(chart.curves, chart_.curves, {}, &Curve::name, &Curve::name);
    chart_ = chart;
    const Node* node = render::find_node(session_.graph(), plotted_);
    const bool has_field = node != nullptr && node->settings.contains("field");
    title_ = qt(plotted_ + (!chart.has_bars ? ", over " + chart.x_name
                            : has_field     ? " of " + to_text(node->settings.at("field"))
                                            : ""));
    side_->setHidden(chart.curves.empty());
    update();
    if (has_same_curves) return;
    // Fields of unlike sizes flatten each other, so one is shown at first: that of the colours.
    const render::Appearance* input =
        node == nullptr ? nullptr : session_.appearance(render::first_input_of(*node));
    std::string favourite = input != nullptr && input->colouring ? input->colouring->field : "";
    const auto is_favourite = [&](const Curve& curve) {
      return curve.name == favourite || curve.name.starts_with(favourite + ' ');
    };
    if (!chart.curves.empty() && std::ranges::none_of(chart.curves, is_favourite))
      favourite = chart.curves.front().name;
    legend_->clear();
    for (const Curve& curve : chart.curves) {
      QPixmap stroke(14, 4);
      stroke.fill(curve_colour(legend_->count()));
      (new QListWidgetItem(stroke, qt(curve.name), legend_))
          ->setCheckState(is_favourite(curve) ? Qt::Checked : Qt::Unchecked);
    }
  }

  render::Scale vertical_scale() const {
    if (chart_.has_bars && log_->isChecked()) return logarithmic_counts(chart_.curves.front());
    Extremes heights;
    for (int index = 0; index < legend_->count(); ++index) {
      if (!is_ticked(index) && !chart_.has_bars) continue;
      if (!log_->isChecked()) heights.include(chart_.curves[index].heights);
      for (const auto& [x_value, y_value] : chart_.curves[index].points) {
        if (y_value > 0 && std::isfinite(y_value)) heights.include({y_value, y_value});
      }
    }
    if (heights.empty()) return {};
    return {static_cast<double>(heights.min), static_cast<double>(heights.max), log_->isChecked()};
  }

  QString readout(const ChartPainter& chart) const {
    const double wanted =
        std::lerp(chart_.x.low, chart_.x.high, (pointer_ - chart.area.left()) / chart.area.width());
    QString text;
    for (int index = 0; index < legend_->count(); ++index) {
      if (!is_ticked(index)) continue;
      // A bar reaches from its point rightward.
      const auto distance = [&](const std::array<double, 2>& point) {
        return chart_.has_bars && point[0] > wanted ? HUGE_VAL : std::abs(point[0] - wanted);
      };
      const auto [x_value, y_value] = std::ranges::min(chart_.curves[index].points, {}, distance);
      if (text.isEmpty())
        text = qt(chart_.has_bars ? "from" : chart_.x_name) + ' ' + QString::number(x_value);
      text += "     " + qt(chart_.curves[index].name) + ' ' +
              QString::number(y_value, 'g', chart_.has_bars ? 15 : 6);
    }
    return text;
  }

  QWidget* side_ = new QWidget;
  QCheckBox* log_ = new QCheckBox("Log scale");
  QListWidget* legend_ = new QListWidget;
  Chart chart_;
  QString title_;
  std::string plotted_;
  std::string version_;
  double pointer_ = -1;
};

}  // namespace

QWidget* make_plot_panel(Session& session) {
  return new PlotPanel(session);
}

}  // namespace sluice::gui
