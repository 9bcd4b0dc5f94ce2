#include <sluice/dataflow/node_type.hpp>
#include <sluice/vtk/job.hpp>

#include <vtkType.h>

#include <ranges>

namespace sluice::plugin {
namespace {

struct Stage {
  const Node& node;
  const NodeType& type;
};

/// The nodes that lead to the output, last first, each through the input whose mesh it passes on.
/// The graph is sound. `origin` becomes the name of the node at which they begin.
std::vector<Stage> stages_of(const Job& job, std::string* origin = nullptr) {
  std::vector<Stage> stages;
  const Node* node = &job.graph.node(job.output);
  while (node->source == nullptr) {
    const NodeType& type = *find_node_type(node->type);
    stages.push_back({*node, type});
    if (type.inputs.empty()) break;
    const auto feed = node->settings.find(type.name == "resample" ? "at" : type.inputs[0].name);
    if (feed == node->settings.end()) break;
    node = &job.graph.node(names_in(feed->second).at(0).as<std::string>());
  }
  if (origin != nullptr) *origin = node->name;
  return stages;
}

bool is_one_of(const Stage& stage, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, stage.type.name) > 0;
}

/// Any mesh can be spelled out as an unstructured grid, so that is the answer for an unknown
/// filter.
int type_after(const Stage& stage, int input) {
  if (stage.type.output == PortType::table) return VTK_TABLE;
  if (input == VTK_MULTIBLOCK_DATA_SET || stage.type.inputs.at(0).takes_several)
    return VTK_MULTIBLOCK_DATA_SET;
  if (is_one_of(stage, {"contour", "slice", "surface", "normals", "smooth", "decimate"}))
    return VTK_POLY_DATA;
  const bool is_implicit = input == VTK_IMAGE_DATA || input == VTK_RECTILINEAR_GRID;
  if (is_one_of(stage, {"warp", "transform"}) && is_implicit) return VTK_STRUCTURED_GRID;
  if (stage.type.keeps_cells || is_one_of(stage, {"crop", "resample"})) return input;
  const bool keeps_surfaces = is_one_of(stage, {"merge-points", "connectivity", "clip"});
  return keeps_surfaces && input == VTK_POLY_DATA ? VTK_POLY_DATA : VTK_UNSTRUCTURED_GRID;
}

}  // namespace

int predict_output_type(const Job& job, const std::vector<int>& input_types) {
  std::string origin;
  const std::vector<Stage> stages = stages_of(job, &origin);
  const std::size_t port = std::ranges::find(job.inputs, origin) - job.inputs.begin();
  int type = port < input_types.size() ? input_types[port] : VTK_UNSTRUCTURED_GRID;
  for (const Stage& stage : std::views::reverse(stages)) {
    type = stage.type.inputs.empty() ? VTK_UNSTRUCTURED_GRID : type_after(stage, type);
  }
  return type;
}

bool changes_extent(const Job& job) {
  return std::ranges::any_of(
      stages_of(job), [](const Stage& stage) { return is_one_of(stage, {"crop", "resample"}); });
}

int ghost_layers_of(const Job& job) {
  int layers = 0;
  for (const auto& [node, type] : stages_of(job)) {
    if (!type.ghost_layers) continue;
    NodeType::Options options = type.defaults;
    for (const auto& [key, value] : node.settings) {
      if (const Parameter* parameter = type.find_parameter(key))
        parameter->assign(options, parameter->convert(value));
    }
    layers += type.ghost_layers(options);
  }
  return layers;
}

}  // namespace sluice::plugin
