#include <sluice/dataflow/wording.hpp>
#include <sluice/gui/panels/panels.hpp>
#include <sluice/gui/text.hpp>
#include <sluice/gui/widgets/sheet.hpp>

#include <QComboBox>
#include <QLineEdit>
#include <QVBoxLayout>

namespace sluice::gui {
namespace {

class SpreadsheetPanel : public Panel {
 public:
  explicit SpreadsheetPanel(Session& session) : Panel(session) {
    kind_->setObjectName("rows");
    kind_->addItems({"Points", "Cells"});
    block_->setObjectName("block");
    block_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    block_->setMinimumContentsLength(16);
    auto* go_to = new QLineEdit;
    go_to->setObjectName("go to");
    go_to->setPlaceholderText("Go to id");
    go_to->setMaximumWidth(130);
    count_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(8, 4, 8, 4);
    bar->setSpacing(8);
    bar->addWidget(kind_);
    bar->addWidget(block_);
    bar->addWidget(count_, 1);
    bar->addWidget(go_to);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addLayout(bar);
    column->addWidget(sheet_);

    for (QComboBox* box : {kind_, block_})
      connect(box, &QComboBox::activated, this, [this] { refresh(); });
    sheet_->on_marked = [this](Id row) { pick(row); };
    connect(go_to, &QLineEdit::returnPressed, this, [this, go_to] {
      bool is_number = false;
      const Id row = go_to->text().remove(',').toLongLong(&is_number);
      if (!is_number || row < 0 || row >= sheet_->rows().count)
        return session_.announce("No row has that id");
      sheet_->mark(row);
      pick(row);
    });
  }

 private:
  bool lists_points() const { return kind_->currentIndex() == 0; }
  std::size_t block() const { return std::max(block_->currentIndex(), 0); }

  void pick(Id row) {
    if (session_.outcome(session_.selected()).mesh() == nullptr) return;
    session_.set_pick(render::Pick{session_.selected(), block(), lists_points() ? row : -1,
                                   lists_points() ? -1 : row});
  }

  void list_blocks(const render::Outcome& outcome) {
    const auto names =
        outcome.contents == nullptr ? std::vector<std::string>() : outcome.contents->block_names;
    block_->setHidden(names.size() < 2);
    if (std::exchange(block_names_, names) == names) return;
    QStringList labels;
    for (const std::string& name : names) labels.push_back(qt(name));
    block_->clear();
    block_->addItems(labels);
  }

  void refresh() override {
    const render::Outcome& outcome = session_.outcome(session_.selected());
    list_blocks(outcome);
    kind_->setHidden(outcome.mesh() == nullptr);
    const std::optional<render::Pick>& picked = session_.pick();
    const bool is_here = picked && picked->node == session_.selected();
    const std::array<Id, 3> ids =
        is_here ? std::array<Id, 3>{static_cast<Id>(picked->block), picked->point, picked->cell}
                : std::array<Id, 3>{-1, -1, -1};
    const bool is_new_pick = std::exchange(picked_ids_, ids) != ids;
    if (is_new_pick && is_here) block_->setCurrentIndex(static_cast<int>(picked->block));

    const std::string shown = outcome.version + std::to_string(2 * block() + kind_->currentIndex());
    const bool has_new_rows = std::exchange(shown_, shown) != shown;
    if (has_new_rows) show_rows(outcome);
    if (is_new_pick || has_new_rows)
      sheet_->mark(ids[0] == static_cast<Id>(block()) ? ids[lists_points() ? 1 : 2] : -1);
  }

  void show_rows(const render::Outcome& outcome) {
    const std::vector<const Dataset*> leaves = outcome.datasets();
    sheet_->show_rows(
        outcome.table() != nullptr ? Rows(*outcome.table())
        : block() < leaves.size()
            ? Rows(*leaves[block()], lists_points() ? Association::point : Association::cell)
            : Rows());
    count_->setText(outcome.data == nullptr ? "" : qt(counted(sheet_->rows().count, "row")));
  }

  QComboBox* kind_ = new QComboBox;
  QComboBox* block_ = new QComboBox;
  QLabel* count_ = plain_label({}, "faint");
  Sheet* sheet_ = new Sheet;
  std::vector<std::string> block_names_;
  /// The block, the point and the cell.
  std::array<Id, 3> picked_ids_{};
  std::string shown_;
};

}  // namespace

QWidget* make_spreadsheet_panel(Session& session) {
  return new SpreadsheetPanel(session);
}

}  // namespace sluice::gui
