#include <sluice/filters/common/declarations.hpp>
#include <sluice/filters/contour.hpp>

namespace sluice {
namespace {

using Options = ContourOptions;

Summary summarise(const Dataset& block, const Options& options, const Device& device) {
  if (!options.values.empty()) return {};
  return {field_extremes(block, options.field, options.component, device)};
}

/// All blocks are cut at the same values, so that their surfaces meet.
void settle(Options& options, const Summary& summary) {
  if (summary.empty() || summary[0].empty()) return;
  options.values = spread_values(options.count.value_or(1), summary[0].min, summary[0].max);
  options.count.reset();
}

int ghost_layers(const Options& options) {
  return options.caps || options.normals ? 1 : 0;
}

const Registration node =
    Declare<Options>("contour", "Makes the surfaces, or lines, on which a field has given values")
        .field(&Options::field)
        .component(&Options::component)
        .parameter("values", &Options::values, "The isovalues; by default the middle of the range")
        .parameter("count", &Options::count, "Instead of values: this many, spread over the range")
        .at_least(1)
        .parameter("normals", &Options::normals, "Adds the point field Normals")
        .parameter("caps", &Options::caps,
                   "Closes the contour along the data's boundary, around the higher values")
        .carry(&Options::carry)
        .choice("index", &Options::index, index_uses, index_help)
        .checked_by(check)
        .settles(summarise, settle)
        .needs_ghost_layers(ghost_layers)
        .explains_empty(describe_field_range)
        .maps(contour);

}  // namespace
}  // namespace sluice
