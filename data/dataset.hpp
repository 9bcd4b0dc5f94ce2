#pragma once

#include <sluice/data/field.hpp>
#include <sluice/data/geometry.hpp>

namespace sluice {

enum class Association : std::uint8_t { point, cell };

/// A geometry with fields. Copies share the arrays, and nothing changes an array once it is in a
/// dataset. Filters trust a dataset to be consistent, so validate one where it enters.
struct Dataset {
  Geometry geometry;
  Fields point_fields;
  Fields cell_fields;
  /// Fields of any length that describe the dataset as a whole.
  Fields global_fields;

  Id point_count() const;
  Id cell_count() const;

  const Fields& fields(Association association) const {
    return association == Association::point ? point_fields : cell_fields;
  }
};

}  // namespace sluice
