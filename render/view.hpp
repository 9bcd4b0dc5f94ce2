#pragma once

#include <sluice/dataflow/parameter.hpp>
#include <sluice/dataflow/pipeline.hpp>
#include <sluice/render/camera.hpp>
#include <sluice/render/colours.hpp>

// The table [view] of a pipeline file. Its settings are declared as a node's are, so that the
// viewer's forms and the options of `sluice render` come from one list.

namespace sluice::render {

enum class Style : std::uint8_t { surface, edges, wireframe, points, outline, slices, volume };
inline const std::vector<std::string> style_names{"surface", "edges",  "wireframe", "points",
                                                  "outline", "slices", "volume"};

/// How one node is drawn: see look_parameters. What has no value follows from the data.
struct Look {
  std::optional<bool> visible;
  std::optional<Style> style;
  std::optional<Id> slice_i;
  std::optional<Id> slice_j;
  std::optional<Id> slice_k;
  double opacity = 1;
  std::optional<double> thickness;
  std::string colour_by;
  Component component;
  std::optional<ColourMap> colour_map;
  std::optional<std::array<double, 2>> range;
  std::optional<bool> log;
  bool legend = true;
  Colour colour = Colour::of(0xc9d1db);
  Colour nan_colour = Colour::of(0xe0409a);
  std::vector<Id> hidden_blocks;

  /// The first setting that was wrong, and so was passed over.
  std::string mistake;
};

/// What all nodes share: see stage_parameters.
struct Stage {
  std::optional<std::array<double, 3>> position;
  std::optional<std::array<double, 3>> focus;
  std::optional<std::array<double, 3>> up;
  bool parallel = false;
  bool axes = true;
  bool grid = false;
  std::optional<Colour> background;
  std::optional<Id> step;

  std::string mistake;

  /// No value unless the position and the focus are given.
  std::optional<Camera> camera() const;
};

const std::vector<Parameter>& look_parameters();
const std::vector<Parameter>& stage_parameters();

struct View {
  View() = default;
  /// From Pipeline::view.
  explicit View(std::string_view toml);
  std::string to_toml() const;

  Stage stage() const;
  Look look(const std::string& node) const;
  void set_camera(const Camera& camera);

  Settings stage_settings;
  std::map<std::string, Settings> looks;

  bool operator==(const View&) const = default;
};

/// Unless its look says otherwise, a mesh is shown if no other mesh is made of it.
bool is_visible(const Graph& graph, const View& view, const std::string& node);

bool is_pipeline_path(const std::filesystem::path& path);

/// A node that reads the file, named after it.
Node reader_of(const std::filesystem::path& path, const Graph& graph);

}  // namespace sluice::render
