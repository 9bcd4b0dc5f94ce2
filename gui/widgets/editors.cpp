#include <sluice/algorithms/error.hpp>
#include <sluice/gui/model/offers.hpp>
#include <sluice/gui/text.hpp>
#include <sluice/gui/theme.hpp>
#include <sluice/gui/widgets/dialogs.hpp>
#include <sluice/gui/widgets/form.hpp>

#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QGuiApplication>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>

namespace sluice::gui {
namespace {

using OptionalValue = std::optional<Value>;

/// Sets one parameter.
struct Setter {
  void operator()(const OptionalValue& value, Gesture gesture = Gesture::once) const {
    reporter.set(parameter.name, value, gesture);
  }

  /// A value that the parameter does not take is left as it is, for the node to complain of.
  Value converted(const Value& value) const {
    try {
      return parameter.convert(value);
    } catch (const UsageError&) {
      return value;
    }
  }

  Parameter parameter;
  Reporter reporter;
};

QString as_typed(const Value& value) {
  const bool has_numbers = value.holds<Value::List>() && !numbers_in(value).empty();
  return has_numbers ? qt(to_text(value)).replace(",", ", ") : qt(to_text(value));
}

QWidget* side_by_side(QWidget* left, QWidget* right) {
  auto* pair = new QWidget;
  auto* layout = new QHBoxLayout(pair);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(left, 3);
  layout->addWidget(right, 2);
  return pair;
}

Editor flag_editor(const Setter& set) {
  auto* box = new QCheckBox;
  box->setObjectName(qt(set.parameter.name));
  QObject::connect(box, &QCheckBox::clicked, [set](bool is_on) {
    set(set.parameter.default_value == is_on ? OptionalValue() : is_on);
  });
  return {box, [box, set](const OptionalValue& value, const Hint& hint) {
            box->setChecked(set.converted(value.value_or(hint.automatic.value_or(false))) == true);
          }};
}

/// The declared choices where there are no others, and the value itself if it is none of them.
std::vector<Choice> choices_with(const Parameter& parameter, const OptionalValue& shown,
                                 const Hint& hint) {
  std::vector<Choice> choices = hint.choices;
  if (choices.empty() && parameter.kind == ParameterKind::choice) {
    for (const std::string& name : parameter.choices) choices.push_back({name, name});
  }
  if (std::ranges::count(choices, shown, &Choice::value) == 0) {
    choices.insert(choices.begin(), {shown ? to_text(*shown) : "automatic", shown});
  }
  return choices;
}

Editor choice_editor(const Setter& set) {
  auto* box = new QComboBox;
  box->setObjectName(qt(set.parameter.name));
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(6);
  box->setMaxVisibleItems(24);
  box->setFocusPolicy(Qt::StrongFocus);
  if (set.parameter.name == "colour_map") box->setIconSize({56, 12});
  const auto listed = std::make_shared<std::vector<Choice>>();
  QObject::connect(box, &QComboBox::activated,
                   [set, listed](int index) { set(listed->at(index).value); });
  return {box, [box, set, listed](const OptionalValue& value, const Hint& hint) {
            const OptionalValue shown = value ? set.converted(*value) : hint.automatic;
            std::vector<Choice> choices = choices_with(set.parameter, shown, hint);
            if (!std::ranges::equal(choices, *listed, {}, &Choice::value, &Choice::value)) {
              box->clear();
              for (const Choice& choice : choices) box->addItem(choice.icon, qt(choice.label));
              *listed = std::move(choices);
            }
            box->setCurrentIndex(static_cast<int>(
                std::ranges::find(*listed, shown, &Choice::value) - listed->begin()));
          }};
}

/// Any number of the choices. For names of fields, `all` and `none` stand for those.
Editor checklist_editor(const Setter& set) {
  auto* button = new QPushButton;
  button->setObjectName(qt(set.parameter.name));
  button->setProperty("role", "picker");
  button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* menu = new QMenu(button);
  button->setMenu(menu);
  const auto state = std::make_shared<std::pair<Value::List, std::vector<Choice>>>();
  QObject::connect(menu, &QMenu::aboutToShow, [menu, set, state] {
    const bool has_words = set.parameter.kind == ParameterKind::field_names;
    auto [chosen, choices] = *state;
    if (choices.empty())
      choices = choices_with(
          set.parameter,
          set.parameter.choices.empty() ? OptionalValue() : set.parameter.choices.front(), {});
    std::erase_if(choices, [](const Choice& choice) { return !choice.value; });
    menu->clear();
    if (has_words) {
      menu->addAction("all", [set] { set(std::nullopt); });
      menu->addAction("none", [set] { set(Value::List(1, "none")); });
      menu->addSeparator();
      std::erase(chosen, Value("none"));
      if (std::erase(chosen, Value("all")) > 0) {
        for (const Choice& choice : choices) chosen.push_back(*choice.value);
      }
    }
    for (const Choice& choice : choices) {
      Value::List toggled = chosen;
      const bool is_chosen = std::erase(toggled, *choice.value) > 0;
      if (!is_chosen) toggled.push_back(*choice.value);
      if (toggled.empty() && has_words) toggled.emplace_back("none");
      QAction* action = menu->addAction(plain_menu_text(qt(choice.label)), [set, toggled] {
        set(toggled.empty() ? OptionalValue() : toggled);
      });
      action->setCheckable(true);
      action->setChecked(is_chosen);
    }
  });
  return {button, [button, set, state](const OptionalValue& value, const Hint& hint) {
            const Value shown =
                value ? set.converted(*value) : hint.automatic.value_or(Value::List());
            *state = {names_in(shown), hint.choices};
            button->setText(' ' + plain_menu_text(qt(to_text(shown)).replace(",", ", ")));
          }};
}

Editor colour_editor(const Setter& set) {
  auto* button = new QPushButton;
  button->setObjectName(qt(set.parameter.name));
  button->setProperty("role", "picker");
  button->setIconSize({56, 12});
  QObject::connect(button, &QPushButton::clicked, [button, set] {
    auto* dialog = new QColorDialog(QColor(button->text()), button);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QColorDialog::colorSelected,
                     [set](const QColor& colour) { set(colour.name().toStdString()); });
    dialog->open();
  });
  return {button, [button](const OptionalValue& value, const Hint& hint) {
            const QString name = qt(to_text(value.value_or(*hint.automatic)));
            if (button->text() == name) return;
            QPixmap swatch(button->iconSize());
            swatch.fill(QColor(name));
            button->setIcon(swatch);
            button->setText(name);
          }};
}

Editor line_editor(const Setter& set) {
  auto* line = new QLineEdit;
  line->setObjectName(qt(set.parameter.name));
  line->setMinimumWidth(1);
  QObject::connect(line, &QLineEdit::editingFinished, [line, set] {
    if (!line->isModified()) return;
    line->setModified(false);
    const QString text = line->text().trimmed();
    set(text.isEmpty() ? OptionalValue() : set.converted(text.toStdString()));
  });
  return {line, [line, set](const OptionalValue& value, const Hint& hint) {
            const Parameter& parameter = set.parameter;
            line->setPlaceholderText(hint.automatic          ? as_typed(*hint.automatic)
                                     : parameter.is_required ? "needed"
                                                             : "not set");
            const QString text = value ? as_typed(*value) : QString();
            if (line->isModified() || line->text() == text) return;
            line->setText(text);
            if (!parameter.is_path() && !line->hasFocus()) line->setCursorPosition(0);
          }};
}

Editor path_editor(const Setter& set) {
  Editor editor = line_editor(set);
  auto* browse = new QToolButton;
  browse->setIcon(icon("open"));
  browse->setAccessibleName("Browse");
  QObject::connect(browse, &QToolButton::clicked, [browse, set] {
    const auto take = [set](const std::filesystem::path& path) { set(path.string()); };
    set.parameter.kind == ParameterKind::input_path
        ? ask_for_file(browse, "Choose a file", take)
        : ask_where_to_save(browse, "Write to", "", "All files (*)", take);
  });
  editor.widget = side_by_side(editor.widget, browse);
  return editor;
}

/// The slider shows only while its span is known, and there is one number.
Editor number_editor(const Setter& set) {
  constexpr int notches = 1000;
  const Editor line = line_editor(set);
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setObjectName(qt(set.parameter.name + " slider"));
  slider->setFocusPolicy(Qt::StrongFocus);
  const bool is_whole = set.parameter.kind == ParameterKind::integer;
  const auto span = std::make_shared<render::Scale>();
  QObject::connect(slider, &QSlider::valueChanged, [slider, set, span, is_whole](int notch) {
    const double fraction = 1.0 * notch / slider->maximum();
    const double value = is_whole ? std::round(std::lerp(span->low, span->high, fraction))
                                  : span->value_at(fraction);
    // The handle jumps to the pointer before it counts as held.
    const bool is_held = QGuiApplication::mouseButtons() != Qt::NoButton;
    set(set.converted(value), is_held ? Gesture::dragging : Gesture::once);
  });
  QObject::connect(slider, &QSlider::sliderReleased, set.reporter.end_gesture);
  return {
      side_by_side(slider, line.widget),
      [line, slider, set, span, is_whole](const OptionalValue& value, const Hint& hint) {
        line.show(value, hint);
        if (slider->isSliderDown()) return;
        const std::vector<double> numbers =
            numbers_in(value ? set.converted(*value) : hint.automatic);
        slider->setHidden(!hint.span || !(hint.span->low < hint.span->high) || numbers.size() > 1);
        if (slider->isHidden()) return;
        *span = *hint.span;
        const QSignalBlocker quiet(slider);
        slider->setMaximum(is_whole ? static_cast<int>(std::clamp(span->high - span->low, 1.0, 1e6))
                                    : notches);
        slider->setSingleStep(is_whole ? 1 : notches / 100);
        slider->setPageStep(std::max(1, slider->maximum() / 10));
        const double fraction =
            numbers.empty() ? 0 : std::clamp(span->fraction_of(numbers.front()), 0.0, 1.0);
        slider->setValue(static_cast<int>(std::lround(fraction * slider->maximum())));
      }};
}

}  // namespace

Editor make_editor(const Parameter& parameter, const Reporter& reporter) {
  const Setter set{parameter, reporter};
  switch (parameter.kind) {
    case ParameterKind::flag:
      return flag_editor(set);
    case ParameterKind::integer:
    case ParameterKind::real:
    case ParameterKind::field_value:
      return parameter.length ? line_editor(set) : number_editor(set);
    case ParameterKind::choice:
    case ParameterKind::field:
    case ParameterKind::component:
    case ParameterKind::field_names:
      return parameter.is_list ? checklist_editor(set) : choice_editor(set);
    case ParameterKind::input_path:
    case ParameterKind::output_path:
      return path_editor(set);
    case ParameterKind::text:
      break;
  }
  const bool is_colour = parameter.name.ends_with("colour") && parameter.default_value;
  return is_colour ? colour_editor(set) : line_editor(set);
}

}  // namespace sluice::gui
