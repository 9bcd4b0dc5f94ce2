#pragma once

#include <sluice/render/evaluator.hpp>
#include <sluice/render/scale.hpp>
#include <sluice/render/view.hpp>

namespace sluice::render {

/// How a field becomes colours.
struct Colouring {
  std::string field;
  Association association = Association::point;
  Component component;
  /// What the legend is headed with.
  std::string title;
  ColourMap map = ColourMap::viridis;
  Scale scale;
  /// Whether the field holds the colours themselves, as bytes.
  bool is_direct = false;
  bool holds_integers = false;
  /// The finite values of this node, and of the node that the scale comes from.
  Extremes own_values;
  Extremes scaled_values;

  bool has_legend_of(const Colouring& other) const {
    return title == other.title && map == other.map && scale == other.scale;
  }
};

/// Whether it has three or four bytes to a tuple.
bool holds_colours(const Field& field);

/// As in `x`, `y`, `z`, the name that the file gives, or the position.
std::string component_name(const Field& field, int component);

/// The numeric field of that NAME, point:NAME or cell:NAME in the first block that has it. Throws
/// Error as choose_field does.
ChosenField choose_among(const Block& blocks, const std::string& name, Component component = {});

/// That field's finite values over all blocks; from 0 to 1 if there is none.
Scale range_among(const Block& blocks, const std::string& name, Component component);

/// The lowest finite value, the lowest above 0, and the highest.
struct FieldSpan {
  Extremes all;
  std::optional<double> least_positive;
};

/// Decides on a node's colours. What its look leaves open is taken from the colouring of its input,
/// so that one field has the same colours all along a pipeline. No value for a solid colour. Throws
/// Error for a field or a range that does not suit the data.
std::optional<Colouring> choose_colouring(const Outcome& node, const Look& look,
                                          const Outcome& input,
                                          const std::optional<Colouring>& inherited,
                                          Memo<FieldSpan>& spans);

/// Each point's or cell's place on the scale; no value if the dataset lacks the field. As float32,
/// or else as uint16 over its whole range, with NaN as 0.
std::optional<Field> shades_of(const Dataset& dataset, const Colouring& colouring, ValueType type);

}  // namespace sluice::render
