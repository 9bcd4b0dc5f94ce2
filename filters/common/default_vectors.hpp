#pragma once

#include <sluice/algorithms/error.hpp>
#include <sluice/data/field.hpp>

namespace sluice {

inline bool holds_vectors(const Field& field) {
  return !field.holds_strings() && (field.components == 2 || field.components == 3);
}

/// The active vectors, or the only ones; null if there are none. Throws Error, with the choices, if
/// there are several.
inline const Field* default_vectors(const Fields& fields) {
  if (const Field* active = find_field(fields, Role::vectors)) return active;
  const Field* found = nullptr;
  std::string names;
  for (const Field& field : fields) {
    // Solvers mark vectors as the active scalars, too.
    if (!holds_vectors(field) || (field.role != Role::none && field.role != Role::scalars))
      continue;
    names += (found != nullptr ? ", " : "") + field.name;
    found = &field;
  }
  if (found == nullptr || names == found->name) return found;
  throw Error("name the vectors, since none are active; they are " + names);
}

}  // namespace sluice
