#include <sluice/gui/model/offers.hpp>
#include <sluice/gui/panels/panels.hpp>
#include <sluice/gui/text.hpp>
#include <sluice/gui/theme.hpp>
#include <sluice/gui/widgets/form.hpp>

#include <QVBoxLayout>

namespace sluice::gui {
namespace {

using render::Style;

std::vector<Choice> colour_map_choices() {
  std::vector<Choice> choices;
  for (const std::string& name : render::colour_map_names) {
    QImage strip(112, 24, QImage::Format_RGB32);
    for (int x = 0; x < strip.width(); ++x) {
      const QColor colour = to_qt(
          colour_at(static_cast<render::ColourMap>(choices.size()), x / (strip.width() - 1.0)));
      for (int y = 0; y < strip.height(); ++y) strip.setPixelColor(x, y, colour);
    }
    QIcon picture(QPixmap::fromImage(strip));
    picture.addPixmap(QPixmap::fromImage(strip), QIcon::Selected);
    choices.push_back({name, name, picture});
  }
  return choices;
}

class DisplayPanel : public Panel {
 public:
  explicit DisplayPanel(Session& session) : Panel(session) {
    setObjectName("display");
    std::vector<Parameter> parameters = render::look_parameters();
    // The pipeline and the block tree have these.
    std::erase_if(parameters, [](const Parameter& each) {
      return each.name == "visible" || each.name == "hidden_blocks";
    });
    form_->reset(parameters);
    form_->attach(
        "range",
        button_row(
            {{"Fit", "To this node's values now, and then stay", [this] { fit(false); }},
             {"Centre", "Evenly about zero", [this] { fit(true); }},
             {"Auto", "To follow the data", [this] { session_.set_look(name_, "range", {}); }}}),
        "");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(12, 10, 12, 10);
    column->setSpacing(8);
    for (QWidget* part : std::initializer_list<QWidget*>{idle_, form_, problem_, reset_})
      column->addWidget(part);
    column->addStretch();
    problem_->setObjectName("problem");
  }

 private:
  void refresh() override {
    if (name_ != session_.selected() && isAncestorOf(window()->focusWidget()))
      window()->focusWidget()->clearFocus();
    name_ = session_.selected();
    const render::Appearance* appearance = session_.appearance(name_);
    say(idle_, appearance == nullptr ? "Select a node that has a mesh." : "");
    say(problem_, appearance == nullptr ? "" : appearance->problem);
    reset_->setHidden(problem_->isHidden());
    form_->setHidden(appearance == nullptr);
    if (appearance == nullptr) return;
    const auto look = session_.view().looks.find(name_);
    form_->show_settings(
        look == session_.view().looks.end() ? Settings{} : look->second,
        [&](const Parameter& parameter) { return hint_for(parameter.name, *appearance); });
  }

  void fit(bool is_about_zero) {
    const render::Appearance* appearance = session_.appearance(name_);
    if (appearance == nullptr || !appearance->colouring ||
        appearance->colouring->own_values.empty())
      return;
    const auto [low, high] = appearance->colouring->own_values;
    const Number reach = std::max(std::abs(low), std::abs(high));
    session_.set_look(name_, "range",
                      is_about_zero ? Value::List{-reach, reach} : Value::List{low, high});
  }

  Hint hint_for(const std::string& key, const render::Appearance& appearance) const {
    const render::Outcome& outcome = session_.outcome(name_);
    const Image* image = render::volume_in(*outcome.mesh());
    if (key == "style") {
      Hint hint{.automatic = render::style_names[static_cast<std::size_t>(appearance.style)]};
      for (const std::string& name : render::style_names) {
        if (image != nullptr || (name != "slices" && name != "volume"))
          hint.choices.push_back({name, name});
      }
      return hint;
    }
    if (key.starts_with("slice_")) {
      const int axis = key.back() - 'i';
      if (appearance.style != Style::slices) return {.is_hidden = true};
      return {appearance.slices[axis], render::Scale{-1, image->extent.size[axis] - 1.0}};
    }
    if (key == "opacity")
      return {.span = render::Scale{0, 1}, .is_hidden = appearance.style == Style::outline};
    if (key == "thickness") {
      const bool has_lines = appearance.thickness > 1 || (appearance.style > Style::surface &&
                                                          appearance.style < Style::slices);
      return {
          appearance.thickness, render::Scale{1, 20}, {}, !has_lines && !appearance.look.thickness};
    }
    Hint hint = hint_for_colours(key, appearance.colouring, outcome);
    hint.is_hidden = hint.is_hidden || appearance.style == Style::outline;
    return hint;
  }

  Hint hint_for_colours(const std::string& key, const std::optional<render::Colouring>& colouring,
                        const render::Outcome& outcome) const {
    const std::string field =
        colouring ? field_spelling(*outcome.contents, colouring->association, colouring->field)
                  : "none";
    if (key == "colour_by") {
      Hint hint{.automatic = field, .choices = field_choices(*outcome.contents)};
      hint.choices.insert(hint.choices.begin(), {"solid colour", "none"});
      return hint;
    }
    if (key == "colour" || !colouring)
      return {.is_hidden = (key == "colour") == colouring.has_value()};
    if (key == "component") {
      const Field tuples = render::choose_among(*outcome.mesh(), field).field;
      Hint hint{.choices = component_choices(tuples, {"magnitude"})};
      if (render::holds_colours(tuples)) hint.choices.insert(hint.choices.begin(), {"as colours"});
      hint.is_hidden = hint.choices.empty();
      if (!colouring->is_direct) hint.automatic = to_value(colouring->component);
      return hint;
    }
    const render::Scale& scale = colouring->scale;
    if (colouring->is_direct) return {.is_hidden = true};
    if (key == "colour_map")
      return {.automatic = maps_[static_cast<std::size_t>(colouring->map)].value, .choices = maps_};
    if (key == "range")
      return {.automatic = scale.label(scale.low) + ", " + scale.label(scale.high)};
    return key == "log" ? Hint{.automatic = scale.is_logarithmic} : Hint{};
  }

  std::string name_;
  const std::vector<Choice> maps_ = colour_map_choices();
  QLabel* idle_ = paragraph("faint");
  Form* form_ =
      new Form({[this](const std::string& key, const std::optional<Value>& value, Gesture gesture) {
                  session_.set_look(name_, key, value, gesture);
                },
                [this] { session_.end_gesture(); }});
  QLabel* problem_ = paragraph("error");
  QWidget* reset_ = button_row(
      {{"Reset the Display", "", [this] {
          session_.edit("reset the display", [&](Draft& draft) { draft.view.looks.erase(name_); });
        }}});
};

}  // namespace

QWidget* make_display_panel(Session& session) {
  return new DisplayPanel(session);
}

}  // namespace sluice::gui
