#pragma once

#include <sluice/dataflow/plan.hpp>

namespace sluice::detail {

/// One execution of a node that maps or tabulates.
struct FilterCall {
  const PlannedNode& planned;
  const Block& input;
  const Device& device;
  /// The fields that are wanted of the output.
  const FieldNames& wanted;
  /// Whether fields may have been left out upstream.
  bool may_lack_fields;
  const NoteSink& note;
};

/// A tree of the same names and shape, or one table of all blocks.
Data apply_over_blocks(const FilterCall& call);

}  // namespace sluice::detail
