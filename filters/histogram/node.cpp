#include <sluice/dataflow/block_fields.hpp>
#include <sluice/dataflow/pieces/rule.hpp>
#include <sluice/filters/common/declarations.hpp>
#include <sluice/filters/histogram.hpp>

namespace sluice {
namespace {

using Options = HistogramOptions;

Summary summarise(const Dataset& block, const Options& options, const Device& device) {
  if (options.min && options.max) return {};
  return {field_extremes(block, options.field, options.component, device)};
}

void settle(Options& options, const Summary& summary) {
  if (summary.empty() || summary[0].empty()) return;
  options.whole_range = {summary[0].min, summary[0].max};
}

/// Values are counted faster where none has to be passed over.
Dataset own_values(const PieceCall& call) {
  const Dataset& piece = *call.input.dataset;
  const std::string& name = std::any_cast<const Options&>(call.options).field;
  const bool counts_points =
      detail::has_field(piece, name) && choose_field(piece, name).association == Association::point;
  return counts_points ? call.halo->own_points(piece) : call.halo->within(piece, 0);
}

/// Blocks that are in memory together are counted in one call, with one table.
void describe_pieces(const Options&, PieceRule& rule) {
  rule.needs_whole_dataset = false;
  rule.select = own_values;
  rule.combine = add_histograms;
}

const Registration node =
    Declare<Options>(
        "histogram",
        "Counts the values of a field, over all blocks, or of a table's column, in equal bins")
        .field(&Options::field)
        .component(&Options::component)
        .parameter("bins", &Options::bins, "The number of bins")
        .at_least(1)
        .parameter("min", &Options::min, "Where the first bin begins; by default the lowest value")
        .parameter("max", &Options::max, "Where the last bin ends; by default the highest value")
        .carries_nothing()
        .checked_by(check)
        .settles(summarise, settle)
        .in_pieces(describe_pieces)
        .costs(0.7)
        .tabulates(histogram, {.accepts = {PortType::mesh, PortType::table}});

}  // namespace
}  // namespace sluice
