#pragma once

#include <sluice/filters/calculator/program.hpp>

#include <map>
#include <span>

namespace sluice {

/// Operations on single numbers. What is asked for twice is made once, and what follows from
/// constants alone is worked out at once, in float64.
class FormulaGraph {
 public:
  /// The number of a node.
  using Scalar = int;
  using Tuple = std::vector<Scalar>;

  static constexpr int most_nodes = 1 << 18;

  Scalar constant(double value);
  Scalar load(int field, int component);
  Scalar coordinate(int axis);
  Scalar apply(Operation operation, Scalar a, Scalar b = 0, Scalar c = 0);

  /// The operation, and what it loads or is.
  const Instruction& operator[](Scalar scalar) const { return nodes_[scalar].instruction; }

  /// The instructions that store these values, and no others. Throws Error if they need more
  /// registers than there are.
  std::vector<Instruction> instructions_for(const Tuple& results) const;

 private:
  struct Node {
    Instruction instruction;
    std::array<Scalar, 3> operands{};

    std::span<const Scalar> used() const {
      return std::span(operands).first(operand_count(instruction.operation));
    }
  };

  Scalar add(const Node& node);
  /// Each node after its operands, and each result followed by its store.
  std::vector<std::pair<Scalar, Node>> in_order_of_use(const Tuple& results) const;

  std::vector<Node> nodes_;
  std::map<std::array<Id, 4>, Scalar> known_;
  int requests_ = 0;
};

}  // namespace sluice
