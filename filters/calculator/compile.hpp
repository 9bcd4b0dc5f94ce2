#pragma once

#include <sluice/filters/calculator/expression.hpp>
#include <sluice/filters/calculator/program.hpp>

#include <set>

namespace sluice {

/// Throws UsageError for a call of a function that there is not.
void check_calls(const Expression& expression);

/// Every name that may stand for a field.
std::set<std::string> names_in(const Expression& expression);

/// Looks at the fields' names and types alone. Throws Error, with the column.
Program compile(const Expression& expression, const Dataset& dataset);

}  // namespace sluice
