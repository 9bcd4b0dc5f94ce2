#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/filters/calculator/functions.hpp>

#include <fmt/format.h>

namespace sluice {
namespace {

using Graph = FormulaGraph;
using Scalar = Graph::Scalar;
using Tuple = Graph::Tuple;
using Arguments = std::span<const Tuple>;
using Op = Operation;
using OfScalars = std::function<Scalar(Graph&, Scalar, Scalar, Scalar)>;

constexpr int any_number = std::numeric_limits<int>::max();

/// Component by component, where a scalar goes with every component.
Tuple each_component(Graph& graph, Arguments arguments, const OfScalars& function) {
  const std::size_t size = std::ranges::max_element(arguments, {}, &Tuple::size)->size();
  Tuple result;
  for (std::size_t component = 0; component < size; ++component) {
    std::array<Scalar, 3> operands{};
    for (std::size_t place = 0; place < arguments.size(); ++place) {
      const Tuple& tuple = arguments[place];
      if (tuple.size() != 1 && tuple.size() != size) {
        throw Error(fmt::format("one value has {} components, and another {}", size, tuple.size()));
      }
      operands[place] = tuple[component % tuple.size()];
    }
    result.push_back(function(graph, operands[0], operands[1], operands[2]));
  }
  return result;
}

FormulaFunction componentwise(int count, const OfScalars& function) {
  return {count, count, [function](Graph& graph, Arguments arguments) {
            return each_component(graph, arguments, function);
          }};
}

OfScalars applying(Op operation) {
  return [operation](Graph& graph, Scalar a, Scalar b, Scalar c) {
    return graph.apply(operation, a, b, c);
  };
}

FormulaFunction plain(Op operation) {
  return componentwise(operand_count(operation), applying(operation));
}

FormulaFunction swapped(Op operation) {
  return componentwise(2, [operation](Graph& graph, Scalar a, Scalar b, Scalar) {
    return graph.apply(operation, b, a);
  });
}

Tuple combine(Graph& graph, Op operation, const Tuple& a, const Tuple& b) {
  return each_component(graph, std::array{a, b}, applying(operation));
}

FormulaFunction folding(Op operation) {
  return {2, any_number, [operation](Graph& graph, Arguments arguments) {
            Tuple result = arguments[0];
            for (const Tuple& next : arguments.subspan(1)) {
              result = combine(graph, operation, result, next);
            }
            return result;
          }};
}

Scalar truth(Graph& graph, Scalar a) {
  return graph.apply(Op::not_equal, a, graph.constant(0));
}

FormulaFunction logical(Op operation) {
  return componentwise(2, [operation](Graph& graph, Scalar a, Scalar b, Scalar) {
    const Scalar first = truth(graph, a);
    return graph.apply(operation, first, truth(graph, b));
  });
}

Scalar is_zero(Graph& graph, Scalar a, Scalar, Scalar) {
  return graph.apply(Op::equal, a, graph.constant(0));
}

Scalar is_nan(Graph& graph, Scalar a, Scalar, Scalar) {
  return graph.apply(Op::not_equal, a, a);
}

Scalar is_finite(Graph& graph, Scalar a, Scalar, Scalar) {
  return is_zero(graph, graph.apply(Op::subtract, a, a), 0, 0);
}

Scalar sign(Graph& graph, Scalar a, Scalar, Scalar) {
  const Scalar zero = graph.constant(0);
  const Scalar at_most_zero =
      graph.apply(Op::select, graph.apply(Op::less, a, zero), graph.constant(-1), a);
  return graph.apply(Op::select, graph.apply(Op::less, zero, a), graph.constant(1), at_most_zero);
}

Scalar clamp(Graph& graph, Scalar value, Scalar low, Scalar high) {
  return graph.apply(Op::min, graph.apply(Op::max, value, low), high);
}

/// Small whole powers are products, which are quicker, and the same on every device.
Scalar power(Graph& graph, Scalar base, Scalar exponent, Scalar) {
  const double times = graph[exponent].operation == Op::constant ? graph[exponent].constant : 0;
  if (times == 0.5) return graph.apply(Op::sqrt, base);
  if (times == -1) return graph.apply(Op::divide, graph.constant(1), base);
  if (times < 1 || times > 8 || times != std::floor(times)) {
    return graph.apply(Op::pow, base, exponent);
  }
  Scalar product = base;
  for (int factors = 1; factors < static_cast<int>(times); ++factors) {
    product = graph.apply(Op::multiply, product, base);
  }
  return product;
}

Scalar sum_of(Graph& graph, const Tuple& terms) {
  Scalar sum = terms[0];
  for (const Scalar term : std::span(terms).subspan(1)) sum = graph.apply(Op::add, sum, term);
  return sum;
}

Scalar inner_product(Graph& graph, const Tuple& a, const Tuple& b) {
  if (a.size() != b.size()) {
    throw Error(fmt::format("one value has {} components, and the other {}", a.size(), b.size()));
  }
  return sum_of(graph, combine(graph, Op::multiply, a, b));
}

Tuple dot(Graph& graph, Arguments arguments) {
  return {inner_product(graph, arguments[0], arguments[1])};
}

Tuple magnitude(Graph& graph, Arguments arguments) {
  if (arguments[0].size() == 1) return {graph.apply(Op::abs, arguments[0][0])};
  return {graph.apply(Op::sqrt, inner_product(graph, arguments[0], arguments[0]))};
}

/// A vector of length 0 stays as it is.
Tuple normalize(Graph& graph, Arguments arguments) {
  const Scalar length = magnitude(graph, arguments)[0];
  return combine(graph, Op::divide, arguments[0],
                 {graph.apply(Op::select, length, length, graph.constant(1))});
}

Tuple cross(Graph& graph, Arguments arguments) {
  const Tuple& a = arguments[0];
  const Tuple& b = arguments[1];
  if (a.size() != 3 || b.size() != 3) {
    throw Error(
        fmt::format("cross takes vectors of 3 components, not {} and {}", a.size(), b.size()));
  }
  const Tuple forward = combine(graph, Op::multiply, {a[1], a[2], a[0]}, {b[2], b[0], b[1]});
  return combine(graph, Op::subtract, forward,
                 combine(graph, Op::multiply, {a[2], a[0], a[1]}, {b[1], b[2], b[0]}));
}

/// The entries (n + rows, n + columns) for n from 0 to 2, wrapping around.
Tuple diagonal(const Tuple& tensor, int rows, int columns) {
  Tuple entries;
  for (int n = 0; n < 3; ++n) {
    entries.push_back(tensor_entry(tensor, (n + rows) % 3, (n + columns) % 3));
  }
  return entries;
}

Tuple trace(Graph& graph, Arguments arguments) {
  return {sum_of(graph, diagonal(arguments[0], 0, 0))};
}

Tuple determinant(Graph& graph, Arguments arguments) {
  std::array<Tuple, 3> rows;
  for (int entry = 0; entry < 9; ++entry) {
    rows[entry / 3].push_back(tensor_entry(arguments[0], entry / 3, entry % 3));
  }
  return {inner_product(graph, rows[0], cross(graph, std::span(rows).last(2)))};
}

/// The von Mises stress of the symmetric part.
Tuple mises(Graph& graph, Arguments arguments) {
  const Tuple& stress = arguments[0];
  const Tuple normal = combine(graph, Op::subtract, diagonal(stress, 0, 0), diagonal(stress, 1, 1));
  const Tuple shear = combine(graph, Op::add, diagonal(stress, 0, 1), diagonal(stress, 1, 0));
  const Tuple squares{inner_product(graph, normal, normal), inner_product(graph, shear, shear)};
  const Tuple weights{graph.constant(0.5), graph.constant(0.75)};
  return {graph.apply(Op::sqrt, inner_product(graph, squares, weights))};
}

std::map<std::string, FormulaFunction> all_functions() {
  std::map<std::string, FormulaFunction> functions;
  constexpr auto plain_ones = std::to_array<std::pair<const char*, Op>>(
      {{"+", Op::add},          {"-", Op::subtract},   {"*", Op::multiply},
       {"/", Op::divide},       {"%", Op::modulo},     {"<", Op::less},
       {"==", Op::equal},       {"!=", Op::not_equal}, {"<=", Op::less_or_equal},
       {"unary -", Op::negate}, {"abs", Op::abs},      {"sqrt", Op::sqrt},
       {"cbrt", Op::cbrt},      {"floor", Op::floor},  {"ceil", Op::ceil},
       {"round", Op::round},    {"exp", Op::exp},      {"log", Op::log},
       {"ln", Op::log},         {"log2", Op::log2},    {"log10", Op::log10},
       {"sin", Op::sin},        {"cos", Op::cos},      {"tan", Op::tan},
       {"asin", Op::asin},      {"acos", Op::acos},    {"atan", Op::atan},
       {"atan2", Op::atan2},    {"sinh", Op::sinh},    {"cosh", Op::cosh},
       {"tanh", Op::tanh},      {"if", Op::select},    {"where", Op::select}});
  for (const auto& [name, operation] : plain_ones) functions[name] = plain(operation);
  functions[">"] = swapped(Op::less);
  functions[">="] = swapped(Op::less_or_equal);
  functions["and"] = logical(Op::multiply);
  functions["or"] = logical(Op::max);
  functions["not"] = componentwise(1, is_zero);
  functions["isnan"] = componentwise(1, is_nan);
  functions["isfinite"] = componentwise(1, is_finite);
  functions["sign"] = componentwise(1, sign);
  functions["pow"] = componentwise(2, power);
  functions["clamp"] = componentwise(3, clamp);
  functions["min"] = folding(Op::min);
  functions["max"] = folding(Op::max);
  functions["dot"] = {2, 2, dot};
  functions["cross"] = {2, 2, cross};
  functions["trace"] = {1, 1, trace};
  functions["det"] = {1, 1, determinant};
  functions["mag"] = {1, 1, magnitude, true};
  functions["normalize"] = {1, 1, normalize, true};
  functions["mises"] = {1, 1, mises, true};
  return functions;
}

}  // namespace

const FormulaFunction& find_formula_function(const std::string& name, int arguments) {
  static const std::map<std::string, FormulaFunction> functions = all_functions();
  const auto found = functions.find(name);
  if (found == functions.end()) {
    std::vector<std::string> names;
    for (const auto& [known, function] : functions) {
      const bool is_operator =
          known[0] < 'a' || known == "and" || known == "or" || known == "not" || known == "unary -";
      if (!is_operator) names.push_back(known);
    }
    throw Error(unknown_name("function", name, names));
  }
  const FormulaFunction& function = found->second;
  if (arguments < function.least_arguments || arguments > function.most_arguments) {
    throw Error(fmt::format(
        "{} takes {}{} {}, not {}", name, function.most_arguments == any_number ? "at least " : "",
        function.least_arguments, function.least_arguments == 1 ? "value" : "values", arguments));
  }
  return function;
}

Scalar tensor_entry(const Tuple& tensor, int row, int column) {
  constexpr std::array symmetric{0, 3, 5, 3, 1, 4, 5, 4, 2};
  if (tensor.size() == 9) return tensor[3 * row + column];
  if (tensor.size() == 6) return tensor[symmetric[3 * row + column]];
  throw Error(fmt::format("a tensor has 6 or 9 components, and this value has {}", tensor.size()));
}

}  // namespace sluice
