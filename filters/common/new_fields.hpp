#pragma once

#include <sluice/data/dataset.hpp>

namespace sluice {

/// Adds a field that a filter worked out, in place of any of its name. A scalar becomes the only
/// active one, so that the next filter takes it by default.
inline void add_result(Dataset& dataset, Association association, Field field) {
  if (field.components == 1) {
    field.role = Role::scalars;
    for (Fields* fields : {&dataset.point_fields, &dataset.cell_fields}) {
      for (Field& other : *fields) {
        if (other.role == Role::scalars) other.role = Role::none;
      }
    }
  }
  set_field(association == Association::point ? dataset.point_fields : dataset.cell_fields,
            std::move(field));
}

}  // namespace sluice
