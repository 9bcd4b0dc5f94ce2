#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/slice/reach_summary.hpp>
#include <sluice/filters/slice/slice_kernels.hpp>

namespace sluice {
namespace {

using Options = SliceOptions;

Summary summarise(const Dataset& block, const Options& options, const Device& device) {
  return as_summary(reach_of(block, well_scaled(options.normal), device));
}

void settle(Options& options, const Summary& summary) {
  options = settled(options, as_reach(summary));
}

const Registration node =
    Declare<Options>("slice", "Cuts the data with a plane, or with several parallel ones")
        .parameter("origin", &Options::origin, "A point of the plane; by default the data's centre")
        .parameter("normal", &Options::normal, "The direction across the plane")
        .parameter("count", &Options::count,
                   "Instead of origin: this many planes, spread over the data")
        .at_least(1)
        .carry(&Options::carry)
        .checked_by(check)
        .settles(summarise, settle)
        .explains_empty(describe_bounds<Options>)
        .maps(slice);

}  // namespace
}  // namespace sluice
