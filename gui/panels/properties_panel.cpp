#include <sluice/dataflow/names.hpp>
#include <sluice/gui/model/offers.hpp>
#include <sluice/gui/panels/panels.hpp>
#include <sluice/gui/text.hpp>
#include <sluice/gui/widgets/histogram_view.hpp>
#include <sluice/render/flow.hpp>

#include <QVBoxLayout>

namespace sluice::gui {
namespace {

/// For a node that cuts in one of several ways, the form shows one way's parameters at a time.
const Parameter cutter_choice{.name = "cut_by",
                              .help = "What decides where to cut",
                              .kind = ParameterKind::choice,
                              .choices = {"plane", "value", "box"}};
const std::map<std::string, std::string> cutter_by_key{{"origin", "plane"}, {"normal", "plane"},
                                                       {"field", "value"},  {"component", "value"},
                                                       {"value", "value"},  {"box", "box"}};

bool has_cutters(const NodeType& type) {
  return std::ranges::all_of(cutter_by_key, [&](const auto& entry) {
    return type.find_parameter(entry.first) != nullptr;
  });
}

/// Ports are edited as choices among nodes.
std::vector<Parameter> editable_parts(const NodeType& type) {
  std::vector<Parameter> parts;
  parts.reserve(type.inputs.size() + type.parameters.size());
  for (const Port& port : type.inputs) {
    parts.push_back({.name = port.name,
                     .help = "What feeds this node. Dragging it onto another node changes that too",
                     .kind = ParameterKind::field,
                     .is_list = port.takes_several});
  }
  if (has_cutters(type)) parts.push_back(cutter_choice);
  for (Parameter parameter : type.parameters) {
    // These name a field, but are declared as text since a node has one field of that kind.
    const bool names_field =
        std::set<std::string>{"vectors", "scalars", "by"}.contains(parameter.name);
    if (names_field && parameter.kind == ParameterKind::text && !parameter.is_list)
      parameter.kind = ParameterKind::field;
    parts.push_back(std::move(parameter));
  }
  return parts;
}

/// A useful stretch of a number that is not compared with a field.
std::optional<render::Scale> span_for(const Parameter& parameter, const render::Box& bounds) {
  const std::vector<double> usual = numbers_in(parameter.default_value);
  const bool is_whole = parameter.kind == ParameterKind::integer;
  const auto low = static_cast<double>(std::max<Number>(parameter.least.value_or(0), 0));
  if (parameter.least && parameter.most && *parameter.most - *parameter.least <= 1000) {
    return render::Scale{static_cast<double>(*parameter.least),
                         static_cast<double>(*parameter.most)};
  }
  if (parameter.help.starts_with("Degrees")) return render::Scale{-180, 180};
  if (parameter.name == "tolerance" && !bounds.empty())
    return render::Scale{0, render::tidied(bounds.diagonal() / 50, bounds.diagonal())};
  if (usual.size() == 1 && usual.front() > 0) {
    const double high = is_whole ? std::max(4 * usual.front(), usual.front() > 1 ? 100.0 : 20.0)
                                 : 4 * usual.front();
    return render::Scale{low, std::min(high, static_cast<double>(parameter.most.value_or(high)))};
  }
  return is_whole ? std::optional(render::Scale{low, 20}) : std::nullopt;
}

class PropertiesPanel : public Panel {
 public:
  PropertiesPanel(Session& session, std::function<void(const std::string&)> write)
      : Panel(session), write_(std::move(write)) {
    setObjectName("properties");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(12, 10, 12, 10);
    column->setSpacing(8);
    // The messages come last, or each would move what is being dragged.
    for (QWidget* part : std::initializer_list<QWidget*>{summary_, form_, error_, notes_})
      column->addWidget(part);
    column->addStretch();
    error_->setObjectName("error");
  }

 private:
  void refresh() override {
    const Node* node = session_.selected_node();
    const NodeType* type = node == nullptr ? nullptr : find_node_type(node->type);
    if (type != type_ || session_.selected() != name_) rebuild(type);
    const render::Outcome& outcome = session_.outcome(name_);
    std::string notes;
    for (const std::string& note : outcome.report.notes)
      notes.append(notes.empty() ? "" : "\n").append(note);
    say(error_, outcome.error);
    say(notes_, notes);
    node = session_.selected_node();
    if (type == nullptr || node == nullptr) return;
    follow_distribution(*node);
    form_->show_settings(node->settings,
                         [&](const Parameter& parameter) { return hint_for(*node, parameter); });
    if (offset_.widget != nullptr) show_offset(*node);
  }

