#pragma once

#include <sluice/algorithms/array.hpp>

#include <array>
#include <span>
#include <vector>

// Reshaping of arrays on the host, where data enters or leaves.

namespace sluice {

/// The bytes of an array, for filling them.
std::byte* bytes_for_writing(const AnyArray& array);

/// Copies `count` values, which need not be aligned, into another type. Throws Error for a value
/// that an integer type cannot hold.
void convert_values(const void* source, ValueType from, void* target, ValueType to, Id count);

/// The same for a whole array, which is shared if it has that type already.
AnyArray converted(const AnyArray& array, ValueType type);

/// Coordinates in a floating-point type that holds them.
AnyArray as_coordinates(const AnyArray& array);
std::array<AnyArray, 3> in_common_coordinates(std::array<AnyArray, 3> axes);

/// The narrowest type that holds the values of both, or else float64.
ValueType common_type(ValueType a, ValueType b);
/// The same for those of the arrays that have values.
ValueType common_type(std::span<const AnyArray> arrays);

/// The values from `first` on, shared with `array`.
AnyArray slice(const AnyArray& array, Id first, Id count);

/// One array after another, in their common type. `shifts`, if given, has a number for each to add
/// to its values, which must then be ids of one type. Each part is let go once it is copied.
AnyArray concatenate(std::vector<AnyArray> parts, std::span<const Id> shifts = {});

/// Tuples of one value from each column, in their common type.
AnyArray interleave(std::span<const AnyArray> columns);

/// `count` bytes of one value.
Array<std::uint8_t> repeated(std::uint8_t value, Id count);

/// The id at `index` of an int32 or int64 array. For loops that are not worth a template.
class IdView {
 public:
  explicit IdView(const AnyArray& ids)
      : data_(ids.bytes().read(cpu())), is_wide_(ids.type() == ValueType::int64) {}

  Id operator[](Id index) const {
    return is_wide_ ? static_cast<const std::int64_t*>(data_)[index]
                    : static_cast<const std::int32_t*>(data_)[index];
  }

 private:
  const void* data_;
  bool is_wide_;
};

}  // namespace sluice
