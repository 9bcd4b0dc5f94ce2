#pragma once

#include <sluice/algorithms/array.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

/// What a field is the active one for, as VTK's attributes have it.
enum class Role : std::uint8_t {
  none,
  scalars,
  vectors,
  normals,
  texture_coordinates,
  tensors,
  global_ids,
  pedigree_ids,
  tangents,
  rational_weights,
  higher_order_degrees,
  process_ids
};

/// A named array with one tuple per point, cell or row.
struct Field {
  std::string name;
  /// Tuple after tuple. In a field of strings, int32 positions in `strings`.
  AnyArray values;
  int components = 1;
  Role role = Role::none;
  /// Empty, or a name per component.
  std::vector<std::string> component_names;
  /// Null in a numeric field. Filters move the positions and share the text.
  std::shared_ptr<const std::vector<std::string>> strings;

  Id tuple_count() const { return values.size() / components; }
  bool holds_strings() const { return strings != nullptr; }
  /// The same field with other values.
  Field with_values(AnyArray new_values) const;
};

Field string_field(std::string name, std::vector<std::string> strings, int components = 1);

/// Fields in a fixed order, with unique names.
using Fields = std::vector<Field>;

/// Null if there is none.
const Field* find_field(const Fields& fields, std::string_view name);
const Field* find_field(const Fields& fields, Role role);

/// Replaces the field of that name, or appends it. No other field keeps its role.
void set_field(Fields& fields, Field field);

/// The uint8 field that flags points and cells, and VTK's meanings of its bits.
namespace ghost {
inline constexpr std::string_view field_name = "vtkGhostType";
inline constexpr std::uint8_t duplicate = 1;
inline constexpr std::uint8_t hidden_point = 2;
inline constexpr std::uint8_t refined_cell = 8;
inline constexpr std::uint8_t hidden_cell = 32;

/// The flags among `fields`; empty if there are none.
Array<std::uint8_t> flags(const Fields& fields);
}  // namespace ghost

}  // namespace sluice
