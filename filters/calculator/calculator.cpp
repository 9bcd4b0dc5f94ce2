#include <sluice/algorithms/error.hpp>
#include <sluice/filters/calculator.hpp>
#include <sluice/filters/calculator/calculator_kernels.hpp>
#include <sluice/filters/calculator/compile.hpp>
#include <sluice/filters/common/new_fields.hpp>

namespace sluice {
namespace {

Expression checked_expression(const CalculatorOptions& options) {
  if (options.name.empty() || options.name == ghost::field_name) {
    throw UsageError("name must be neither empty nor vtkGhostType");
  }
  Expression expression(options.expression);
  check_calls(expression);
  return expression;
}

}  // namespace

void check(const CalculatorOptions& options) {
  checked_expression(options);
}

Dataset calculator(const Dataset& input, const CalculatorOptions& options, const Device& device) {
  const Expression expression = checked_expression(options);
  const bool is_blank =
      input.point_count() == 0 && input.point_fields.empty() && input.cell_fields.empty();
  if (is_blank) return input;
  const Program program = compile(expression, input);
  Dataset output = keep_fields(input, options.carry);
  Field result{options.name, calculate_on(device, input, program), program.components};
  if (result.components == 3) result.role = Role::vectors;
  add_result(output, program.association, std::move(result));
  return output;
}

}  // namespace sluice
