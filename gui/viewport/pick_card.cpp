#include <sluice/dataflow/names.hpp>
#include <sluice/gui/model/rows.hpp>
#include <sluice/gui/text.hpp>
#include <sluice/gui/theme.hpp>
#include <sluice/gui/viewport/pick_card.hpp>
#include <sluice/gui/viewport/plane_handle.hpp>

namespace sluice::gui {
namespace {

/// Null if the data has changed since.
const Dataset* picked_dataset(const render::Outcome& outcome, const render::Pick& pick) {
  const std::vector<const Dataset*> leaves = outcome.datasets();
  const Dataset* dataset = pick.block < leaves.size() ? leaves[pick.block] : nullptr;
  return dataset != nullptr && pick.point < dataset->point_count() &&
                 pick.cell < dataset->cell_count()
             ? dataset
             : nullptr;
}

void add_values(CardLines& lines, const QString& heading, const Rows& rows, Id row) {
  lines.emplace_back(heading.arg(row), "");
  for (const Rows::Column& column : rows.columns) {
    if (column.group == "points") continue;
    QString value = qt(column.text(row));
    // The spreadsheet has every digit.
    if (value.contains('.') && parse_number(column.text(row)))
      value = QString::number(value.toDouble(), 'g', column.group == "position" ? 8 : 6);
    if (lines.back().first == qt(column.group) && !lines.back().second.isEmpty()) {
      lines.back().second += ",  " + value;
    } else {
      lines.emplace_back(qt(column.group), value.isEmpty() ? " " : value);
    }
  }
}

void mark_pick(QPainter& painter, const Screen& screen, const Geometry& geometry,
               const render::Pick& pick) {
  const QColor ink(0xff3d8b);
  painter.setPen(QPen(ink, 2));
  painter.setBrush(with_alpha(ink, 0.25F));
  if (pick.cell >= 0) {
    QPolygonF corners;
    for (const Id point : points_of_cell(geometry, pick.cell, 5000)) {
      if (const auto pixel = screen.pixel_of(position_of(geometry, point)))
        corners.push_back(*pixel);
    }
    const CellType type = type_of_cell(geometry, pick.cell);
    if (type == CellType::polyline) {
      painter.drawPolyline(corners);
    } else if (info_of(type).dimension > 0) {
      painter.drawPolygon(type == CellType::polygon ? corners : convex_hull(corners));
    }
  }
  if (pick.point < 0) return;
  painter.setPen(QPen(Qt::white, 1.5));
  painter.setBrush(ink);
  if (const auto pixel = screen.pixel_of(position_of(geometry, pick.point)))
    painter.drawEllipse(*pixel, 4.5, 4.5);
}

void paint_card(QPainter& painter, const QSizeF& room, CardLines lines) {
  constexpr int padding = 10;
  const QFontMetrics metrics = painter.fontMetrics();
  const int pitch = metrics.height() + 2;
  const auto most = static_cast<std::size_t>(std::max(3.0, (room.height() - 130) / pitch));
  if (lines.size() > most) {
    lines.resize(most);
    lines.back() = {"…", "the spreadsheet has the rest"};
  }
  int names = 0;
  int values = 0;
  int headings = 0;
  for (const auto& [name, value] : lines) {
    int& widest = value.isEmpty() ? headings : names;
    widest = std::max(widest, metrics.horizontalAdvance(name) + 14);
    values = std::max(values, metrics.horizontalAdvance(value) + 2);
  }
  names = std::min(names, 170);
  const int width =
      std::min(std::max(names + values, headings), static_cast<int>(room.width() * 0.6));
  painter.setPen(theme().border);
  painter.setBrush(with_alpha(theme().panel, 0.93F));
  painter.drawRoundedRect(QRectF(12.5, 12.5, width + 2 * padding,
                                 static_cast<double>(pitch * lines.size()) + 2 * padding - 4),
                          7, 7);
  QPoint at(12 + padding, 10 + padding + metrics.ascent());
  for (const auto& [name, value] : lines) {
    painter.setPen(value.isEmpty() ? theme().accent : theme().faint);
    painter.drawText(at,
                     metrics.elidedText(name, Qt::ElideRight, value.isEmpty() ? width : names - 8));
    painter.setPen(theme().text);
    painter.drawText(at + QPoint(names, 0),
                     metrics.elidedText(value, Qt::ElideRight, width - names));
    at.ry() += pitch;
  }
}

}  // namespace

CardLines describe_pick(const render::Outcome& outcome, const render::Pick& pick) {
  const Dataset* dataset = picked_dataset(outcome, pick);
  if (dataset == nullptr) return {};
  const std::vector<std::string>& blocks = outcome.contents->block_names;
  CardLines lines{
      {qt(printable(blocks.size() > 1 ? pick.node + '/' + blocks[pick.block] : pick.node)), ""}};
  if (pick.point >= 0)
    add_values(lines, "Point %1", Rows(*dataset, Association::point), pick.point);
  if (pick.cell >= 0) add_values(lines, "Cell %1", Rows(*dataset, Association::cell), pick.cell);
  if (lines.size() > 1) lines[1].first += " of " + lines.front().first;
  lines.erase(lines.begin());
  return lines;
}

void paint_pick(QPainter& painter, const Screen& screen, const render::Outcome& outcome,
                const render::Pick& pick) {
  const Dataset* dataset = picked_dataset(outcome, pick);
  if (dataset == nullptr) return;
  mark_pick(painter, screen, dataset->geometry, pick);
  paint_card(painter, screen.size, describe_pick(outcome, pick));
}

}  // namespace sluice::gui
