#pragma once

#include <sluice/gui/model/rows.hpp>

#include <QAbstractScrollArea>

namespace sluice::gui {

/// A grid that looks only at the rows on the screen. Qt's own table counts pixels in 32 bits, which
/// 100 million rows overflow.
class Sheet : public QAbstractScrollArea {
 public:
  Sheet();

  /// Keeps its place, as far as the rows reach.
  void show_rows(Rows rows);
  const Rows& rows() const { return rows_; }

  /// Marks the row and brings it into view; -1 for none.
  void mark(Id row);
  Id marked() const { return marked_; }
  Id first_row() const { return first_row_; }

  /// Hears of the rows that the user marks.
  std::function<void(Id)> on_marked;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  int row_height() const { return fontMetrics().height() + 6; }
  int rows_in_view() const { return std::max(viewport()->height() / row_height() - 1, 1); }
  Id last_first_row() const { return std::max<Id>(rows_.count - rows_in_view(), 0); }
  /// 1, unless there are more rows than a scroll bar has positions.
  Id rows_per_notch() const { return rows_.count / INT32_MAX + 1; }
  void scroll_to(Id row);
  void choose(Id row);
  void copy_marked_row() const;
  void paint_column(QPainter& painter, int left, int width, const QString& heading,
                    const std::function<std::string(Id)>& text, const QColor& ink) const;

  Rows rows_;
  std::vector<int> widths_;
  int id_width_ = 0;
  Id first_row_ = 0;
  Id marked_ = -1;
};

}  // namespace sluice::gui
