#pragma once

#include <sluice/algorithms/array.hpp>
#include <sluice/algorithms/hints.hpp>

#include <cmath>
#include <limits>

namespace sluice {

/// The isovalue as a field of that type is compared with it.
inline Number rounded_level(Number level, ValueType type) {
  if (type == ValueType::float32) return static_cast<float>(level);
  return type == ValueType::float64 ? static_cast<double>(level) : level;
}

/// How far a field's values lie above an isovalue, in units of 2 so that no difference overflows.
/// The type is looked up at each access. That branch always goes the same way, and spares
/// compiling every contour kernel ten times.
class Heights {
 public:
  Heights(const AnyArray& scalars, Number level, const Device& device)
      : values_(scalars.bytes().read(device)),
        type_(scalars.type()),
        value_size_(static_cast<Id>(size_of(type_))) {
    // A double cannot hold every 64-bit integer, so these are first subtracted as integers.
    if (type_ == ValueType::int64) level = take_whole_part<std::int64_t>(level);
    if (type_ == ValueType::uint64) level = take_whole_part<std::uint64_t>(level);
    half_level_ = static_cast<double>(rounded_level(level, type_) / 2);
  }

  SLUICE_FUNCTION double operator[](Id point) const {
    return (type_ == ValueType::float32 ? load<float>(point) : load_any(point)) * 0.5 - half_level_;
  }

  /// How much the field itself rises from `stride` points before this one to as many after.
  SLUICE_FUNCTION double rise_around(Id point, Id stride) const {
    if (type_ == ValueType::float32)
      return load<float>(point + stride) - load<float>(point - stride);
    return load_any(point + stride) - load_any(point - stride);
  }

  SLUICE_FUNCTION void prefetch(Id point) const {
    sluice::prefetch(static_cast<const char*>(values_) + point * value_size_);
  }

  /// How far along the edge from one point to another the isovalue is met, from 0 to 1.
  SLUICE_FUNCTION double crossing(Id from, Id to) const {
    const double start = (*this)[from];
    const double along = start / (start - (*this)[to]);
    return along > 0 ? along : 0;  // Also where it is 0 / 0, from a tied sample to itself.
  }

 private:
  template <class T>
  Number take_whole_part(Number level) {
    const auto whole = static_cast<T>(std::clamp<Number>(
        std::floor(level), std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()));
    whole_level_ = static_cast<std::uint64_t>(whole);
    return level - static_cast<Number>(whole);
  }

  template <class T>
  SLUICE_FUNCTION double load(Id point) const {
    const T value = static_cast<const T*>(values_)[point];
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
      const auto bits = static_cast<std::uint64_t>(value);
      return value >= static_cast<T>(whole_level_) ? static_cast<double>(bits - whole_level_)
                                                   : -static_cast<double>(whole_level_ - bits);
    } else {
      return value;
    }
  }

  SLUICE_FUNCTION double load_any(Id point) const {
    switch (type_) {
      case ValueType::int8:
        return load<std::int8_t>(point);
      case ValueType::uint8:
        return load<std::uint8_t>(point);
      case ValueType::int16:
        return load<std::int16_t>(point);
      case ValueType::uint16:
        return load<std::uint16_t>(point);
      case ValueType::int32:
        return load<std::int32_t>(point);
      case ValueType::uint32:
        return load<std::uint32_t>(point);
      case ValueType::int64:
        return load<std::int64_t>(point);
      case ValueType::uint64:
        return load<std::uint64_t>(point);
      default:
        return load<double>(point);
    }
  }

  const void* values_;
  ValueType type_;
  Id value_size_;
  std::uint64_t whole_level_ = 0;
  double half_level_ = 0;
};

}  // namespace sluice
