#pragma once

#include <sluice/filters/calculator/formula_graph.hpp>

#include <functional>
#include <string>

namespace sluice {

/// A function or an operator of the calculator.
struct FormulaFunction {
  using Tuple = FormulaGraph::Tuple;

  int least_arguments;
  int most_arguments;
  /// Throws Error for arguments with the wrong number of components.
  std::function<Tuple(FormulaGraph&, std::span<const Tuple>)> apply;
  /// Whether it takes a root of squares, which may be too large or too small for float32.
  bool needs_float64 = false;
};

/// Throws Error, with the choices, if there is no such function of that many arguments.
const FormulaFunction& find_formula_function(const std::string& name, int arguments);

/// An entry of a tensor of nine components, row by row, or of a symmetric one of six: xx, yy, zz,
/// xy, yz and xz. Throws Error for any other tuple.
FormulaGraph::Scalar tensor_entry(const FormulaGraph::Tuple& tensor, int row, int column);

}  // namespace sluice
