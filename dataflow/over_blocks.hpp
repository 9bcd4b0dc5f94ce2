#pragma once

#include <sluice/dataflow/plan.hpp>

namespace sluice::detail {

/// How much of a node's input one call sees.
enum class Share : std::uint8_t { everything, piece, some_blocks };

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
  /// With less than everything, the options have been settled.
  Share share = Share::everything;
};

/// A tree of the same names and shape, or one table of all blocks, which has no columns if none of
/// `some_blocks` has the field.
Data apply_over_blocks(const FilterCall& call);

/// The summary of all blocks, for a node that settles.
Summary summarise_blocks(const FilterCall& call);
void include_summary(Summary& whole, const Summary& part);

/// Only throws, and makes the remarks, that the blocks' fields call for.
void check_fields(const FilterCall& call);

}  // namespace sluice::detail
