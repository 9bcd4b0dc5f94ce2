#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/wording.hpp>
#include <sluice/gui/model/rows.hpp>
#include <sluice/gui/panels/panels.hpp>
#include <sluice/gui/text.hpp>
#include <sluice/gui/theme.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <QHeaderView>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace sluice::gui {
namespace {

/// The tool tip has every digit.
std::string brief(const Extremes& range) {
  if (range.empty()) return "no finite value";
  const render::Scale scale{static_cast<double>(range.min), static_cast<double>(range.max)};
  return range.min == range.max ? scale.label(scale.low)
                                : scale.label(scale.low) + " to " + scale.label(scale.high);
}

QTreeWidget* two_column_tree(const char* name) {
  auto* tree = new QTreeWidget;
  tree->setObjectName(name);
  tree->setProperty("role", "flat");
  tree->setColumnCount(2);
  tree->setHeaderHidden(true);
  tree->setUniformRowHeights(true);
  tree->setIndentation(12);
  tree->setSelectionMode(QAbstractItemView::NoSelection);
  tree->header()->setSectionResizeMode(QHeaderView::Stretch);
  return tree;
}

class InformationPanel : public Panel {
 public:
  explicit InformationPanel(Session& session) : Panel(session) {
    blocks_->header()->setStretchLastSection(false);
    blocks_->header()->setSectionResizeMode(1, QHeaderView::Fixed);
    blocks_->header()->resizeSection(1, 96);
    facts_->setRootIsDecorated(false);
    facts_->setFocusPolicy(Qt::NoFocus);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 6, 0, 0);
    column->addWidget(facts_, 3);
    column->addWidget(blocks_, 2);
    connect(blocks_, &QTreeWidget::itemChanged, this, [this] {
      // One click changes many items.
      if (!is_filling_) report_.start();
    });
    report_.setSingleShot(true);
    report_.callOnTimeout(this, [this] { report_hidden_blocks(); });
  }

 private:
  void refresh() override {
    const render::Outcome& outcome = session_.outcome(session_.selected());
    is_filling_ = true;
    if (std::exchange(version_, outcome.version) != outcome.version) {
      facts_->clear();
      if (outcome.contents != nullptr) list_mesh(*outcome.contents, *outcome.data);
      if (outcome.table() != nullptr) list_table(*outcome.table());
      facts_->expandAll();
      list_blocks(outcome);
    }
    if (!report_.isActive()) tick_blocks();
    is_filling_ = false;
    blocks_->setHidden(leaves_.empty());
  }

  void begin_section(const QString& title) {
    section_ = new QTreeWidgetItem(facts_, {title});
    section_->setFirstColumnSpanned(true);
    QFont bold = font();
    bold.setBold(true);
    section_->setFont(0, bold);
  }

  void add(const std::string& name, const std::string& value, const std::string& detail = "") {
    auto* item = new QTreeWidgetItem(section_, {qt(printable(name)), qt(value)});
    const QString tip = plain_tip(name + ": " + (detail.empty() ? value : detail));
    item->setToolTip(0, tip);
    item->setToolTip(1, tip);
  }

  void list_mesh(const Contents& contents, const Data& output) {
    begin_section(title_of(
        contents.kinds.empty() ? "empty" : fmt::to_string(fmt::join(contents.kinds, ", "))));
    if (contents.dimensions)
      add("dimensions", fmt::to_string(fmt::join(*contents.dimensions, " × ")));
    if (contents.size.blocks > 1) add("blocks", grouped(contents.size.blocks));
    add("points", grouped(contents.size.points));
    add("cells", grouped(contents.size.cells));
    for (const auto& [type, count] : contents.cell_types)
      add("  " + std::string(info_of(type).name), grouped(count));
    std::size_t bytes = 0;
    for (const Buffer* buffer : buffers_of(output)) bytes += buffer->bytes();
    add("memory", format_bytes(bytes));
    if (!contents.bounds[0].empty()) {
      begin_section("Bounds");
      for (int axis = 0; axis < 3; ++axis) {
        add(std::string(1, "xyz"[axis]), brief(contents.bounds[axis]),
            describe(contents.bounds[axis], contents.point_type));
      }
    }
    list_fields("Point fields", contents.point_fields);
    list_fields("Cell fields", contents.cell_fields);
    list_fields("Global fields", contents.global_fields);
  }

