#pragma once

#include <sluice/data/blocks.hpp>
#include <sluice/data/table.hpp>

#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace sluice {

/// What flows from node to node. A mesh is any dataset, or a tree of them.
using Data = std::variant<Block, Table>;
using SharedData = std::shared_ptr<const Data>;

/// In the order of Data's alternatives.
enum class PortType : std::uint8_t { mesh, table };

inline PortType type_of(const Data& data) {
  return static_cast<PortType>(data.index());
}

constexpr std::string_view name_of(PortType type) {
  return type == PortType::mesh ? "mesh" : "table";
}

/// Where a node takes the output of others.
struct Port {
  /// Its key in a pipeline file.
  std::string name = "input";
  std::vector<PortType> accepts{PortType::mesh};
  bool takes_several = false;
  bool is_optional = false;
};

struct DataSize {
  Id blocks = 0;
  Id points = 0;
  Id cells = 0;
  Id rows = 0;
};

DataSize size_of(const Data& data);

/// The storage of every array in the data, each once.
std::vector<const Buffer*> buffers_of(const Data& data);

}  // namespace sluice
