#pragma once

#include <sluice/render/scene.hpp>

// Which filters suit some data, and the settings that a new one starts with.

namespace sluice::gui {

struct Offer {
  const NodeType* type;
  Settings settings;
  /// Why the filter does not apply; empty if it does.
  std::string obstacle;
};

/// Every kind of node that could follow `input`, or that needs no input. Declarations do not say
/// what data a filter takes, so each is tried on a single cell of the same kind with the same
/// fields. The field that the input is coloured by is tried first.
std::vector<Offer> offers_for(const render::Outcome& input,
                              const std::optional<render::Colouring>& colouring);

/// Unsets what cannot be given together with `key`, as count cannot with values.
void drop_rivals(Node& node, const std::string& key);

/// NAME, or else point:NAME or cell:NAME where NAME would be ambiguous.
std::string field_spelling(const Contents& contents, Association association,
                           const std::string& name);

/// The names of all numeric fields, spelt that way.
std::vector<std::string> numeric_fields(const Contents& contents);

/// What a node that can cut in several ways is set to cut by: plane, value or box.
std::string cutter_of(const Node& node);

/// The plane of a node that cuts by one, with its defaults filled in from the input's bounds.
struct Plane {
  Vector origin;
  Vector normal;
};
std::optional<Plane> plane_of(const Node& node, const render::Box& bounds);

/// As a setting, without the digits that are finer than a thousandth of `span`.
Value tidy_point(const Vector& point, double span);

/// The converted value of a parameter, or its default; no value if it has neither or is wrong.
std::optional<Value> value_in(const Node& node, const std::string& key);
std::vector<double> numbers_in(const std::optional<Value>& value);

}  // namespace sluice::gui
