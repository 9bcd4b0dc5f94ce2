#pragma once

#include <sluice/render/patches.hpp>

namespace sluice::render {

/// A node's look, with what it leaves open decided.
struct Appearance {
  Look look;
  Style style = Style::surface;
  std::optional<Colouring> colouring;
  double thickness = 1;
  bool is_flat = false;
  /// For an image, where each slice lies; -1 for none.
  std::array<Id, 3> slices{};
  /// Why it is not drawn as its look asks.
  std::string problem;
};

/// One thing to draw. Equal pointers mean equal data, so a canvas uploads only what has changed.
struct Figure {
  enum class Kind : std::uint8_t { surface, outline, volume };

  Kind kind = Kind::surface;
  std::string node;
  std::shared_ptr<const Dataset> painted;
  /// What a surface was painted from.
  std::shared_ptr<const Patch> patch;
};

/// All that is to be drawn of an evaluation, as plain values that any thread may use.
struct Scene {
  /// Of every node that has a mesh, drawn or not.
  std::map<std::string, Appearance, std::less<>> appearances;
  std::vector<Figure> figures;
  std::vector<Colouring> legends;
  Box bounds;
  /// Some of the points that are drawn, which frame a shape more closely than its bounds do.
  std::vector<Vector> landmarks;
  /// No value unless the data is a series.
  std::optional<double> time;
};

/// Makes scenes, and reuses what has not changed since the last.
class SceneBuilder {
 public:
  /// A node that has never had data is stood in for by its input. Throws Cancelled.
  Scene build(const Evaluation& evaluation, const View& view);

 private:
  Appearance appearance_of(const Node& node, const Evaluation& evaluation, const View& view,
                           const Scene& scene);
  void add_figures(const std::string& node, const Outcome& outcome, Scene& scene);
  void add_patches(const std::string& node, const std::string& key,
                   FunctionRef<std::vector<Patch>()> make, Scene& scene);

  Memo<FieldSpan> spans_;
  Memo<std::vector<Patch>> patches_;
  Memo<Dataset> painted_;
};

}  // namespace sluice::render
