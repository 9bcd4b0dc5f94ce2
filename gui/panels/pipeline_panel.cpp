#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/wording.hpp>
#include <sluice/gui/panels/panels.hpp>
#include <sluice/gui/text.hpp>
#include <sluice/gui/widgets/captioned_rows.hpp>
#include <sluice/render/flow.hpp>

#include <QLineEdit>
#include <QListWidget>
#include <QMouseEvent>
#include <QPainterPath>
#include <QStyledItemDelegate>

namespace sluice::gui {
namespace {

constexpr int lane_width = 14;
constexpr int eye_width = 34;

/// A node's place in the drawing of the graph.
struct Station {
  Node node;
  int lane = 0;
  /// The rows that feed it.
  std::vector<int> inputs;
};

/// A node keeps its lane down to its last consumer, which takes it over.
std::vector<Station> lay_out(const Graph& graph) {
  std::vector<Station> stations;
  std::map<std::string, int> rows;
  std::vector<int> last_use;
  for (const Node* node : render::in_flow_order(graph)) {
    const int row = static_cast<int>(stations.size());
    Station& station = stations.emplace_back(Station{*node});
    last_use.push_back(row);
    for (const std::string& input : render::inputs_of(*node)) {
      if (!rows.contains(input)) continue;
      station.inputs.push_back(rows[input]);
      last_use[rows[input]] = row;
    }
    rows[node->name] = row;
  }
  std::vector<int> busy_until(stations.size() + 1, -1);
  for (int row = 0; row < std::ssize(stations); ++row) {
    Station& station = stations[row];
    station.lane = station.inputs.empty() ? 0 : stations[station.inputs.front()].lane;
    while (busy_until[station.lane] > row) ++station.lane;
    busy_until[station.lane] = last_use[row];
  }
  return stations;
}

std::string state_of(const Node& node, const render::Outcome& outcome) {
  if (!outcome.error.empty()) return outcome.error;
  if (outcome.is_blocked) return "waits for its input";
  if (!render::output_of(node)) {
    const std::filesystem::path path =
        node.settings.contains("path") ? to_text(node.settings.at("path")) : "";
    return path.filename().string() + ", when asked";
  }
  const NodeReport& report = outcome.report;
  if (!report.size) return "running…";
  const DataSize& size = *report.size;
  const std::string amount = outcome.table() != nullptr ? counted(size.rows, "row")
                             : size.cells > 0           ? counted(size.cells, "cell")
                             : size.points > 0          ? counted(size.points, "point")
                                                        : "empty";
  return amount + " · " + (report.cached() ? "cached" : duration(report.seconds)) + " · " +
         report.device;
}

class PipelinePanel : public QListWidget {
 public:
  explicit PipelinePanel(Session& session) : session_(session) {
    setObjectName("pipeline");
    setProperty("role", "flat");
    setItemDelegate(new Delegate(*this));
    setMouseTracking(true);
    setUniformItemSizes(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setEditTriggers(DoubleClicked);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(this, &QListWidget::currentRowChanged, this, [this](int row) {
      if (row >= 0 && !is_refreshing_) session_.select(stations_[row].node.name);
    });
    add_action("&Rename", Qt::Key_F2, [this] { editItem(currentItem()); });
    add_action("&Show or Hide", Qt::Key_V, [this] { toggle(currentRow()); });
    add_action("&Delete", Qt::Key_Delete, [this] {
      const std::string name = session_.selected();
      session_.edit("delete " + name, [&](Draft& draft) { draft.remove(name); });
    });
    session.listen([this] { refresh(); });
  }

 protected:
  void paintEvent(QPaintEvent* event) override {
    QListWidget::paintEvent(event);
    QPainter painter(viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    for (int row = 0; row < count(); ++row) {
      for (const int input : stations_[row].inputs) paint_link(painter, input, row);
    }
    for (int row = 0; row < count(); ++row) paint_dot(painter, row);
    if (dragged_ >= 0 && can_rewire(dragged_, target_)) {
      painter.setPen(QPen(theme().accent, 1.5));
      painter.setBrush(Qt::NoBrush);
      painter.drawRoundedRect(visualItemRect(item(target_)).adjusted(4, 1, -4, -1), 5, 5);
    }
  }

  void mousePressEvent(QMouseEvent* event) override {
    const int row = indexAt(event->pos()).row();
    if (row < 0 || (event->button() == Qt::LeftButton && is_on_eye(event))) return toggle(row);
    dragged_ = event->button() == Qt::LeftButton ? row : -1;
    target_ = -1;
    QListWidget::mousePressEvent(event);
  }

  void mouseDoubleClickEvent(QMouseEvent* event) override {
    is_on_eye(event) ? mousePressEvent(event) : QListWidget::mouseDoubleClickEvent(event);
  }

  void mouseMoveEvent(QMouseEvent* event) override {
    if (event->buttons() == Qt::NoButton) return QListWidget::mouseMoveEvent(event);
    target_ = indexAt(event->pos()).row();
    viewport()->update();
  }

  /// A node that is dropped on another is fed by it.
  void mouseReleaseEvent(QMouseEvent* event) override {
    const int row = std::exchange(dragged_, -1);
    QListWidget::mouseReleaseEvent(event);
    if (!can_rewire(row, target_)) return;
    const Node& node = stations_[row].node;
    const Port& port = find_node_type(node.type)->inputs.front();
    const std::vector<std::string> inputs = render::inputs_of(node);
    Value::List names(inputs.begin(), inputs.end());
    names.emplace_back(stations_[target_].node.name);
    session_.set(node.name, port.name, port.takes_several ? Value(names) : names.back());
  }

 private:
  class Delegate : public QStyledItemDelegate {
   public:
    explicit Delegate(PipelinePanel& panel) : QStyledItemDelegate(&panel), panel_(panel) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
      paint_row_ground(*painter, option);
      panel_.paint_row(*painter, option.rect, index.row());
    }

    QSize sizeHint(const QStyleOptionViewItem& option,
                   const QModelIndex& /*index*/) const override {
      return {0, captioned_row_height(option.fontMetrics)};
    }

    void updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                              const QModelIndex& /*index*/) const override {
      editor->setGeometry(option.rect.adjusted(panel_.text_left() - 6, 4, -eye_width, -4));
    }

    void setModelData(QWidget* editor, QAbstractItemModel* /*model*/,
                      const QModelIndex& index) const override {
      const std::string from = panel_.stations_[index.row()].node.name;
      const std::string to = static_cast<QLineEdit*>(editor)->text().trimmed().toStdString();
      if (render::find_node(panel_.session_.graph(), from) == nullptr) return;
      panel_.session_.edit("rename " + from, [&](Draft& draft) { draft.rename(from, to); });
    }

   private:
    PipelinePanel& panel_;
  };

