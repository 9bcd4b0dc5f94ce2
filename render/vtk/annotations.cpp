#include <sluice/dataflow/names.hpp>
#include <sluice/render/vtk/annotations.hpp>

#include <fmt/format.h>
#include <vtkBrush.h>
#include <vtkContext2D.h>
#include <vtkObjectFactory.h>
#include <vtkPen.h>
#include <vtkStdString.h>
#include <vtkTextProperty.h>

#include <algorithm>

namespace sluice::render {
namespace {

/// Draws in pixels of an ordinary screen, from the bottom left.
class Sketcher {
 public:
  Sketcher(vtkContext2D& painter, const Shot& shot)
      : width(shot.width / shot.pixel_ratio),
        height(shot.height / shot.pixel_ratio),
        ink(ink_on(shot.background())),
        painter_(painter),
        ground_(shot.background()),
        ratio_(shot.pixel_ratio) {}

  void fill(double left, double bottom, double right, double top, const Colour& colour) {
    painter_.GetPen()->SetLineType(vtkPen::NO_PEN);
    painter_.GetBrush()->SetColorF(colour.red, colour.green, colour.blue);
    painter_.DrawRect(pixel(left), pixel(bottom), pixel(right) - pixel(left),
                      pixel(top) - pixel(bottom));
  }

  void line(Spot from, Spot to, const Colour& colour) {
    painter_.GetPen()->SetLineType(vtkPen::SOLID_LINE);
    painter_.GetPen()->SetWidth(static_cast<float>(2 * ratio_));
    painter_.GetPen()->SetColorF(colour.red, colour.green, colour.blue);
    painter_.DrawLine(pixel(from.x), pixel(from.y), pixel(to.x), pixel(to.y));
  }

  void text(Spot at, const std::string& words, int justification, const Colour& colour,
            bool is_bold = false) {
    vtkTextProperty* font = painter_.GetTextProp();
    font->SetFontSize(static_cast<int>(std::lround((is_bold ? 14 : 13) * ratio_)));
    font->SetBold(is_bold);
    font->SetColor(colour.red, colour.green, colour.blue);
    // Text keeps its own ground, for where the data lies behind it.
    font->SetBackgroundColor(ground_.red, ground_.green, ground_.blue);
    font->SetBackgroundOpacity(justification == VTK_TEXT_CENTERED ? 0 : 0.8);
    font->SetJustification(justification);
    font->SetVerticalJustificationToCentered();
    // Without the spaces, VTK cuts off the edges of some letters.
    painter_.DrawString(pixel(at.x), pixel(at.y - 1), vtkStdString(' ' + words + ' '));
  }

  const double width;
  const double height;
  const Colour ink;

 private:
  float pixel(double length) const { return static_cast<float>(std::round(length * ratio_)); }

  vtkContext2D& painter_;
  Colour ground_;
  double ratio_;
};

void draw_legend(Sketcher& sketcher, const Colouring& colouring, double bottom, double top) {
  const double right = sketcher.width - 18;
  const double left = right - 14;
  constexpr std::size_t longest_title = 40;
  const std::string title = printable(colouring.title);
  sketcher.text(
      {right + 3, top + 22},
      fmt::format("{:.{}}{}", title, longest_title, title.size() > longest_title ? "..." : ""),
      VTK_TEXT_RIGHT, sketcher.ink, true);
  const Scale& scale = colouring.scale;
  const auto label = [&](double y, const std::string& words) {
    sketcher.fill(left - 4, y - 0.5, left, y + 0.5, sketcher.ink);
    sketcher.text({left - 4, y}, words, VTK_TEXT_RIGHT, sketcher.ink);
  };
  if (scale.low == scale.high) {
    sketcher.fill(left, top - 14, right, top, colour_at(colouring.map, 0.5));
    return label(top - 7, scale.label(scale.low));
  }
  constexpr int bands = 128;
  for (int band = 0; band < bands; ++band) {
    sketcher.fill(left, std::lerp(bottom, top, 1.0 * band / bands), right,
                  std::lerp(bottom, top, (band + 1.0) / bands),
                  colour_at(colouring.map, band / (bands - 1.0)));
  }
  label(bottom + 0.5, scale.label(scale.low));
  label(top - 0.5, scale.label(scale.high));
  for (const Tick& tick : scale.ticks(static_cast<int>((top - bottom) / 45))) {
    if (colouring.holds_integers && tick.label.find('.') != std::string::npos && tick.value < 1e6)
      continue;
    const double y = std::lerp(bottom, top, scale.fraction_of(tick.value));
    if (y - bottom > 16 && top - y > 16) label(y, tick.label);
  }
}

void draw_legends(Sketcher& sketcher, const std::vector<Colouring>& legends) {
  constexpr double heading = 52;
  const double share =
      std::min(290.0, (sketcher.height - 24) / std::max<double>(legends.size(), 1));
  for (std::size_t index = 0; index < legends.size() && share > heading + 20; ++index) {
    const double bottom = 24 + share * static_cast<double>(index);
    draw_legend(sketcher, legends[index], bottom, bottom + share - heading);
  }
}

void draw_axes(Sketcher& sketcher, const Camera& camera) {
  struct Axis {
    const char* name;
    Vector direction;
    unsigned colour;
  };
  std::array<Axis, 3> axes{
      {{"X", {1, 0, 0}, 0xe5534b}, {"Y", {0, 1, 0}, 0x46a758}, {"Z", {0, 0, 1}, 0x4c8dff}}};
  std::ranges::sort(axes, {},
                    [&](const Axis& axis) { return -dot(axis.direction, camera.forward()); });
  constexpr Spot centre{52, 52};
  for (const Axis& axis : axes) {
    const Spot way{dot(axis.direction, camera.right()), dot(axis.direction, camera.upward())};
    const double seen = std::hypot(way.x, way.y);
    if (seen < 0.1) continue;
    const auto at = [&](double along) {
      return Spot{centre.x + way.x * along, centre.y + way.y * along};
    };
    sketcher.line(centre, at(28), Colour::of(axis.colour));
    sketcher.text(at(28 + 10 / seen), axis.name, VTK_TEXT_CENTERED, Colour::of(axis.colour), true);
  }
}

}  // namespace

vtkStandardNewMacro(Annotations);

bool Annotations::Paint(vtkContext2D* painter) {
  Sketcher sketcher(*painter, shot);
  draw_legends(sketcher, shot.scene->legends);
  if (shot.stage.axes) draw_axes(sketcher, shot.camera);
  if (shot.scene->time) {
    sketcher.text({sketcher.width - 18, sketcher.height - 22},
                  fmt::format("time {:.6g}", *shot.scene->time), VTK_TEXT_RIGHT, sketcher.ink);
  }
  return true;
}

}  // namespace sluice::render