  void rebuild(const NodeType* type) {
    form_->reset(type == nullptr ? std::vector<Parameter>() : editable_parts(*type));
    type_ = type;
    name_ = session_.selected();
    histogram_ = nullptr;
    offset_ = {};
    distribution_key_.clear();
    field_span_.reset();
    say(summary_, type == nullptr ? "" : type->summary);
    if (type == nullptr) return;
    const auto has = [&](const char* key) { return type->find_parameter(key) != nullptr; };
    const bool compares =
        std::ranges::count(type->parameters, ParameterKind::field_value, &Parameter::kind) > 0;
    if (has("field") && compares)
      form_->attach("field", histogram_ = new HistogramView(reporter_), nullptr);
    if (has("origin") && has("normal")) add_plane_controls();
    if (type->open_sink && has("path")) {
      form_->attach("path",
                    button_row({{"Write Now", "Nothing is written until you ask",
                                 [this] { write_(name_); }}}),
                    "");
    }
  }

  /// The node that the form was made for, which for a moment may not be the selected one.
  Node shown_node() const {
    const Node* node = render::find_node(session_.graph(), name_);
    return node == nullptr ? Node{} : *node;
  }

  render::Box input_bounds() const {
    const render::Outcome& input = session_.outcome(render::first_input_of(shown_node()));
    return input.contents == nullptr ? render::Box{} : render::Box{input.contents->bounds};
  }

  void cut_by(const std::string& cutter) {
    const render::Box bounds = input_bounds();
    if (bounds.empty() || cutter == cutter_of(shown_node())) return;
    if (cutter == "plane") return session_.set(name_, "normal", Value::List{-1, 0, 0});
    if (cutter == "value") {
      const Node node = shown_node();
      const render::Appearance* input = session_.appearance(render::first_input_of(node));
      if (input == nullptr || !input->colouring) return session_.set(name_, "value", 0);
      return session_.set(name_, "field",
                          field_spelling(*session_.selected_input().contents,
                                         input->colouring->association, input->colouring->field));
    }
    Value::List middle;
    for (const auto& [low, high] : bounds.axes) {
      const render::Scale axis{static_cast<double>(low), static_cast<double>(high)};
      middle.insert(middle.end(), {axis.value_at(0.25), axis.value_at(0.75)});
    }
    session_.set(name_, "box", middle);
  }

  void add_plane_controls() {
    const auto face = [this](const Vector& normal) {
      session_.set(name_, "normal", tidy_point(normal, 1));
    };
    const auto flip = [this, face] {
      if (const auto plane = plane_of(shown_node(), input_bounds())) face(plane->normal * -1);
    };
    form_->attach(
        "normal",
        button_row({{"X", "Across the x axis", [face] { face({1, 0, 0}); }},
                    {"Y", "Across the y axis", [face] { face({0, 1, 0}); }},
                    {"Z", "Across the z axis", [face] { face({0, 0, 1}); }},
                    {"View", "Facing the camera",
                     [this, face] { face(session_.camera.value_or(render::Camera{}).forward()); }},
                    {"Flip", "The other way round", flip}}),
        "");
    const auto push = [this](const std::string&, const std::optional<Value>& offset,
                             Gesture gesture) {
      const render::Box bounds = input_bounds();
      const std::optional<Plane> plane = plane_of(shown_node(), bounds);
      const std::vector<double> wanted = numbers_in(offset.value_or(0));
      if (!plane || wanted.size() != 1) return;
      const Vector origin =
          plane->origin +
          plane->normal * (wanted.front() - dot(plane->origin - bounds.centre(), plane->normal));
      session_.set(name_, "origin", tidy_point(origin, bounds.diagonal() / 1000), gesture);
    };
    offset_ =
        make_editor({.name = "offset", .kind = ParameterKind::real}, {push, reporter_.end_gesture});
    offset_.widget->setToolTip("How far the plane lies from the centre, along its normal");
    form_->attach("origin", offset_.widget, "Offset");
  }

  void show_offset(const Node& node) const {
    const render::Box bounds = input_bounds();
    const std::optional<Plane> plane = plane_of(node, bounds);
    offset_.widget->setEnabled(plane.has_value());
    if (!plane) return offset_.show({}, {});
    const Extremes reach = bounds.reach(bounds.centre(), plane->normal);
    offset_.show(
        render::tidied(dot(plane->origin - bounds.centre(), plane->normal), bounds.diagonal() / 10),
        {.span = render::Scale{static_cast<double>(reach.min), static_cast<double>(reach.max)}});
  }

