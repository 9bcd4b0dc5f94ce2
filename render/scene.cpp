#include <sluice/render/flow.hpp>
#include <sluice/render/scene.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace sluice::render {
namespace {

/// The size of a 3D texture that OpenGL is sure to take.
constexpr Id widest_volume = 2048;

/// The highest dimension of any cell.
int dimension_of(const Contents& contents) {
  int dimension = 0;
  for (const auto& [type, count] : contents.cell_types) {
    dimension = std::max(dimension, info_of(type).dimension);
  }
  return dimension;
}

double usual_thickness(const Contents& contents, Style style) {
  const int dimension = dimension_of(contents);
  if (style != Style::points && dimension > 0)
    return dimension == 1 && style == Style::surface ? 1.5 : 1;
  return contents.size.points < 1000 ? 10 : contents.size.points < 20'000 ? 6 : 3;
}

void choose_style(Appearance& appearance, const Block& data) {
  const Look& look = appearance.look;
  const Image* image = volume_in(data);
  const Style usual = image != nullptr && appearance.colouring ? Style::slices : Style::surface;
  appearance.style = look.style.value_or(usual);
  std::string obstacle;
  if (image == nullptr && appearance.style >= Style::slices) {
    obstacle = "the styles slices and volume are for a 3D image";
  } else if (appearance.style == Style::volume && !appearance.colouring) {
    obstacle = "a volume needs a field to colour by";
  } else if (appearance.style == Style::volume &&
             std::ranges::max(image->extent.size) > widest_volume) {
    obstacle =
        fmt::format("a volume may be {} points wide at most; crop it with a stride", widest_volume);
  }
  if (!obstacle.empty()) appearance.style = usual;
  if (appearance.problem.empty()) appearance.problem = obstacle;
  const std::array given{look.slice_i, look.slice_j, look.slice_k};
  for (int axis = 0; image != nullptr && axis < 3; ++axis) {
    const Id last = image->extent.size[axis] - 1;
    appearance.slices[axis] = std::min(given[axis].value_or(last / 2), last);
  }
}

std::string key_of(const std::optional<Colouring>& colouring) {
  if (!colouring) return {};
  const Scale& scale = colouring->scale;
  return fmt::format(" {} {} {} {} {} {}", static_cast<int>(colouring->association), scale.low,
                     scale.high, scale.is_logarithmic, colouring->is_direct, colouring->title);
}

std::set<std::string> nodes_to_draw(const Evaluation& evaluation, const View& view) {
  std::set<std::string> names;
  const Graph& graph = evaluation.graph;
  for (const Node& node : graph.nodes) {
    const Node* drawn = is_visible(graph, view, node.name) ? &node : nullptr;
    // The count ends a cycle.
    for (std::size_t hops = 0; drawn != nullptr && hops < graph.nodes.size(); ++hops) {
      if (evaluation.outcome(drawn->name).mesh() != nullptr) {
        names.insert(drawn->name);
        break;
      }
      drawn = find_node(graph, first_input_of(*drawn));
    }
  }
  return names;
}

void add_legend(const Appearance& appearance, Scene& scene) {
  const std::optional<Colouring>& colouring = appearance.colouring;
  if (!colouring || colouring->is_direct || colouring->scaled_values.empty() ||
      !appearance.look.legend || appearance.style == Style::outline) {
    return;
  }
  const auto is_same = [&](const Colouring& other) { return colouring->has_legend_of(other); };
  if (std::ranges::none_of(scene.legends, is_same)) scene.legends.push_back(*colouring);
}

/// A sample of the figures' points.
std::vector<Vector> landmarks_of(std::span<const Figure> figures) {
  std::vector<Vector> points;
  const Id each = std::max<Id>(1000 / std::max<Id>(std::ssize(figures), 1), 8);
  for (const Figure& figure : figures) {
    const auto* mesh = std::get_if<Mesh>(&figure.painted->geometry);
    if (mesh == nullptr) continue;
    const PointReader reader(mesh->points, cpu());
    const Id count = figure.painted->point_count();
    for (Id index = 0; index < std::min(count, each); ++index) {
      const Vector point = reader[count <= each ? index : index * (count - 1) / (each - 1)];
      if (std::isfinite(length_of(point))) points.push_back(point);
    }
  }
  return points;
}

bool lie_in_a_plane(const std::vector<Vector>& points) {
  if (points.empty()) return false;
  const auto farthest = [&](const auto& distance) {
    return std::ranges::max(points, {},
                            [&](const Vector& point) { return distance(point - points.front()); }) -
           points.front();
  };
  const Vector along = farthest(length_of);
  const Vector across =
      farthest([&](const Vector& offset) { return length_of(cross(offset, along)); });
  const Vector normal = normalized(cross(along, across));
  const auto height = [&](const Vector& offset) { return std::abs(dot(offset, normal)); };
  return height(farthest(height)) <= 1e-5 * length_of(along);
}

}  // namespace

