#pragma once

#include <sluice/data/field_choice.hpp>

#include <string>

namespace sluice {

struct CalculatorOptions {
  /// A formula of point fields, or of cell fields, such as `0.5 * density * dot(U, U)`.
  std::string expression;
  /// Of the result, which replaces a field of that name.
  std::string name = "result";
  FieldNames carry;
};

/// Throws UsageError, with the column, for an expression that is wrong whatever the data.
void check(const CalculatorOptions& options);

/// Adds the expression's value as a field, which becomes the active scalars or vectors. It is
/// float32 if all that it is made from is, and else float64.
Dataset calculator(const Dataset& input, const CalculatorOptions& options,
                   const Device& device = cpu());

}  // namespace sluice
