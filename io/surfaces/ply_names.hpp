#pragma once

#include <sluice/data/field.hpp>

#include <array>
#include <string_view>

namespace sluice::io {

/// In the order of ValueType. PLY has no 64-bit integers.
inline constexpr std::array<std::string_view, 10> ply_type_names{
    "char", "uchar", "short", "ushort", "int", "uint", "", "", "float", "double"};

/// Properties that by custom make one field, under the name that VTK gives it.
struct PlyGroup {
  std::string_view field;
  Role role;
  int components;
  std::array<std::string_view, 4> properties;
};

inline constexpr auto ply_groups = std::to_array<PlyGroup>({
    {"Normals", Role::normals, 3, {"nx", "ny", "nz"}},
    {"RGBA", Role::scalars, 4, {"red", "green", "blue", "alpha"}},
    {"RGB", Role::scalars, 3, {"red", "green", "blue"}},
    {"TCoords", Role::texture_coordinates, 2, {"u", "v"}},
    {"TCoords", Role::texture_coordinates, 2, {"s", "t"}},
    {"TCoords", Role::texture_coordinates, 2, {"texture_u", "texture_v"}},
});

}  // namespace sluice::io
