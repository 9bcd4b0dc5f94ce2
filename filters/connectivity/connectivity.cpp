#include <sluice/filters/connectivity/connectivity_kernels.hpp>

namespace sluice {
namespace {

bool has_field(const Dataset& block, const std::string& name) {
  const FieldNames just_that{std::set{name}};
  return std::ranges::any_of(std::array{Association::point, Association::cell}, [&](auto kind) {
    return std::ranges::any_of(block.fields(kind), [&](const Field& field) {
      return field.name != ghost::field_name && just_that.contains(kind, field.name);
    });
  });
}

/// A block may lack a field that another has. One that none has stays, for keep_fields to report.
FieldNames carried_by(const Dataset& block, std::span<Dataset* const> blocks, FieldNames carry) {
  if (!carry.names) return carry;
  std::erase_if(*carry.names, [&](const std::string& name) {
    const auto has_it = [&](const Dataset* other) { return has_field(*other, name); };
    return !has_it(&block) && std::ranges::any_of(blocks, has_it);
  });
  return carry;
}

}  // namespace

Block connectivity(const Block& input, const ConnectivityOptions& options, const Device& device) {
  Block output = input;
  const std::vector<Dataset*> leaves = output.leaves();
  if (leaves.empty()) return output;
  std::vector<Dataset> blocks;
  blocks.reserve(leaves.size());
  for (const Dataset* leaf : leaves) {
    blocks.push_back(keep_fields(*leaf, carried_by(*leaf, leaves, options.carry)));
  }
  blocks = connectivity_on(device, std::move(blocks), options);
  for (std::size_t i = 0; i < leaves.size(); ++i) *leaves[i] = std::move(blocks[i]);
  return output;
}

Dataset connectivity(const Dataset& input, const ConnectivityOptions& options,
                     const Device& device) {
  return *connectivity(Block{.dataset = input}, options, device).dataset;
}

}  // namespace sluice
