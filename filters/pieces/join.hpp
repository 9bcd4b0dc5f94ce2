#pragma once

#include <sluice/dataflow/pieces/division.hpp>

namespace sluice {

/// What all kinds of division share.
class DivisionBase : public Division {
 public:
  Block join(std::vector<Part> parts, const NoteSink& note) const override;
  std::vector<Number> extremes(const Dataset& block, const ChosenField& chosen,
                               const Device& device) const override;
};

struct WeldedParts {
  Dataset mesh;
  /// As in Joined.
  std::vector<std::string> left_out;
  /// The points that stay apart from an earlier one of their name, since they lie elsewhere.
  Id misplaced = 0;
};

/// One mesh of part after part, in which seam points of one name are the first of them.
WeldedParts weld_parts(std::vector<Part> parts);

/// Tells the user of the fields that joining has lost, if there are any.
void remark_on_fields(const std::vector<std::string>& left_out, const NoteSink& note);

/// Fills the leaves of `whole` that `part`, a tree of the same shape, has.
void overlay(Block& whole, Block part);

}  // namespace sluice
