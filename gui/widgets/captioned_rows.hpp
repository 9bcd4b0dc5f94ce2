#pragma once

#include <sluice/gui/theme.hpp>

#include <QPainter>
#include <QStyleOptionViewItem>

// Rows of a list that have a title with a caption beneath it.

namespace sluice::gui {

inline int captioned_row_height(const QFontMetrics& metrics) {
  return 2 * metrics.height() + 12;
}

inline void paint_row_ground(QPainter& painter, const QStyleOptionViewItem& option) {
  const bool is_selected = option.state.testFlag(QStyle::State_Selected);
  if (!is_selected && !option.state.testFlag(QStyle::State_MouseOver)) return;
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(is_selected ? theme().selection : theme().hover);
  painter.drawRoundedRect(option.rect.adjusted(4, 1, -4, -1), 5, 5);
}

/// `aside` follows the title, more faintly.
inline void paint_captioned(QPainter& painter, const QRect& area, const QString& title,
                            const QColor& title_ink, const QString& aside, const QString& caption,
                            const QColor& caption_ink) {
  const QFont normal = painter.font();
  const auto draw = [&](int left, int baseline, const QString& text, const QColor& ink) {
    const QString fitted =
        painter.fontMetrics().elidedText(text, Qt::ElideRight, area.right() - left);
    painter.setPen(ink);
    painter.drawText(left, baseline, fitted);
    return left + painter.fontMetrics().horizontalAdvance(fitted);
  };
  const int middle = area.center().y();
  const int end = draw(area.left(), middle - 3, title, title_ink);
  QFont small = normal;
  small.setPointSizeF(0.88 * normal.pointSizeF());
  painter.setFont(small);
  draw(end + 8, middle - 3, aside, theme().faint);
  draw(area.left(), middle + painter.fontMetrics().ascent() + 2, caption, caption_ink);
  painter.setFont(normal);
}

}  // namespace sluice::gui
