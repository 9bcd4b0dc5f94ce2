#include <sluice/dataflow/names.hpp>
#include <sluice/gui/model/offers.hpp>
#include <sluice/gui/text.hpp>
#include <sluice/gui/theme.hpp>
#include <sluice/gui/widgets/form.hpp>

#include <QApplication>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPushButton>

namespace sluice::gui {

std::vector<Choice> field_choices(const Contents& contents) {
  static const QIcon point = icon("point");
  static const QIcon cell = icon("cell");
  std::vector<Choice> choices;
  for (const Association association : {Association::point, Association::cell}) {
    const bool is_per_point = association == Association::point;
    for (const FieldContents& field : is_per_point ? contents.point_fields : contents.cell_fields) {
      if (!field.type) continue;
      choices.push_back({printable(field.name), field_spelling(contents, association, field.name),
                         is_per_point ? point : cell});
    }
  }
  return choices;
}

std::vector<Choice> component_choices(const Field& field, const std::vector<std::string>& whole) {
  constexpr int most_listed = 256;
  std::vector<Choice> choices;
  if (field.components == 1) return choices;
  for (const std::string& name : whole) choices.push_back({name, name});
  for (int component = 0; component < std::min(field.components, most_listed); ++component) {
    choices.push_back({printable(render::component_name(field, component)), component});
  }
  return choices;
}

Form::Form(Reporter reporter) : reporter_(std::move(reporter)), layout_(new QFormLayout(this)) {
  layout_->setContentsMargins(0, 0, 0, 0);
  layout_->setHorizontalSpacing(10);
  layout_->setVerticalSpacing(6);
  layout_->setLabelAlignment(Qt::AlignLeft);
  layout_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
}

void Form::reset(const std::vector<Parameter>& parameters) {
  if (isAncestorOf(QApplication::focusWidget())) QApplication::focusWidget()->clearFocus();
  rows_.clear();
  while (QLayoutItem* item = layout_->rowCount() > 0 ? layout_->itemAt(0) : nullptr) {
    // Later, since an editor's dialog may be what led here.
    QWidget* widget = item->widget();
    const QFormLayout::TakeRowResult row = layout_->takeRow(widget);
    for (QLayoutItem* taken : {row.labelItem, row.fieldItem}) {
      if (taken == nullptr) continue;
      taken->widget()->hide();
      taken->widget()->deleteLater();
      delete taken;
    }
  }
  for (const Parameter& parameter : parameters) {
    const Editor editor = make_editor(parameter, reporter_);
    QLabel* label = plain_label(title_of(parameter.name));
    label->setMinimumWidth(72);
    constexpr int widest_label = 110;
    if (label->sizeHint().width() > widest_label) {
      label->setWordWrap(true);
      label->setFixedWidth(widest_label);
    }
    label->setToolTip(plain_tip(parameter.help));
    editor.widget->setToolTip(label->toolTip());
    editor.widget->setAccessibleName(label->text());
    layout_->addRow(label, editor.widget);
    editor.widget->installEventFilter(this);
    for (QWidget* part : editor.widget->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
      if (!part->isWindow()) part->installEventFilter(this);
    }
    rows_.push_back({parameter, editor});
  }
}

void Form::attach(const std::string& key, QWidget* widget, const char* label) {
  Row& row = *std::ranges::find(rows_, key, [](const Row& each) { return each.parameter.name; });
  int position = 0;
  QFormLayout::ItemRole role{};
  layout_->getWidgetPosition(row.attached.empty() ? row.editor.widget : row.attached.back(),
                             &position, &role);
  label == nullptr ? layout_->insertRow(position + 1, widget)
                   : layout_->insertRow(position + 1, plain_label(label), widget);
  row.attached.push_back(widget);
}

void Form::show_settings(const Settings& settings, FunctionRef<Hint(const Parameter&)> hint_for) {
  for (const Row& row : rows_) {
    Hint hint = hint_for(row.parameter);
    if (!hint.automatic) hint.automatic = row.parameter.default_value;
    const auto given = settings.find(row.parameter.name);
    if (layout_->isRowVisible(row.editor.widget) == hint.is_hidden) {
      layout_->setRowVisible(row.editor.widget, !hint.is_hidden);
      for (QWidget* widget : row.attached) layout_->setRowVisible(widget, !hint.is_hidden);
    }
    row.editor.show(given == settings.end() ? std::nullopt : std::optional(given->second), hint);
  }
}

bool Form::eventFilter(QObject* watched, QEvent* event) {
  // The wheel scrolls the panel, and does not change whichever value passes beneath it.
  const bool is_stray_wheel =
      event->type() == QEvent::Wheel && !static_cast<QWidget*>(watched)->hasFocus();
  // Undo is the document's, unless something is being typed.
  const auto* line = qobject_cast<QLineEdit*>(watched);
  const auto* key =
      event->type() == QEvent::ShortcutOverride ? static_cast<QKeyEvent*>(event) : nullptr;
  const bool is_undo = line != nullptr && !line->isModified() && key != nullptr &&
                       (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo));
  if (is_stray_wheel || is_undo) event->ignore();
  return is_stray_wheel || is_undo;
}

QWidget* button_row(const std::vector<SmallButton>& buttons) {
  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(4);
  for (const SmallButton& wanted : buttons) {
    auto* button = new QPushButton(wanted.text);
    button->setObjectName(wanted.text);
    button->setToolTip(wanted.tip);
    button->setProperty("role", "narrow");
    button->setMinimumWidth(1);
    QObject::connect(button, &QPushButton::clicked, row, wanted.press);
    layout->addWidget(button);
  }
  return row;
}

}  // namespace sluice::gui
