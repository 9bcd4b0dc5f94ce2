#pragma once

#include <sluice/data/field.hpp>

#include <vtkDataSetAttributes.h>

namespace sluice {

/// The role of each of VTK's attribute types. Older versions of VTK lack the last.
inline constexpr std::array attribute_roles{Role::scalars,
                                            Role::vectors,
                                            Role::normals,
                                            Role::texture_coordinates,
                                            Role::tensors,
                                            Role::global_ids,
                                            Role::pedigree_ids,
                                            Role::none,
                                            Role::tangents,
                                            Role::rational_weights,
                                            Role::higher_order_degrees,
                                            Role::process_ids};
static_assert(attribute_roles[vtkDataSetAttributes::HIGHERORDERDEGREES] ==
              Role::higher_order_degrees);

/// -1 if VTK has no such attribute.
inline int attribute_type_of(Role role) {
  const auto type = std::ranges::find(attribute_roles, role) - attribute_roles.begin();
  const bool is_known = role != Role::none && type < vtkDataSetAttributes::NUM_ATTRIBUTES;
  return is_known ? static_cast<int>(type) : -1;
}

inline Role role_of_attribute(int type) {
  return type >= 0 && type < std::ssize(attribute_roles) ? attribute_roles[type] : Role::none;
}

}  // namespace sluice
