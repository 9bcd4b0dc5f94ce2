#include <sluice/dataflow/pieces/rule.hpp>
#include <sluice/filters/common/declarations.hpp>
#include <sluice/filters/threshold.hpp>

namespace sluice {
namespace {

using Options = ThresholdOptions;

void describe_pieces(const Options& options, PieceRule& rule) {
  if (options.keep != Keep::points) return;
  rule.select = [](const PieceCall& call) { return call.halo->own_points(*call.input.dataset); };
}

const Registration node =
    Declare<Options>("threshold", "Keeps the cells whose values lie in a range")
        .field(&Options::field)
        .component(&Options::component, {"magnitude", "all", "any"})
        .parameter("min", &Options::min, "The lowest value that passes; by default there is none")
        .parameter("max", &Options::max, "The highest value that passes; by default there is none")
        .choice("keep", &Options::keep, {"all", "any", "span", "points"},
                "On a point field: cells whose points all pass, cells with any point that does, "
                "cells whose values span part of the range, or the passing points themselves")
        .parameter("invert", &Options::invert, "Keeps the others instead")
        .carry(&Options::carry)
        .choice("index", &Options::index, index_uses, index_help)
        .checked_by(check)
        .explains_empty(describe_field_range)
        .in_pieces(describe_pieces)
        .costs(3.5)
        .maps(threshold);

}  // namespace
}  // namespace sluice
