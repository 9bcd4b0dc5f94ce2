#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/member_codec.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/toml_text.hpp>
#include <sluice/render/flow.hpp>
#include <sluice/render/view.hpp>

#include <algorithm>

namespace sluice {

template <>
struct detail::MemberCodec<render::Colour> {
  static void describe(Parameter&) {}
  static render::Colour read(const Parameter&, const Value& text) {
    return render::parse_colour(text.as<std::string>());
  }
  static std::optional<Value> show(const Parameter&, const render::Colour& colour) {
    return to_hex(colour);
  }
};

namespace render {
namespace {

/// What `declared` says of the kind and the limits overrides what follows from the member's type.
template <class Owner, class T>
Parameter stored_in(T Owner::* member, const Parameter& declared) {
  using Codec = detail::MemberCodec<T>;
  Parameter parameter = declared;
  Codec::describe(parameter);
  if (declared.least) parameter.least = declared.least;
  parameter.default_value = Codec::show(parameter, Owner{}.*member);
  parameter.assign = [parameter, member](std::any& owner, const Value& value) {
    std::any_cast<Owner&>(owner).*member = Codec::read(parameter, value);
  };
  return parameter;
}

template <class Owner>
Owner read_settings(const std::vector<Parameter>& parameters, const Settings& settings) {
  std::any owner = Owner{};
  std::string& mistake = std::any_cast<Owner&>(owner).mistake;
  for (const auto& [key, value] : settings) {
    try {
      const auto parameter = std::ranges::find(parameters, key, &Parameter::name);
      if (parameter == parameters.end()) {
        std::vector<std::string> names(parameters.size());
        std::ranges::transform(parameters, names.begin(), &Parameter::name);
        throw UsageError(unknown_name("setting of the view", key, names));
      }
      parameter->assign(owner, parameter->convert(value));
    } catch (const UsageError& error) {
      if (mistake.empty()) mistake = error.what();
    }
  }
  return std::any_cast<Owner>(std::move(owner));
}

std::string toml_table(const std::string& heading, const Settings& settings) {
  std::string text = settings.empty() ? "" : "\n[" + heading + "]\n";
  for (const auto& [key, value] : settings) {
    text.append(toml_key(key)).append(" = ").append(toml_value(value)).append("\n");
  }
  return text;
}

Parameter slice_parameter(std::optional<Id> Look::* member, const std::string& axis) {
  return stored_in(member, {.name = "slice_" + axis,
                            .help = "Where the slice across " + axis +
                                    " lies, from 0; -1 hides it. By default the middle",
                            .least = -1});
}

}  // namespace

const std::vector<Parameter>& look_parameters() {
  static const std::vector<Parameter> parameters{
      stored_in(&Look::visible, {.name = "visible", .help = "Whether the node is drawn"}),
      stored_in(&Look::style, {.name = "style",
                               .help = "By default slices of a 3D image, and else the surface",
                               .choices = style_names}),
      slice_parameter(&Look::slice_i, "i"),
      slice_parameter(&Look::slice_j, "j"),
      slice_parameter(&Look::slice_k, "k"),
      stored_in(&Look::opacity,
                {.name = "opacity", .help = "From 0, unseen, to 1", .least = 0, .most = 1}),
      stored_in(
          &Look::thickness,
          {.name = "thickness", .help = "Of points and lines, in pixels", .least = 1, .most = 20}),
      stored_in(&Look::colour_by,
                {.name = "colour_by",
                 .help = "NAME, point:NAME, cell:NAME or none; by default a field that the node "
                         "made, or its input's, or the active scalars",
                 .kind = ParameterKind::field}),
      stored_in(&Look::component,
                {.name = "component",
                 .help = "The part of a tuple to colour by; by default a vector's magnitude",
                 .choices = {"magnitude"}}),
      stored_in(&Look::colour_map, {.name = "colour_map",
                                    .help = "By default the input's, or viridis",
                                    .choices = colour_map_names}),
      stored_in(&Look::range, {.name = "range",
                               .help = "The values at the ends of the colour map; by default the "
                                       "input's, or else the data's"}),
      stored_in(&Look::log, {.name = "log", .help = "Colours on a logarithmic scale"}),
      stored_in(&Look::legend, {.name = "legend", .help = "Shows the colour bar"}),
      stored_in(&Look::colour, {.name = "colour", .help = "Where no field gives the colour"}),
      stored_in(&Look::nan_colour, {.name = "nan_colour", .help = "Where the field is NaN"}),
      stored_in(&Look::hidden_blocks,
                {.name = "hidden_blocks",
                 .help = "The datasets of a tree that are left out, counted from 0",
                 .least = 0})};
  return parameters;
}

const std::vector<Parameter>& stage_parameters() {
  static const std::vector<Parameter> parameters{
      stored_in(&Stage::position, {.name = "position", .help = "Where the camera is"}),
      stored_in(&Stage::focus, {.name = "focus", .help = "The point that it looks at"}),
      stored_in(&Stage::up, {.name = "up", .help = "The direction that is upward in the picture"}),
      stored_in(&Stage::parallel, {.name = "parallel", .help = "Draws without perspective"}),
      stored_in(&Stage::axes, {.name = "axes", .help = "Shows the directions of x, y and z"}),
      stored_in(&Stage::grid, {.name = "grid", .help = "Shows coordinates around the data"}),
      stored_in(&Stage::background, {.name = "background", .help = "#rrggbb, white or black"}),
      stored_in(&Stage::step,
                {.name = "step", .help = "The step at which the viewer opens", .least = 0})};
  return parameters;
}

std::optional<Camera> Stage::camera() const {
  if (!position || !focus) return std::nullopt;
  Camera camera{
      .position = to_vector(*position), .focus = to_vector(*focus), .is_parallel = parallel};
  if (!std::isnormal(camera.half_height())) return std::nullopt;
  const Vector given = up ? to_vector(*up) : Vector{};
  const bool is_usable = std::isnormal(length_of(cross(given, camera.forward())));
  if (!is_usable) camera.look_from(camera.position - camera.focus);
  if (is_usable) camera.up = given;
  return camera;
}

View::View(std::string_view toml) {
  for (auto& [keys, settings] : read_toml_tables(toml)) {
    if (keys.size() == 1) stage_settings = settings;
    if (keys.size() == 3 && keys[1] == "nodes") looks[keys[2]] = settings;
    // A misspelt table is then reported as any unknown setting is.
    if (keys.size() > 1 && (keys.size() != 3 || keys[1] != "nodes")) stage_settings[keys[1]] = "";
  }
}

std::string View::to_toml() const {
  std::string text = toml_table("view", stage_settings);
  for (const auto& [node, settings] : looks) {
    text += toml_table("view.nodes." + toml_key(node), settings);
  }
  return text.empty() ? text : text.substr(1, text.size() - 2);
}

Stage View::stage() const {
  auto stage = read_settings<Stage>(stage_parameters(), stage_settings);
  if (stage.mistake.empty() && (stage.position || stage.focus) && !stage.camera()) {
    stage.mistake = "a camera needs a position and a focus, which differ and are finite";
  }
  return stage;
}

Look View::look(const std::string& node) const {
  const auto found = looks.find(node);
  if (found == looks.end()) return {};
  auto look = read_settings<Look>(look_parameters(), found->second);
  const auto [low, high] = look.range.value_or(std::array{0.0, 0.0});
  if (low > high || std::isinf(low) || std::isinf(high)) {
    look.mistake = "range takes two finite numbers, the lower first";
    look.range.reset();
  }
  return look;
}

void View::set_camera(const Camera& camera) {
  const auto list = [](const Vector& vector) { return Value::List{vector.x, vector.y, vector.z}; };
  stage_settings["position"] = list(camera.position);
  stage_settings["focus"] = list(camera.focus);
  stage_settings["up"] = list(camera.up);
}

bool is_visible(const Graph& graph, const View& view, const std::string& node) {
  const Node* found = find_node(graph, node);
  if (found == nullptr || output_of(*found) != PortType::mesh) return false;
  if (const std::optional<bool> chosen = view.look(node).visible) return *chosen;
  return std::ranges::none_of(graph.nodes, [&](const Node& other) {
    return output_of(other) == PortType::mesh && std::ranges::count(inputs_of(other), node) > 0;
  });
}

bool is_pipeline_path(const std::filesystem::path& path) {
  return lower_case(path.extension().string()) == ".toml";
}

Node reader_of(const std::filesystem::path& path, const Graph& graph) {
  const std::filesystem::path named = path.has_filename() ? path : path.parent_path();
  std::string name = named.filename();
  name = name.substr(0, name.find_first_of(".*?=", 1));
  name.erase(name.find_last_not_of("_- ") + 1);
  return {.name = graph.unused_name(name.empty() ? "read" : name),
          .type = "read",
          .settings = {{"path", path.string()}}};
}

}  // namespace render
}  // namespace sluice
