#pragma once

#include <sluice/data/field.hpp>

namespace sluice {

/// For a filter that makes new cells or points. Drops what shaped the input's cells. Ids are
/// carried, but are no longer one to an item.
inline void adapt_roles(Fields& fields) {
  std::erase_if(fields, [](const Field& field) {
    return field.role == Role::higher_order_degrees || field.role == Role::rational_weights;
  });
  for (Field& field : fields) {
    if (field.role == Role::global_ids) field.role = Role::none;
  }
}

}  // namespace sluice
