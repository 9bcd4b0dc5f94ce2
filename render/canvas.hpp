#pragma once

#include <sluice/render/scene.hpp>

namespace sluice::render {

/// Everything that decides a picture.
struct Shot {
  std::shared_ptr<const Scene> scene;
  Stage stage;
  Camera camera;
  int width = 1;
  int height = 1;
  /// How many of the picture's pixels text and lines take for one of theirs.
  double pixel_ratio = 1;
  /// Gives up detail for speed, while something is being dragged.
  bool is_draft = false;

  Colour background() const { return stage.background.value_or(light_background); }
};

struct Picture {
  int width = 0;
  int height = 0;
  /// Red, green and blue, in rows from the bottom up.
  std::vector<unsigned char> pixels;
};

/// A point and a cell of a node's output. Either is -1 where there is none.
struct Pick {
  std::string node;
  std::size_t block = 0;
  Id point = -1;
  Id cell = -1;
};

/// Draws with OpenGL, off the screen, on a display if there is one and through EGL otherwise. It
/// belongs to the thread that makes it.
class Canvas {
 public:
  /// Throws Error if there is no OpenGL.
  Canvas();
  ~Canvas();

  Picture draw(const Shot& shot);

  /// What the last picture shows at a pixel, counted from its bottom left.
  std::optional<Pick> pick(double x, double y);

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// The bytes of a PNG file.
std::string to_png(const Picture& picture);

}  // namespace sluice::render
