#pragma once

#include <QLabel>
#include <QString>
#include <string>
#include <string_view>

// Qt reads markup into labels, tool tips and menus. What comes from files goes through these.

namespace sluice::gui {

inline QString qt(std::string_view text) {
  return QString::fromUtf8(QByteArrayView(text));
}

inline QLabel* plain_label(const QString& text = {}, const char* role = "") {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setProperty("role", role);
  return label;
}

/// Wraps its text, and so never widens its panel.
inline QLabel* paragraph(const char* role) {
  QLabel* label = plain_label({}, role);
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setMinimumWidth(1);
  return label;
}

/// An empty label takes no room.
inline void say(QLabel* label, std::string_view text) {
  label->setText(qt(text));
  label->setHidden(text.empty());
}

inline QString plain_tip(std::string_view text) {
  return text.empty() ? QString() : "<span>" + qt(text).toHtmlEscaped() + "</span>";
}

inline QString plain_menu_text(QString text) {
  return text.replace('&', "&&").replace('\t', ' ');
}

/// "min_cells" as "Min cells".
inline QString title_of(std::string_view name) {
  QString title = qt(name).replace('_', ' ').replace("nan ", "NaN ");
  if (!title.isEmpty()) title[0] = title[0].toUpper();
  return title;
}

}  // namespace sluice::gui
