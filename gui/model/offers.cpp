#include <sluice/data/host_arrays.hpp>
#include <sluice/gui/model/offers.hpp>

#include <algorithm>

namespace sluice::gui {
namespace {

using render::Box;

/// Groups of parameters, of which a node takes one or another.
const std::vector<std::vector<std::vector<std::string>>> rival_groups{
    {{"values", "origin"}, {"count"}},
    {{"value", "field", "component"}, {"origin", "normal"}, {"box"}},
    {{"vectors"}, {"scalars"}},
    {{"line"}, {"at"}}};

constexpr std::size_t most_fields_tried = 12;

AnyArray ramp(Id count, ValueType type) {
  Array<double> values(count);
  for (Id i = 0; i < count; ++i) values.write(cpu())[i] = static_cast<double>(i % 100);
  return converted(values, type);
}

Geometry sample_mesh(const Mesh& mesh, const Contents& contents) {
  int dimension = -1;
  for (const auto& [type, count] : contents.cell_types) {
    dimension = std::max(dimension, info_of(type).dimension);
  }
  constexpr std::array shapes{CellType::vertex, CellType::line, CellType::triangle,
                              CellType::tetrahedron};
  Mesh sample{Array<float>::copy_of({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}), {}, mesh.is_surface};
  if (dimension >= 0) {
    sample.cells =
        Cells::uniform(shapes[dimension], dimension + 1, ramp(dimension + 1, ValueType::int32));
  }
  return sample;
}

Fields sample_fields(const std::vector<FieldContents>& fields, const Fields& with_roles, Id count) {
  Fields samples;
  for (const FieldContents& field : fields) {
    if (!field.type || field.name == ghost::field_name) continue;
    const Field* original = find_field(with_roles, field.name);
    const bool keeps_role = original != nullptr && original->role < Role::global_ids;
    samples.push_back({field.name, ramp(count * field.components, *field.type), field.components,
                       keeps_role ? original->role : Role::none});
  }
  return samples;
}

Dataset sample_of(const Dataset& first, const Contents& contents) {
  Dataset sample;
  if (const Extent* extent = extent_of(first.geometry)) {
    Image image;
    for (int axis = 0; axis < 3; ++axis)
      image.extent.size[axis] = std::min<Id>(extent->size[axis], 2);
    sample.geometry = image;
  } else {
    sample.geometry = sample_mesh(std::get<Mesh>(first.geometry), contents);
  }
  sample.point_fields =
      sample_fields(contents.point_fields, first.point_fields, sample.point_count());
  sample.cell_fields = sample_fields(contents.cell_fields, first.cell_fields, sample.cell_count());
  return sample;
}

/// Settings with which a new node shows something at once, and says what it does.
Settings starting_settings(const NodeType& type, const Contents& contents,
                           const std::string& field) {
  const auto has = [&](const char* key) { return type.find_parameter(key) != nullptr; };
  const Box box{contents.bounds};
  Settings settings;
  if (has("origin") && has("normal")) {
    // A clip then opens toward the usual camera.
    const bool is_flat_in_x = !box.empty() && box.flat_axis() == 0;
    return {{"normal", is_flat_in_x ? Value::List{0, 1, 0} : Value::List{-1, 0, 0}}};
  }
  if (has("field") && !field.empty()) settings["field"] = field;
  if (has("vectors") && !field.empty()) settings["vectors"] = field;
  // Normals hide a contour's facets, which on a fine grid are too small to see.
  const bool shows_facets =
      contents.size.points < 200 * 200 * 200 && !box.empty() && !box.flat_axis();
  if (has("values") && has("normals") && shows_facets) settings["normals"] = true;
  if (has("bins")) settings["bins"] = 40;
  if (has("line") && !box.empty()) {
    const Vector low = box.corner(0);
    const Vector high = box.corner(7);
    settings["line"] = Value::List{low.x, low.y, low.z, high.x, high.y, high.z};
  }
  return settings;
}

/// Empty if the node runs. A mistake of usage is the user's to mend, and no obstacle.
std::string obstacle_to(const NodeType& type, Settings settings, const Dataset& sample) {
  settings[type.inputs.front().name] = "sample";
  const Graph graph{{{.name = "sample", .source = memory_source({Block{.dataset = sample}})},
                     {.name = "trial", .type = type.name, .settings = std::move(settings)}}};
  try {
    Engine({.cache_bytes = 0}).compute(graph, "trial", {.device = "cpu", .read_every_field = true});
    return {};
  } catch (const NodeError& error) {
    return error.is_usage() ? "" : error.cause();
  }
}

/// A threshold without bounds would look as if it did nothing.
void start_in_mid_range(Offer& offer, const Block& data) {
  if (offer.type->output != PortType::mesh || offer.type->find_parameter("min") == nullptr ||
      !offer.settings.contains("field")) {
    return;
  }
  const render::Scale span = render::range_among(data, to_text(offer.settings["field"]), {});
  offer.settings["min"] = span.value_at(0.5);
}

Offer try_on_mesh(const NodeType& type, const render::Outcome& input, const Dataset& sample,
                  const std::vector<std::string>& fields) {
  const Contents sample_contents = contents_of({.dataset = sample});
  Offer offer{&type};
  // With nothing to move, these two would run and change nothing.
  if (type.name == "cell-to-point" && sample.cell_fields.empty())
    return {&type, {}, "the data has no cell fields"};
  if (type.name == "point-to-cell" && sample.point_fields.empty())
    return {&type, {}, "the data has no point fields"};
  std::optional<Settings> tried;
  for (const std::string& field : fields) {
    const Settings settings = starting_settings(type, sample_contents, field);
    if (std::exchange(tried, settings) == settings) break;
    const std::string obstacle = obstacle_to(type, settings, sample);
    if (obstacle.empty()) {
      offer = {&type, starting_settings(type, *input.contents, field)};
      start_in_mid_range(offer, *input.mesh());
      break;
    }
    if (offer.obstacle.empty()) offer.obstacle = obstacle;
  }
  return offer;
}

/// Vectors come early, for the filters that take nothing else. Ends with the default field.
std::vector<std::string> fields_to_try(const Contents& contents,
                                       const std::optional<render::Colouring>& colouring) {
  std::vector<std::string> fields;
  if (colouring)
    fields.push_back(field_spelling(contents, colouring->association, colouring->field));
  for (const int components : {1, 3}) {
    const auto found = std::ranges::find_if(contents.point_fields, [&](const FieldContents& field) {
      return field.type && field.components == components && !field.name.starts_with("vtk");
    });
    if (found == contents.point_fields.end()) continue;
    fields.push_back(field_spelling(contents, Association::point, found->name));
  }
  std::ranges::move(numeric_fields(contents), std::back_inserter(fields));
  fields.resize(std::min(fields.size(), most_fields_tried));
  std::vector<std::string> distinct;
  for (const std::string& field : fields) {
    if (std::ranges::count(distinct, field) == 0) distinct.push_back(field);
  }
  distinct.emplace_back();
  return distinct;
}

}  // namespace

std::vector<Offer> offers_for(const render::Outcome& input,
                              const std::optional<render::Colouring>& colouring) {
  std::optional<Dataset> sample;
  for (const Dataset* leaf : input.datasets()) {
    if (!sample && leaf->point_count() > 0) sample = sample_of(*leaf, *input.contents);
  }
  std::vector<Offer> offers;
  for (const NodeType* type : node_types()) {
    if (type->name == "read") continue;
    Offer offer{type};
    if (!type->inputs.empty()) {
      const std::vector<PortType>& accepted = type->inputs.front().accepts;
      if (input.data == nullptr || std::ranges::count(accepted, type_of(*input.data)) == 0) {
        offer.obstacle = "it takes a " + std::string(name_of(accepted.front()));
      } else if (sample && type->output) {
        offer = try_on_mesh(*type, input, *sample, fields_to_try(*input.contents, colouring));
      }
    }
    offers.push_back(std::move(offer));
  }
  return offers;
}

void drop_rivals(Node& node, const std::string& key) {
  for (const auto& groups : rival_groups) {
    const auto holds_key = [&](const auto& group) { return std::ranges::count(group, key) > 0; };
    if (std::ranges::none_of(groups, holds_key)) continue;
    for (const std::vector<std::string>& group : groups) {
      if (holds_key(group)) continue;
      for (const std::string& rival : group) node.settings.erase(rival);
    }
  }
}

std::string field_spelling(const Contents& contents, Association association,
                           const std::string& name) {
  const bool is_per_point = association == Association::point;
  const auto& others = is_per_point ? contents.cell_fields : contents.point_fields;
  const bool is_plain = std::ranges::count(others, name, &FieldContents::name) == 0 &&
                        !name.empty() && name != "none" && name != "all";
  return is_plain ? name : (is_per_point ? "point:" : "cell:") + name;
}

std::vector<std::string> numeric_fields(const Contents& contents) {
  std::vector<std::string> names;
  for (const Association association : {Association::point, Association::cell}) {
    for (const FieldContents& field :
         association == Association::point ? contents.point_fields : contents.cell_fields) {
      if (field.type && field.name != ghost::field_name) {
        names.push_back(field_spelling(contents, association, field.name));
      }
    }
  }
  return names;
}

std::optional<Value> value_in(const Node& node, const std::string& key) {
  const NodeType* type = find_node_type(node.type);
  const Parameter* parameter = type == nullptr ? nullptr : type->find_parameter(key);
  if (parameter == nullptr) return std::nullopt;
  const auto given = node.settings.find(key);
  try {
    return given == node.settings.end() ? parameter->default_value
                                        : parameter->convert(given->second);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

std::vector<double> numbers_in(const std::optional<Value>& value) {
  std::vector<double> numbers;
  for (const Value& item : value ? names_in(*value) : Value::List()) {
    if (item.holds<Number>()) numbers.push_back(static_cast<double>(item.as<Number>()));
  }
  return numbers;
}

std::string cutter_of(const Node& node) {
  const auto has = [&](const char* key) { return node.settings.contains(key); };
  return has("box") ? "box" : has("field") || has("value") ? "value" : "plane";
}

Value tidy_point(const Vector& point, double span) {
  return Value::List{render::tidied(point.x, span), render::tidied(point.y, span),
                     render::tidied(point.z, span)};
}

std::optional<Plane> plane_of(const Node& node, const Box& bounds) {
  const NodeType* type = find_node_type(node.type);
  if (type == nullptr || type->find_parameter("origin") == nullptr ||
      type->find_parameter("normal") == nullptr || bounds.empty())
    return std::nullopt;
  const std::vector<double> origin = numbers_in(value_in(node, "origin"));
  const std::vector<double> normal =
      numbers_in(value_in(node, "normal").value_or(Value::List{1, 0, 0}));
  if (normal.size() != 3 || cutter_of(node) != "plane" || node.settings.contains("count"))
    return std::nullopt;
  const Plane plane{origin.size() == 3 ? Vector{origin[0], origin[1], origin[2]} : bounds.centre(),
                    normalized({normal[0], normal[1], normal[2]})};
  if (dot(plane.normal, plane.normal) == 0 || !std::isfinite(render::length_of(plane.origin)))
    return std::nullopt;
  return plane;
}

}  // namespace sluice::gui
