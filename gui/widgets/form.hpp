#pragma once

#include <sluice/filters/common/contents.hpp>
#include <sluice/gui/model/document.hpp>
#include <sluice/render/scale.hpp>

#include <QIcon>
#include <QWidget>

class QFormLayout;

namespace sluice::gui {

struct Choice {
  std::string label;
  /// No value for leaving the parameter unset.
  std::optional<Value> value;
  QIcon icon;
};

/// What an editor knows beyond its parameter's declaration.
struct Hint {
  /// What is used while the parameter is unset.
  std::optional<Value> automatic;
  /// For a slider.
  std::optional<render::Scale> span;
  /// For a field, a component, a port or names of fields; and for a choice, those that apply.
  std::vector<Choice> choices;
  bool is_hidden = false;
};

/// How editors report. No value unsets the parameter.
struct Reporter {
  std::function<void(const std::string& key, const std::optional<Value>&, Gesture)> set;
  std::function<void()> end_gesture;
};

/// A widget for one parameter, which is named after it, and the way to show a value in it.
struct Editor {
  QWidget* widget;
  std::function<void(const std::optional<Value>&, const Hint&)> show;
};

Editor make_editor(const Parameter& parameter, const Reporter& reporter);

/// A choice for each numeric field, marked as one of points or of cells.
std::vector<Choice> field_choices(const Contents& contents);
/// `whole` names the choices that are no one component. Empty for a scalar.
std::vector<Choice> component_choices(const Field& field, const std::vector<std::string>& whole);

/// Rows of labels and editors, made from declarations.
class Form : public QWidget {
 public:
  explicit Form(Reporter reporter);

  /// Commits what is being typed, and makes the editors anew.
  void reset(const std::vector<Parameter>& parameters);
  /// Puts a widget beneath a parameter's row, to be hidden with it and to go with the next reset.
  /// Without a label, not even an empty one, it spans both columns.
  void attach(const std::string& key, QWidget* widget, const char* label);
  void show_settings(const Settings& settings, FunctionRef<Hint(const Parameter&)> hint_for);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Row {
    Parameter parameter;
    Editor editor;
    std::vector<QWidget*> attached;
  };

  Reporter reporter_;
  QFormLayout* layout_;
  std::vector<Row> rows_;
};

/// Small buttons side by side, each named after its text.
struct SmallButton {
  QString text;
  QString tip;
  std::function<void()> press;
};
QWidget* button_row(const std::vector<SmallButton>& buttons);

}  // namespace sluice::gui
