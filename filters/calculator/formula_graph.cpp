#include <sluice/algorithms/error.hpp>
#include <sluice/filters/calculator/formula_graph.hpp>

#include <fmt/format.h>

#include <bit>

namespace sluice {

FormulaGraph::Scalar FormulaGraph::add(const Node& node) {
  if (++requests_ > most_nodes) {
    throw Error(fmt::format("it takes more than {} operations, which is the limit", most_nodes));
  }
  const Instruction& what = node.instruction;
  const auto [a, b, c] = node.operands;
  std::array<Id, 4> key{static_cast<Id>(what.operation), a, b, c};
  if (node.used().empty())
    key = {key[0], what.field, what.component, std::bit_cast<Id>(what.constant)};
  const auto [place, is_new] = known_.emplace(key, nodes_.size());
  if (is_new) nodes_.push_back(node);
  return place->second;
}

FormulaGraph::Scalar FormulaGraph::constant(double value) {
  return add({{.operation = Operation::constant, .constant = value}});
}

FormulaGraph::Scalar FormulaGraph::load(int field, int component) {
  return add({{.operation = Operation::load, .field = field, .component = component}});
}

FormulaGraph::Scalar FormulaGraph::coordinate(int axis) {
  return add({{.operation = Operation::coordinate, .component = axis}});
}

FormulaGraph::Scalar FormulaGraph::apply(Operation operation, Scalar a, Scalar b, Scalar c) {
  const Node node{{operation}, {a, b, c}};
  const auto is_constant = [&](Scalar of) { return (*this)[of].operation == Operation::constant; };
  if (!std::ranges::all_of(node.used(), is_constant)) return add(node);
  double value = 0;
  with_function<double>(operation, [&]<class Function>(Function function) {
    if constexpr (std::is_enum_v<Function>) {
      value = value_of(function, (*this)[a].constant);
    } else {
      value = function((*this)[a].constant, (*this)[b].constant, (*this)[c].constant);
    }
  });
  return constant(value);
}

std::vector<std::pair<FormulaGraph::Scalar, FormulaGraph::Node>> FormulaGraph::in_order_of_use(
    const Tuple& results) const {
  std::vector<std::pair<Scalar, Node>> order;
  std::vector<bool> is_done(nodes_.size());
  const auto is_waiting = [&](Scalar scalar) { return !is_done[scalar]; };
  for (int component = 0; component < std::ssize(results); ++component) {
    // Depth first, with a stack of its own: a long sum is as deep as it is long.
    std::vector<Scalar> path{results[component]};
    while (!path.empty()) {
      const Scalar top = path.back();
      const auto operands = nodes_[top].used();
      // A load or a constant comes last, so that it holds a register for the shortest time.
      auto next = std::ranges::find_if(
          operands, [&](Scalar of) { return is_waiting(of) && !nodes_[of].used().empty(); });
      if (next == operands.end()) next = std::ranges::find_if(operands, is_waiting);
      if (next != operands.end()) {
        path.push_back(*next);
        continue;
      }
      if (is_waiting(top)) order.emplace_back(top, nodes_[top]);
      is_done[top] = true;
      path.pop_back();
    }
    order.emplace_back(
        -1, Node{{.operation = Operation::store, .component = component}, {results[component]}});
  }
  return order;
}

std::vector<Instruction> FormulaGraph::instructions_for(const Tuple& results) const {
  const auto order = in_order_of_use(results);
  std::vector<int> uses_left(nodes_.size());
  for (const auto& [scalar, node] : order) {
    for (const Scalar operand : node.used()) ++uses_left[operand];
  }
  std::vector<std::uint8_t> spare;
  for (int number = Program::register_count; number-- > 0;) spare.push_back(number);
  std::vector<std::uint8_t> register_of(nodes_.size());
  std::vector<Instruction> instructions;
  for (const auto& [scalar, node] : order) {
    Instruction& instruction = instructions.emplace_back(node.instruction);
    if (instruction.operation != Operation::store) {
      if (spare.empty()) {
        throw Error(fmt::format("it keeps more than {} values at once; calculate it in steps",
                                Program::register_count));
      }
      instruction.target = register_of[scalar] = spare.back();
      spare.pop_back();
    }
    for (std::size_t place = 0; place < node.used().size(); ++place) {
      const Scalar operand = node.operands[place];
      // Places that the operation ignores repeat an operand, so that they too hold numbers.
      std::fill(instruction.operands.begin() + place, instruction.operands.end(),
                register_of[operand]);
      if (--uses_left[operand] == 0) spare.push_back(register_of[operand]);
    }
  }
  return instructions;
}

}  // namespace sluice
