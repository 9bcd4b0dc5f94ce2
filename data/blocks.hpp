#pragma once

#include <sluice/data/dataset.hpp>

#include <optional>
#include <string>
#include <vector>

namespace sluice {

/// A tree of named datasets. A plain dataset is a tree of one leaf.
struct Block {
  std::string name;
  /// Only in a leaf. A block with neither a dataset nor children is an empty place in the tree.
  std::optional<Dataset> dataset;
  std::vector<Block> children;

  /// The datasets of the whole tree, depth first.
  std::vector<const Dataset*> leaves() const;
  std::vector<Dataset*> leaves();
};

}  // namespace sluice
