#pragma once

#include <sluice/dataflow/plan.hpp>

namespace sluice::detail {

/// Thrown where the outcome could depend on a field that was left out upstream: an error that lists
/// the fields, for one. The step is then run again with every field.
struct NeedsEveryField {};

/// Settles a filter's `field` and `carry` over the blocks of its input, whose fields may differ.
class BlockFields {
 public:
  /// Throws Error if no block has the field or a carried one, or NeedsEveryField instead if the
  /// input `may_lack_fields`. Where there are `other_blocks`, those may have it.
  BlockFields(const PlannedNode& planned, Datasets blocks, const FieldNames& wanted,
              bool may_lack_fields, bool other_blocks);

  /// The node's options, with the same field named for all blocks.
  std::any options() const;
  /// The field's name, as it is in `options`.
  const std::string& field() const { return field_; }
  bool has_field(const Dataset& block) const;
  /// Carries only the fields that this block has, and that are wanted downstream.
  void narrow_carry(std::any& options, const Dataset& block) const;

 private:
  void settle_field(Datasets blocks, bool may_lack_fields, bool other_blocks);
  std::string common_default(Datasets blocks, bool may_lack_fields) const;

  const PlannedNode& planned_;
  const FieldNames& wanted_;
  FieldNames listed_;
  bool uses_field_ = false;
  std::string field_;
};

/// Whether the block has the field of that name, or for an empty name a default field.
bool has_field(const Dataset& block, const std::string& name);

bool has_active_scalars(const Dataset& dataset);

}  // namespace sluice::detail