  /// No value if the node's field is not one of its input's.
  std::optional<ChosenField> chosen_field(const Node& node) const {
    const Block* input = session_.selected_input().mesh();
    try {
      return input == nullptr ? std::nullopt
                              : std::optional(render::choose_among(
                                    *input, to_text(value_in(node, "field").value_or(""))));
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  void follow_distribution(const Node& node) {
    if (histogram_ == nullptr) return;
    histogram_->show_node(node);
    const render::Outcome& input = session_.selected_input();
    const std::string field = to_text(value_in(node, "field").value_or(""));
    const std::optional<Value> part = value_in(node, "component");
    const std::string key = input.version + to_text(part.value_or("")) + ' ' + field;
    if (std::exchange(distribution_key_, key) == key) return;
    session_.inspect("distribution", [this, input, field, part, key] {
      Chart chart;
      try {
        if (input.mesh() != nullptr)
          chart = distribution_of(*input.mesh(), field, part ? to_component(*part) : Component{});
      } catch (const Error&) {
        chart = {};  // The node says what is wrong.
      }
      return [this, chart, key] {
        if (key != distribution_key_) return;
        histogram_->show_distribution(chart);
        field_span_ = chart.curves.empty() ? std::nullopt : std::optional(chart.x);
        refresh();
      };
    });
  }

  Hint hint_for_port(const Node& node, const Port& port) const {
    Hint hint;
    if (port.is_optional && !port.takes_several) hint.choices.push_back({"none"});
    // Finding what depends on a node is too slow to do for each of hundreds.
    const bool is_small = session_.graph().nodes.size() <= 40;
    for (const Node& other : session_.graph().nodes) {
      if (is_small ? can_feed(session_.graph(), other.name, node, port) : other.name != node.name) {
        hint.choices.push_back({printable(other.name), other.name});
      }
    }
    return hint;
  }

  Hint hint_for_field(const Node& node, const Parameter& parameter) const {
    const render::Outcome& input = session_.selected_input();
    Hint hint;
    if (input.contents != nullptr) hint.choices = field_choices(*input.contents);
    for (const Field& column : input.table() != nullptr ? input.table()->columns : Fields{}) {
      hint.choices.push_back({printable(column.name), column.name});
    }
    if (parameter.kind == ParameterKind::field_names) return hint;
    const std::optional<ChosenField> chosen =
        parameter.name == "field" ? chosen_field(node) : std::nullopt;
    if (chosen)
      hint.automatic = field_spelling(*input.contents, chosen->association, chosen->field.name);
    if (parameter.name != "field") hint.choices.insert(hint.choices.begin(), {"not set"});
    return hint;
  }

  Hint hint_for_field_value(const Parameter& parameter, const Node& node) const {
    Hint hint{.span = field_span_};
    if (!field_span_ || node.settings.contains("count")) return hint;
    const double fraction = parameter.name == "min" ? 0 : parameter.name == "max" ? 1 : 0.5;
    hint.automatic = render::tidied(std::lerp(field_span_->low, field_span_->high, fraction),
                                    field_span_->high - field_span_->low);
    return hint;
  }

  Hint hint_for(const Node& node, const Parameter& parameter) const {
    if (const Port* port = type_->find_port(parameter.name)) return hint_for_port(node, *port);
    if (has_cutters(*type_)) {
      if (parameter.name == cutter_choice.name) return {.automatic = cutter_of(node)};
      const auto cutter = cutter_by_key.find(parameter.name);
      // A file may have given two ways, and both are then there to be mended.
      if (cutter != cutter_by_key.end() && cutter->second != cutter_of(node) &&
          !node.settings.contains(parameter.name))
        return {.is_hidden = true};
    }
    const render::Box bounds = input_bounds();
    switch (parameter.kind) {
      case ParameterKind::field:
      case ParameterKind::field_names:
        return hint_for_field(node, parameter);
      case ParameterKind::component: {
        const std::optional<ChosenField> chosen = chosen_field(node);
        Hint hint{.automatic = "magnitude"};
        if (chosen) hint.choices = component_choices(chosen->field, parameter.choices);
        hint.is_hidden = hint.choices.empty() && !node.settings.contains(parameter.name);
        return hint;
      }
      case ParameterKind::field_value:
        return hint_for_field_value(parameter, node);
      case ParameterKind::integer:
      case ParameterKind::real:
        if (parameter.name == "origin" && !bounds.empty())
          return {.automatic = tidy_point(bounds.centre(), bounds.diagonal())};
        return {.span = parameter.is_list && !parameter.default_value
                            ? std::nullopt
                            : span_for(parameter, bounds)};
      default:
        return {};
    }
  }

  std::function<void(const std::string&)> write_;
  const NodeType* type_ = nullptr;
  std::string name_;
  Reporter reporter_{
      [this](const std::string& key, const std::optional<Value>& value, Gesture gesture) {
        key == cutter_choice.name&& has_cutters(*type_) ? cut_by(to_text(*value))
                                                        : session_.set(name_, key, value, gesture);
      },
      [this] { session_.end_gesture(); }};
  QLabel* summary_ = paragraph("faint");
  Form* form_ = new Form(reporter_);
  QLabel* error_ = paragraph("error");
  QLabel* notes_ = paragraph("faint");
  HistogramView* histogram_ = nullptr;
  Editor offset_{};
  std::string distribution_key_;
  std::optional<render::Scale> field_span_;
};

}  // namespace

QWidget* make_properties_panel(Session& session, std::function<void(const std::string&)> write) {
  return new PropertiesPanel(session, std::move(write));
}

}  // namespace sluice::gui
