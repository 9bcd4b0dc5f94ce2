#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/histogram.hpp>

namespace sluice {
namespace {

using Options = HistogramOptions;

const Registration node =
    Declare<Options>("histogram", "Counts a field's values in equal bins, over all blocks together")
        .field(&Options::field)
        .component(&Options::component)
        .parameter("bins", &Options::bins, "The number of bins")
        .at_least(1)
        .parameter("min", &Options::min, "Where the first bin begins; by default the lowest value")
        .parameter("max", &Options::max, "Where the last bin ends; by default the highest value")
        .carries_nothing()
        .checked_by(check)
        .costs(0.7)
        .tabulates(histogram);

}  // namespace
}  // namespace sluice
