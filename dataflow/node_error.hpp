#pragma once

#include <sluice/algorithms/error.hpp>

#include <string>

namespace sluice {

/// What went wrong in one node. The message begins with the node's name.
class NodeError : public Error {
 public:
  NodeError(const std::string& node, const std::string& cause, bool is_usage)
      : Error(node + ": " + cause), name_length_(node.size()), is_usage_(is_usage) {}

  std::string node() const { return {what(), name_length_}; }
  std::string cause() const { return what() + name_length_ + 2; }
  /// Whether the node is wrong whatever the data, as with UsageError.
  bool is_usage() const { return is_usage_; }

 private:
  std::size_t name_length_;
  bool is_usage_;
};

}  // namespace sluice
