#pragma once

#include <sluice/render/evaluator.hpp>
#include <sluice/render/scale.hpp>

// Data boiled down to what a chart has the pixels for.

namespace sluice::gui {

struct Curve {
  std::string name;
  /// Pairs of x and y; NaN in either breaks the line.
  std::vector<std::array<double, 2>> points;
  Extremes heights;
};

struct Chart {
  std::string x_name;
  render::Scale x;
  std::vector<Curve> curves;
  /// Whether the one curve's points are the top left corners of bars.
  bool has_bars = false;
};

/// Whether it is a histogram, or samples along a line.
bool is_worth_plotting(const Table& table);

/// Bars for a histogram. Else a curve per column and component, over the first column.
Chart chart_of(const Table& table);

/// A field's values over all blocks. Throws Error.
Chart distribution_of(const Block& data, const std::string& field, Component component);

}  // namespace sluice::gui
