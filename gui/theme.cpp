#include <sluice/gui/theme.hpp>

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QStyleHints>
#include <QSvgRenderer>
#include <map>

namespace sluice::gui {
namespace {

const Theme light_theme{0xf1f3f5, 0xf9fafb, 0xffffff, 0xd5d9df, 0xe6e9ed, 0x1f242b,
                        0x667080, 0x1f6feb, 0xdbe8fd, 0xc0322b, 0xfdeceb, render::light_background};
const Theme dark_theme{0x181b20, 0x1f2329, 0x2a2f37, 0x3a404a, 0x30363f, 0xe3e6eb,
                       0x959eab, 0x5ba0ff, 0x273c5c, 0xff8a80, 0x422629, render::dark_background};
const Theme* theme_in_use = &light_theme;

QByteArray resource(const char* name) {
  QFile file(QString(":/resources/") + name);
  return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

class ThemedIcon : public QIconEngine {
 public:
  explicit ThemedIcon(QString name) : name_(std::move(name)) {}

  QIconEngine* clone() const override { return new ThemedIcon(name_); }

  void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override {
    const QColor colour = mode == QIcon::Disabled ? theme().faint
                          : state == QIcon::On    ? theme().accent
                                                  : theme().text;
    static std::map<QRgb, QSvgRenderer> sheets;
    QSvgRenderer& sheet = sheets[colour.rgb()];
    if (!sheet.isValid())
      sheet.load(resource("icons.svg").replace("currentColor", colour.name().toLatin1()));
    painter->save();
    painter->setOpacity(mode == QIcon::Disabled ? 0.55 : 0.85);
    painter->translate(area.topLeft());
    painter->scale(area.width() / 24.0, area.height() / 24.0);
    sheet.render(painter, name_, sheet.boundsOnElement(name_));
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    return scaledPixmap(size, mode, state, 1);
  }

  QPixmap scaledPixmap(const QSize& size, QIcon::Mode mode, QIcon::State state,
                       qreal scale) override {
    QPixmap picture(size * scale);
    picture.setDevicePixelRatio(scale);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    paint(&painter, QRect({}, size), mode, state);
    return picture;
  }

 private:
  QString name_;
};

QPalette palette_of(const Theme& colours) {
  QPalette palette(colours.text, colours.field, colours.hover, colours.border, colours.border,
                   colours.text, colours.text, colours.field, colours.panel);
  palette.setColor(QPalette::AlternateBase, colours.window);
  palette.setColor(QPalette::Highlight, colours.selection);
  palette.setColor(QPalette::HighlightedText, colours.text);
  palette.setColor(QPalette::Accent, colours.accent);
  palette.setColor(QPalette::PlaceholderText, colours.faint);
  for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
    palette.setColor(QPalette::Disabled, role, colours.faint);
  }
  return palette;
}

}  // namespace

const Theme& theme() {
  return *theme_in_use;
}

void apply_theme(const QString& name) {
  const bool is_dark =
      name == "dark" ||
      (name != "light" && QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark);
  theme_in_use = is_dark ? &dark_theme : &light_theme;
  const Theme& colours = theme();
  QString sheet = resource("style.qss");
  for (const auto& [key, colour] : {std::pair("@window", colours.window),
                                    {"@panel", colours.panel},
                                    {"@field", colours.field},
                                    {"@border", colours.border},
                                    {"@hover", colours.hover},
                                    {"@text", colours.text},
                                    {"@faint", colours.faint},
                                    {"@accent", colours.accent},
                                    {"@selection", colours.selection},
                                    {"@error_ground", colours.error_ground},
                                    {"@error", colours.error}}) {
    sheet.replace(key, colour.name());
  }
  // Without the old sheet first, Qt restyles each widget once for every ancestor.
  qApp->setStyleSheet({});
  QApplication::setPalette(palette_of(colours));
  qApp->setStyleSheet(sheet);
}

QIcon icon(const char* name) {
  return QIcon(new ThemedIcon(name));
}

}  // namespace sluice::gui
