#pragma once

// A compiled expression: instructions on single numbers, for a machine with registers.

#include <sluice/algorithms/vector_math.hpp>
#include <sluice/data/dataset.hpp>

#include <cmath>
#include <limits>

namespace sluice {

enum class Operation : std::uint8_t {
  // These have no operands.
  constant,
  load,
  coordinate,
  // One operand.
  store,
  negate,
  abs,
  sqrt,
  cbrt,
  floor,
  ceil,
  round,
  exp,
  log,
  log2,
  log10,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,
  // Two.
  add,
  subtract,
  multiply,
  divide,
  modulo,
  pow,
  atan2,
  min,
  max,
  less,
  less_or_equal,
  equal,
  not_equal,
  // Three.
  select
};

constexpr int operand_count(Operation operation) {
  if (operation < Operation::store) return 0;
  if (operation < Operation::add) return 1;
  return operation < Operation::select ? 2 : 3;
}

struct Instruction {
  Operation operation;
  /// Registers. The target is never an operand too.
  std::uint8_t target = 0;
  std::array<std::uint8_t, 3> operands{};
  /// Which of the program's fields to load.
  int field = 0;
  /// Of that field, of the coordinates, or of the result.
  int component = 0;
  double constant = 0;
};

struct Program {
  static constexpr int register_count = 128;

  std::vector<Instruction> instructions;
  Fields fields;
  bool uses_coordinates = false;
  /// Of the registers.
  ValueType working_type = ValueType::float64;
  // Of the result.
  ValueType type = ValueType::float64;
  Association association = Association::point;
  int components = 1;
};

/// The remainder that has the divisor's sign, as in Python.
template <class Real>
SLUICE_FUNCTION Real floored_remainder(Real a, Real b) {
  const Real rest = std::fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

/// Calls `use(function)` with what an arithmetic operation does to its three operands, or
/// `use(name)` with its VectorFunction. The choice is thus made once for a whole loop.
template <class Real, class Use>
SLUICE_FUNCTION void with_function(Operation operation, const Use& use) {
#define SLUICE_CASE(name, value) \
  case Operation::name:          \
    return use(                  \
        [](Real a, [[maybe_unused]] Real b, [[maybe_unused]] Real c) -> Real { return value; })
  switch (operation) {
    SLUICE_CASE(negate, -a);
    SLUICE_CASE(abs, std::abs(a));
    SLUICE_CASE(sqrt, std::sqrt(a));
    SLUICE_CASE(cbrt, std::cbrt(a));
    SLUICE_CASE(floor, std::floor(a));
    SLUICE_CASE(ceil, std::ceil(a));
    SLUICE_CASE(round, std::round(a));
    SLUICE_CASE(log2, std::log2(a));
    SLUICE_CASE(log10, std::log10(a));
    SLUICE_CASE(tan, std::tan(a));
    SLUICE_CASE(asin, std::asin(a));
    SLUICE_CASE(acos, std::acos(a));
    SLUICE_CASE(atan, std::atan(a));
    SLUICE_CASE(sinh, std::sinh(a));
    SLUICE_CASE(cosh, std::cosh(a));
    SLUICE_CASE(add, a + b);
    SLUICE_CASE(subtract, a - b);
    SLUICE_CASE(multiply, a * b);
    SLUICE_CASE(divide, a / b);
    SLUICE_CASE(modulo, floored_remainder(a, b));
    SLUICE_CASE(pow, std::pow(a, b));
    SLUICE_CASE(atan2, std::atan2(a, b));
    SLUICE_CASE(min, a < b || std::isnan(a) ? a : b);
    SLUICE_CASE(max, a > b || std::isnan(a) ? a : b);
    SLUICE_CASE(less, a < b ? Real{1} : Real{0});
    SLUICE_CASE(less_or_equal, a <= b ? Real{1} : Real{0});
    SLUICE_CASE(equal, a == b ? Real{1} : Real{0});
    SLUICE_CASE(not_equal, a != b ? Real{1} : Real{0});
    SLUICE_CASE(select, a != 0 ? b : c);
    case Operation::exp:
      return use(VectorFunction::exp);
    case Operation::log:
      return use(VectorFunction::log);
    case Operation::sin:
      return use(VectorFunction::sin);
    case Operation::cos:
      return use(VectorFunction::cos);
    case Operation::tanh:
      return use(VectorFunction::tanh);
    default:
      return;
  }
#undef SLUICE_CASE
}

}  // namespace sluice
