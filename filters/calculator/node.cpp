#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/calculator.hpp>
#include <sluice/filters/calculator/compile.hpp>

namespace sluice {
namespace {

using Options = CalculatorOptions;

std::set<std::string> fields_used(const Options& options) {
  return names_in(Expression(options.expression));
}

const Registration node =
    Declare<Options>("calculator", "Adds a field that a formula gives")
        .parameter("expression", &Options::expression,
                   "A formula of fields, x, y and z, such as mag(U) or 'Mass Flow' * U.x^2")
        .required()
        .parameter("name", &Options::name, "Of the new field, which replaces one of that name")
        .carry(&Options::carry)
        .also_uses(fields_used)
        .checked_by(check)
        .keeps_cells()
        .maps(calculator);

}  // namespace
}  // namespace sluice
