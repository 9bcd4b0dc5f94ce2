#pragma once

#include "driver.hpp"

#include <gtest/gtest.h>

namespace sluice::gui {

/// A new window, in an empty working folder, for each test. With SLUICE_TEST_PICTURES set to a
/// folder, each leaves a screenshot there.
class Window : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// Closes the window as a crash would not, and opens another.
  void restart();

  /// Runs a line of the shell, which must succeed.
  static void shell(const std::string& line);
  static void write_file(const std::string& path, const std::string& text);
  static std::string read_file(const std::string& path);
  /// ball.vti: 21 points along each axis, whose field f is a tenth of the distance from the middle.
  void open_ball();

  Session& session() { return user->session; }
  const Settings& settings(const char* node) { return session().graph().node(node).settings; }
  /// Throws Error if the node has no mesh.
  const Contents& contents(const char* node);
  /// Picks an item of a combo box.
  void choose(const QString& name, const QString& item);

  QImage picture() { return user->viewport()->grab().toImage(); }
  QPoint pixel_of(const Vector& point) {
    return user->viewport()->screen_shown().pixel_of(point)->toPoint();
  }
  QColor colour_at(const Vector& point) { return picture().pixelColor(pixel_of(point)); }

  std::unique_ptr<Driver> user;
};

/// The largest difference in red, green or blue, from 0 to 255.
int difference(const QColor& a, const QColor& b);

}  // namespace sluice::gui
