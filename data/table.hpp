#pragma once

#include <sluice/data/field.hpp>

namespace sluice {

/// Columns of one length, and single values that describe the table as a whole.
struct Table {
  Fields columns;
  /// Fields of one tuple each.
  Fields attributes;

  Id row_count() const { return columns.empty() ? 0 : columns.front().tuple_count(); }
};

}  // namespace sluice
