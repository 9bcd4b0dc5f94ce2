#include <sluice/gui/text.hpp>
#include <sluice/gui/theme.hpp>
#include <sluice/gui/widgets/sheet.hpp>

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <numeric>

namespace sluice::gui {
namespace {

constexpr int cell_padding = 8;

/// A spreadsheet program would run a text that begins like a formula.
QString for_pasting(std::string_view text) {
  const bool is_like_formula = text.find_first_of("=+-@\"") == 0 && !parse_number(text);
  return (is_like_formula ? "'" : "") + qt(text);
}

}  // namespace

Sheet::Sheet() {
  setObjectName("sheet");
  setProperty("role", "flat");
  connect(verticalScrollBar(), &QScrollBar::valueChanged, this, [this](int notch) {
    if (notch != first_row_ / rows_per_notch()) first_row_ = notch * rows_per_notch();
  });
}

void Sheet::show_rows(Rows rows) {
  rows_ = std::move(rows);
  const int digit = fontMetrics().horizontalAdvance('0');
  id_width_ = digit * std::max<int>(std::to_string(rows_.count).size(), 3) + 2 * cell_padding;
  widths_.clear();
  for (const Rows::Column& column : rows_.columns) {
    const int letters =
        std::max<int>(column.letters, std::min<std::size_t>(column.heading.size() + 1, 32));
    widths_.push_back(digit * letters + 2 * cell_padding);
  }
  if (marked_ >= rows_.count) marked_ = -1;
  resizeEvent(nullptr);
}

void Sheet::resizeEvent(QResizeEvent* /*event*/) {
  const int total = std::accumulate(widths_.begin(), widths_.end(), id_width_);
  horizontalScrollBar()->setRange(0, std::max(total - viewport()->width(), 0));
  horizontalScrollBar()->setPageStep(viewport()->width());
  horizontalScrollBar()->setSingleStep(40);
  verticalScrollBar()->setRange(0, static_cast<int>(last_first_row() / rows_per_notch()));
  verticalScrollBar()->setPageStep(rows_in_view());
  scroll_to(first_row_);
}

void Sheet::scroll_to(Id row) {
  first_row_ = std::clamp<Id>(row, 0, last_first_row());
  verticalScrollBar()->setValue(static_cast<int>(first_row_ / rows_per_notch()));
  viewport()->update();
}

void Sheet::mark(Id row) {
  marked_ = std::min(row, rows_.count - 1);
  scroll_to(marked_ < 0 ? first_row_
                        : std::clamp(first_row_, marked_ - rows_in_view() + 1, marked_));
}

void Sheet::choose(Id row) {
  if (rows_.count == 0) return;
  mark(std::max<Id>(row, 0));
  on_marked(marked_);
}

void Sheet::mousePressEvent(QMouseEvent* event) {
  const Id line = event->pos().y() / row_height() - 1;
  if (line >= 0 && first_row_ + line < rows_.count) choose(first_row_ + line);
}

void Sheet::wheelEvent(QWheelEvent* event) {
  if (rows_per_notch() == 1 || event->angleDelta().y() == 0)
    return QAbstractScrollArea::wheelEvent(event);
  scroll_to(first_row_ - event->angleDelta().y() / 40);
}

void Sheet::keyPressEvent(QKeyEvent* event) {
  if (event->matches(QKeySequence::Copy)) return copy_marked_row();
  const std::map<int, Id> targets{{Qt::Key_Up, marked_ - 1},
                                  {Qt::Key_Down, marked_ + 1},
                                  {Qt::Key_PageUp, marked_ - rows_in_view()},
                                  {Qt::Key_PageDown, marked_ + rows_in_view()},
                                  {Qt::Key_Home, 0},
                                  {Qt::Key_End, rows_.count - 1}};
  const auto target = targets.find(event->key());
  target == targets.end() ? QAbstractScrollArea::keyPressEvent(event) : choose(target->second);
}

void Sheet::copy_marked_row() const {
  if (marked_ < 0) return;
  QString headings = "id";
  QString values = QString::number(marked_);
  for (const Rows::Column& column : rows_.columns) {
    headings += '\t' + for_pasting(column.heading);
    values += '\t' + for_pasting(column.text(marked_));
  }
  QGuiApplication::clipboard()->setText(headings + '\n' + values + '\n');
}

void Sheet::paint_column(QPainter& painter, int left, int width, const QString& heading,
                         const std::function<std::string(Id)>& text, const QColor& ink) const {
  const Id end = std::min(first_row_ + rows_in_view() + 1, rows_.count);
  QRect cell(left, 0, width, row_height());
  for (Id row = first_row_ - 1; row < end; ++row, cell.translate(0, row_height())) {
    const bool is_heading = row < first_row_;
    painter.fillRect(cell, is_heading       ? theme().window
                           : row == marked_ ? theme().selection
                           : row % 2 == 0   ? theme().field
                                            : theme().panel);
    painter.setPen(is_heading ? theme().faint : ink);
    const QRect inner = cell.adjusted(0, 0, -cell_padding, 0);
    // Cut in the middle, a number keeps its exponent.
    painter.drawText(inner, Qt::AlignRight | Qt::AlignVCenter,
                     fontMetrics().elidedText(is_heading ? heading : qt(text(row)).left(400),
                                              Qt::ElideMiddle, inner.width() - 2));
  }
  painter.fillRect(QRect(left, row_height() - 1, width, 1), theme().border);
}

void Sheet::paintEvent(QPaintEvent* /*event*/) {
  if (rows_.columns.empty()) return;
  QPainter painter(viewport());
  painter.fillRect(QRect(0, 0, viewport()->width(), row_height()), theme().window);
  int left = id_width_ - horizontalScrollBar()->value();
  for (std::size_t index = 0; index < widths_.size() && left < viewport()->width(); ++index) {
    const Rows::Column& column = rows_.columns[index];
    if (left + widths_[index] > 0)
      paint_column(painter, left, widths_[index], qt(column.heading), column.text, theme().text);
    left += widths_[index];
  }
  paint_column(
      painter, 0, id_width_, "id", [](Id row) { return std::to_string(row); }, theme().faint);
}

}  // namespace sluice::gui
