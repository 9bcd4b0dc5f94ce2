#pragma once

#include <sluice/data/field.hpp>

#include <array>
#include <string_view>

// The words of VTK's XML formats, some of which VTKHDF shares.

namespace sluice::io {

/// In the order of ValueType.
inline constexpr std::array<std::string_view, 10> xml_type_names{
    "Int8", "UInt8", "Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64", "Float32", "Float64"};

/// In the order of Role.
inline constexpr std::array<std::string_view, 12> xml_role_names{"",
                                                                 "Scalars",
                                                                 "Vectors",
                                                                 "Normals",
                                                                 "TCoords",
                                                                 "Tensors",
                                                                 "GlobalIds",
                                                                 "PedigreeIds",
                                                                 "Tangents",
                                                                 "RationalWeights",
                                                                 "HigherOrderDegrees",
                                                                 "ProcessIds"};

/// In the order of SurfacePart.
inline constexpr std::array<std::string_view, 4> xml_surface_parts{"Verts", "Lines", "Polys",
                                                                   "Strips"};

}  // namespace sluice::io
