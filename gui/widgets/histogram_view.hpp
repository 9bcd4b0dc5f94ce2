#pragma once

#include <sluice/gui/model/curves.hpp>
#include <sluice/gui/widgets/form.hpp>

namespace sluice::gui {

/// A field's histogram, with a handle to drag for each value that a node compares it with.
class HistogramView : public QWidget {
 public:
  explicit HistogramView(Reporter reporter);

  void show_distribution(Chart chart);
  void show_node(const Node& node);

  /// Where a value lies in the widget.
  QPoint point_of(double value) const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  struct Handle {
    std::string key;
    double value;
    bool is_in_list;
  };

  QRectF plot_area() const;
  std::vector<Handle> handles() const;
  /// The handle that is nearest to this x.
  std::size_t nearest_handle(double x) const;
  double value_at(double x) const;
  void report(const std::vector<Handle>& handles, const Handle& changed, Gesture gesture);
  void drag_to(double x);

  Reporter reporter_;
  Chart chart_;
  Node node_;
  std::optional<std::size_t> dragged_;
  double grip_offset_ = 0;
};

}  // namespace sluice::gui
