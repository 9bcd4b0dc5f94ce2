#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace sluice {

enum class ValueType : std::uint8_t {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64
};

/// Expands MACRO(type) for each stored type, for explicit instantiations.
#define SLUICE_FOR_EACH_VALUE_TYPE(MACRO) \
  MACRO(std::int8_t);                     \
  MACRO(std::uint8_t);                    \
  MACRO(std::int16_t);                    \
  MACRO(std::uint16_t);                   \
  MACRO(std::int32_t);                    \
  MACRO(std::uint32_t);                   \
  MACRO(std::int64_t);                    \
  MACRO(std::uint64_t);                   \
  MACRO(float);                           \
  MACRO(double)

/// Calls `function.operator()<T>()` with the C++ type that `type` names. A worklet cannot be
/// written inside a generic lambda, so in a kernel file let it call a function template.
template <class Function>
constexpr decltype(auto) with_value_type(ValueType type, Function&& function) {
  switch (type) {
    case ValueType::int8:
      return function.template operator()<std::int8_t>();
    case ValueType::uint8:
      return function.template operator()<std::uint8_t>();
    case ValueType::int16:
      return function.template operator()<std::int16_t>();
    case ValueType::uint16:
      return function.template operator()<std::uint16_t>();
    case ValueType::int32:
      return function.template operator()<std::int32_t>();
    case ValueType::uint32:
      return function.template operator()<std::uint32_t>();
    case ValueType::int64:
      return function.template operator()<std::int64_t>();
    case ValueType::uint64:
      return function.template operator()<std::uint64_t>();
    case ValueType::float32:
      return function.template operator()<float>();
    case ValueType::float64:
      break;
  }
  return function.template operator()<double>();
}

/// The same for point ids, which are int32 or int64.
template <class Function>
constexpr decltype(auto) with_index_type(ValueType type, Function&& function) {
  if (type == ValueType::int32) return function.template operator()<std::int32_t>();
  return function.template operator()<std::int64_t>();
}

/// The same for coordinates, which are float32 or float64.
template <class Function>
constexpr decltype(auto) with_real_type(ValueType type, Function&& function) {
  if (type == ValueType::float32) return function.template operator()<float>();
  return function.template operator()<double>();
}

template <class T>
  requires std::is_arithmetic_v<T>
inline constexpr ValueType value_type_of = [] {
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? ValueType::float32 : ValueType::float64;
  const int width = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
  return static_cast<ValueType>(2 * width + (std::is_unsigned_v<T> ? 1 : 0));
}();

constexpr std::size_t size_of(ValueType type) {
  return with_value_type(type, [&]<class T>() { return sizeof(T); });
}

constexpr bool is_floating(ValueType type) {
  return type == ValueType::float32 || type == ValueType::float64;
}

/// The narrower of int32 and int64 that holds every number up to `largest`.
constexpr ValueType index_type_for(std::int64_t largest) {
  return largest <= INT32_MAX ? ValueType::int32 : ValueType::int64;
}

/// NumPy's name for the type.
constexpr std::string_view name_of(ValueType type) {
  constexpr std::array names{"int8",   "uint8", "int16",  "uint16",  "int32",
                             "uint32", "int64", "uint64", "float32", "float64"};
  return names[static_cast<std::size_t>(type)];
}

}  // namespace sluice