  void add_action(const char* text, Qt::Key key, const std::function<void()>& act) {
    QAction* action = addAction(text, key, this, act);
    session_.listen([this, action] { action->setEnabled(session_.selected_node() != nullptr); });
  }

  void refresh() {
    is_refreshing_ = true;
    stations_ = lay_out(session_.graph());
    lanes_ = 1;
    while (count() > std::ssize(stations_)) delete takeItem(count() - 1);
    for (int row = 0; row < std::ssize(stations_); ++row) {
      const Node& node = stations_[row].node;
      if (row == count()) addItem("");
      item(row)->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsEditable);
      item(row)->setText(qt(node.name));
      if (state() != EditingState)
        item(row)->setToolTip(plain_tip(state_of(node, session_.outcome(node.name))));
      if (node.name == session_.selected() && currentRow() != row) setCurrentRow(row);
      lanes_ = std::max(lanes_, stations_[row].lane + 1);
    }
    if (currentItem() != nullptr) currentItem()->setSelected(true);

    is_refreshing_ = false;
    viewport()->update();
  }

  bool is_on_eye(QMouseEvent* event) const {
    return event->pos().x() > viewport()->width() - eye_width;
  }
  bool is_shown(const Node& node) const {
    return render::is_visible(session_.graph(), session_.view(), node.name);
  }
  int text_left() const { return 20 + lane_width * std::min(lanes_, 8); }

  void toggle(int row) {
    if (row < 0 || render::output_of(stations_[row].node) != PortType::mesh) return;
    const std::string name = stations_[row].node.name;
    const bool shows = !is_shown(stations_[row].node);
    session_.edit((shows ? "show " : "hide ") + name,
                  [&](Draft& draft) { draft.view.looks[name]["visible"] = shows; });
  }

  bool can_rewire(int row, int input) const {
    if (row < 0 || input < 0 || std::max(row, input) >= count()) return false;
    const NodeType* type = find_node_type(stations_[row].node.type);
    return type != nullptr && !type->inputs.empty() &&
           std::ranges::count(stations_[row].inputs, input) == 0 &&
           can_feed(session_.graph(), stations_[input].node.name, stations_[row].node,
                    type->inputs.front());
  }

  QPointF dot_of(int row) const {
    return {18.0 + lane_width * std::min(stations_[row].lane, 7),
            visualItemRect(item(row)).center().y() + 0.5};
  }

  void paint_link(QPainter& painter, int from, int to) const {
    const QPointF start = dot_of(from);
    const QPointF end = dot_of(to);
    QPainterPath path(start);
    path.lineTo(start.x(), end.y() - lane_width);
    path.quadTo({start.x(), end.y()}, end);
    painter.strokePath(path, QPen(theme().faint, 1.3));
  }

  void paint_dot(QPainter& painter, int row) const {
    const Node& node = stations_[row].node;
    const bool has_failed = !session_.outcome(node.name).error.empty();
    const QColor ink = has_failed ? theme().error : is_shown(node) ? theme().accent : theme().faint;
    painter.setPen(QPen(ink, 1.6));
    painter.setBrush(has_failed || is_shown(node) ? ink : theme().panel);
    const QRectF dot(dot_of(row) - QPointF(4, 4), QSizeF(8, 8));
    render::output_of(node) == PortType::mesh ? painter.drawEllipse(dot) : painter.drawRect(dot);
  }

  void paint_row(QPainter& painter, const QRect& area, int row) const {
    if (row >= std::ssize(stations_)) return;
    const Node& node = stations_[row].node;
    const render::Outcome& outcome = session_.outcome(node.name);
    const bool names_its_type =
        node.name.substr(0, node.name.find_last_not_of("0123456789") + 1) == node.type;
    const bool has_eye = render::output_of(node) == PortType::mesh;
    paint_captioned(painter, area.adjusted(text_left(), 0, has_eye ? -eye_width : -8, 0),
                    qt(printable(node.name)), theme().text,
                    names_its_type ? "" : qt(printable(node.type)), qt(state_of(node, outcome)),
                    outcome.error.empty() ? theme().faint : theme().error);
    if (!has_eye) return;
    icon(is_shown(node) ? "shown" : "hidden")
        .paint(&painter, QRect(area.right() - eye_width + 5, area.center().y() - 9, 18, 18),
               Qt::AlignCenter, is_shown(node) ? QIcon::Normal : QIcon::Disabled);
  }

  Session& session_;
  std::vector<Station> stations_;
  int lanes_ = 1;
  bool is_refreshing_ = false;
  int dragged_ = -1;
  int target_ = -1;
};

}  // namespace

QWidget* make_pipeline_panel(Session& session) {
  return new PipelinePanel(session);
}

}  // namespace sluice::gui