Scene SceneBuilder::build(const Evaluation& evaluation, const View& view) {
  Scene scene;
  if (evaluation.times.size() > 1) scene.time = evaluation.times[evaluation.step];
  const std::set<std::string> drawn = nodes_to_draw(evaluation, view);
  for (const Node* node : in_flow_order(evaluation.graph)) {
    const Outcome& outcome = evaluation.outcome(node->name);
    if (outcome.mesh() == nullptr) continue;
    Appearance decided = appearance_of(*node, evaluation, view, scene);
    Appearance& appearance = scene.appearances[node->name] = std::move(decided);
    const Box box{outcome.contents->bounds};
    if (!drawn.contains(node->name) || box.empty()) continue;
    try {
      const std::size_t first = scene.figures.size();
      add_figures(node->name, outcome, scene);
      const std::vector<Vector> landmarks = landmarks_of(std::span(scene.figures).subspan(first));
      appearance.is_flat = lie_in_a_plane(landmarks);
      scene.landmarks.insert(scene.landmarks.end(), landmarks.begin(), landmarks.end());
      add_legend(appearance, scene);
      scene.bounds.include(box);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      appearance.problem = error.what();
    }
  }
  if (scene.landmarks.empty()) scene.landmarks = scene.bounds.corners();
  spans_.end_pass();
  patches_.end_pass();
  painted_.end_pass();
  return scene;
}

Appearance SceneBuilder::appearance_of(const Node& node, const Evaluation& evaluation,
                                       const View& view, const Scene& scene) {
  const Outcome& outcome = evaluation.outcome(node.name);
  const std::string input = first_input_of(node);
  const auto upstream = scene.appearances.find(input);
  const auto inherited =
      upstream == scene.appearances.end() ? std::nullopt : upstream->second.colouring;
  Appearance appearance{.look = view.look(node.name)};
  appearance.problem = appearance.look.mistake;
  // What does not suit the data is given up, the least first.
  for (const Look& look : {appearance.look,
                           Look{.colour_by = appearance.look.colour_by,
                                .colour_map = appearance.look.colour_map,
                                .log = false},
                           Look{.log = false}}) {
    try {
      appearance.colouring =
          choose_colouring(outcome, look, evaluation.outcome(input), inherited, spans_);
      break;
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      if (appearance.problem.empty() && outcome.contents->size.points > 0)
        appearance.problem = error.what();
    }
  }
  choose_style(appearance, *outcome.mesh());
  appearance.thickness =
      appearance.look.thickness.value_or(usual_thickness(*outcome.contents, appearance.style));
  return appearance;
}

void SceneBuilder::add_figures(const std::string& node, const Outcome& outcome, Scene& scene) {
  const Appearance& appearance = scene.appearances.at(node);
  const Block& data = *outcome.mesh();
  const auto add = [&](Figure::Kind kind, const std::string& key, FunctionRef<Dataset()> make) {
    scene.figures.push_back({kind, node, painted_.get(outcome.version + key, make)});
  };
  if (appearance.style < Style::outline) {
    return add_patches(node, outcome.version, [&] { return outer_patches(data); }, scene);
  }
  add(Figure::Kind::outline, " outline",
      [&] { return outline_of(data, {outcome.contents->bounds}); });
  const Dataset& image = *data.leaves().front();
  if (appearance.style == Style::volume) {
    add(Figure::Kind::volume, " volume" + key_of(appearance.colouring),
        [&] { return painted_volume(image, *appearance.colouring); });
  }
  for (int axis = 0; appearance.style == Style::slices && axis < 3; ++axis) {
    const Id index = appearance.slices[axis];
    if (index < 0) continue;
    add_patches(
        node, fmt::format("{} slice {} {}", outcome.version, axis, index),
        [&] { return std::vector{slice_patch(image, axis, index)}; }, scene);
  }
}

void SceneBuilder::add_patches(const std::string& node, const std::string& key,
                               FunctionRef<std::vector<Patch>()> make, Scene& scene) {
  const Appearance& appearance = scene.appearances.at(node);
  const std::set<Id> hidden(appearance.look.hidden_blocks.begin(),
                            appearance.look.hidden_blocks.end());
  const auto patches = patches_.get(key, make);
  for (const Patch& patch : *patches) {
    if (hidden.contains(static_cast<Id>(patch.block)) || patch.surface.cell_count() == 0) continue;
    const auto painted =
        painted_.get(fmt::format("{} block {}{}", key, patch.block, key_of(appearance.colouring)),
                     [&] { return painted_surface(patch.surface, appearance.colouring); });
    scene.figures.push_back({Figure::Kind::surface, node, painted, {patches, &patch}});
  }
}

}  // namespace sluice::render
