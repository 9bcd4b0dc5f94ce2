#pragma once

#include <sluice/data/dataset.hpp>

#include <optional>
#include <set>
#include <string>

namespace sluice {

/// Which number of a tuple a filter looks at.
struct Component {
  /// `all` and `any` test every component; only threshold takes them.
  enum class Kind : std::uint8_t { automatic, index, magnitude, all, any };

  /// `automatic` is a scalar's own value and a vector's magnitude.
  Kind kind = Kind::automatic;
  int index = 0;

  static Component at(int position) { return {Kind::index, position}; }
  bool operator==(const Component&) const = default;
};

/// Some fields by name, or all of them. vtkGhostType is always among them.
struct FieldNames {
  /// Each NAME, point:NAME or cell:NAME; no value means every field.
  std::optional<std::set<std::string>> names;

  static FieldNames all() { return {}; }
  static FieldNames none() { return {std::set<std::string>{}}; }

  bool contains(Association association, const std::string& name) const;
  bool operator==(const FieldNames&) const = default;
};

/// A numeric field of a dataset, and the part of it to look at, which is never `automatic`.
struct ChosenField {
  Field field;
  Association association;
  Component component;
};

/// Finds NAME, point:NAME or cell:NAME; for an empty name, the active scalars or the only field.
/// Throws Error, with the valid choices, if that is no one numeric field with such a component.
ChosenField choose_field(const Dataset& dataset, const std::string& name, Component component = {});

/// The dataset with only these point and cell fields. Throws Error for a name that it lacks.
Dataset keep_fields(const Dataset& dataset, const FieldNames& kept);

}  // namespace sluice