  void list_fields(const QString& title, const std::vector<FieldContents>& fields) {
    if (!fields.empty()) begin_section(title);
    for (const FieldContents& field : fields) {
      const std::string name =
          field.components > 1 ? fmt::format("{} [{}]", field.name, field.components) : field.name;
      add(name, field.type ? brief(field.range) : "text",
          field.type
              ? fmt::format("{}, {}", name_of(*field.type), describe(field.range, *field.type))
              : "");
    }
  }

  void list_table(const Table& table) {
    begin_section("Table");
    add("rows", grouped(table.row_count()));
    const Rows attributes(Table{table.attributes});
    for (const Rows::Column& attribute : attributes.columns)
      add(attribute.heading, attribute.text(0));
    begin_section("Columns");
    for (const Field& column : table.columns) {
      add(column.name,
          column.holds_strings() ? "text" : std::string(name_of(column.values.type())));
    }
  }

  void add_block(const Block& block, std::size_t position, QTreeWidgetItem* item) {
    item->setText(0, qt(block.name.empty() ? std::to_string(position) : printable(block.name)));
    item->setToolTip(0, plain_tip(block.name));
    if (!block.dataset && block.children.empty()) return item->setDisabled(true);
    item->setFlags(item->flags() | Qt::ItemIsAutoTristate);
    item->setCheckState(0, Qt::Checked);
    if (block.dataset) leaves_.push_back(item);
    for (std::size_t index = 0; index < block.children.size(); ++index) {
      add_block(block.children[index], index, new QTreeWidgetItem(item));
    }
  }

  /// A tree of the same names stays as the user has folded it.
  void list_blocks(const render::Outcome& outcome) {
    const auto names =
        outcome.contents == nullptr ? std::vector<std::string>() : outcome.contents->block_names;
    if (std::exchange(block_names_, names) != names) {
      blocks_->clear();
      leaves_.clear();
      if (names.empty()) return;
      auto* root = new QTreeWidgetItem;
      add_block(*outcome.mesh(), 0, root);
      root->setText(0, "Blocks");
      blocks_->addTopLevelItem(root);
      for (QTreeWidgetItemIterator item(blocks_); *item != nullptr; ++item) {
        // Many files wrap each dataset in a block of its own.
        const bool is_wrapper = (*item)->childCount() == 1 && (*item)->child(0)->childCount() == 0;
        if (*item == root || (names.size() < 30 && !is_wrapper)) (*item)->setExpanded(true);
      }
    }
    if (names.empty()) return;
    const std::vector<const Dataset*> datasets = outcome.mesh()->leaves();
    blocks_->model()->blockSignals(true);
    for (std::size_t index = 0; index < leaves_.size(); ++index) {
      leaves_[index]->setText(1, qt(counted(datasets[index]->cell_count(), "cell")));
    }
    blocks_->model()->blockSignals(false);
    blocks_->viewport()->update();
  }

  void tick_blocks() {
    const std::vector<Id> listed = session_.view().look(session_.selected()).hidden_blocks;
    const std::set<Id> hidden(listed.begin(), listed.end());
    for (Id index = 0; index < std::ssize(leaves_); ++index) {
      leaves_[index]->setCheckState(0, hidden.contains(index) ? Qt::Unchecked : Qt::Checked);
    }
  }

  void report_hidden_blocks() {
    Value::List hidden;
    for (std::size_t index = 0; index < leaves_.size(); ++index) {
      if (leaves_[index]->checkState(0) == Qt::Unchecked) hidden.emplace_back(index);
    }
    session_.set_look(session_.selected(), "hidden_blocks",
                      hidden.empty() ? std::nullopt : std::optional<Value>(hidden));
  }

  QTreeWidget* facts_ = two_column_tree("facts");
  QTreeWidget* blocks_ = two_column_tree("blocks");
  QTreeWidgetItem* section_ = nullptr;
  std::vector<QTreeWidgetItem*> leaves_;
  std::vector<std::string> block_names_;
  std::string version_;
  bool is_filling_ = false;
  QTimer report_;
};

}  // namespace

QWidget* make_information_panel(Session& session) {
  return new InformationPanel(session);
}

}  // namespace sluice::gui
