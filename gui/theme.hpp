#pragma once

#include <sluice/render/colours.hpp>

#include <QColor>
#include <QIcon>

namespace sluice::gui {

/// The colours that widgets paint themselves in.
struct Theme {
  QColor window;
  QColor panel;
  QColor field;
  QColor border;
  QColor hover;
  QColor text;
  QColor faint;
  QColor accent;
  QColor selection;
  QColor error;
  QColor error_ground;
  render::Colour canvas;
};

const Theme& theme();

/// Takes light, dark or system.
void apply_theme(const QString& name);

/// A drawing of resources/icons.svg, in the colours of whichever theme is in use.
QIcon icon(const char* name);

inline QColor to_qt(const render::Colour& colour) {
  return QColor::fromRgbF(static_cast<float>(colour.red), static_cast<float>(colour.green),
                          static_cast<float>(colour.blue));
}

inline QColor with_alpha(QColor colour, float alpha) {
  colour.setAlphaF(alpha);
  return colour;
}

}  // namespace sluice::gui
