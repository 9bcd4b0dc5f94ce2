#include <sluice/data/blocks.hpp>

namespace sluice {
namespace {

template <class Tree, class Leaf>
void collect(Tree& block, std::vector<Leaf*>& leaves) {
  if (block.dataset) leaves.push_back(&*block.dataset);
  for (Tree& child : block.children) collect(child, leaves);
}

}  // namespace

std::vector<const Dataset*> Block::leaves() const {
  std::vector<const Dataset*> found;
  collect(*this, found);
  return found;
}

std::vector<Dataset*> Block::leaves() {
  std::vector<Dataset*> found;
  collect(*this, found);
  return found;
}

}  // namespace sluice
