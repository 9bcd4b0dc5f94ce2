#pragma once

#include <sluice/gui/viewport/screen.hpp>
#include <sluice/render/canvas.hpp>

#include <QPainter>

namespace sluice::gui {

/// Pairs of a name and its value. A heading has no value.
using CardLines = std::vector<std::pair<QString, QString>>;

/// The values of the picked point and cell.
CardLines describe_pick(const render::Outcome& outcome, const render::Pick& pick);

/// Marks them in the picture, and lists their values in its corner.
void paint_pick(QPainter& painter, const Screen& screen, const render::Outcome& outcome,
                const render::Pick& pick);

}  // namespace sluice::gui
