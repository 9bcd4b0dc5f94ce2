#include <sluice/dataflow/declare.hpp>

namespace sluice {
namespace {

struct Options {};

Data group(std::span<const Input> inputs, const Options&, const Device&) {
  Block tree;
  for (const Input& input : inputs) {
    tree.children.push_back(std::get<Block>(*input.data));
    tree.children.back().name = input.node;
  }
  return tree;
}

const Registration node =
    Declare<Options>("group", "Joins several inputs as blocks, each named after its node")
        .carries_all()
        .runs_on_host()
        .computes({{.takes_several = true}}, PortType::mesh, group);

}  // namespace
}  // namespace sluice
