#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/histogram.hpp>

namespace sluice {
namespace {

using Options = HistogramOptions;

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
        .costs(0.7)
        .tabulates(histogram, {.accepts = {PortType::mesh, PortType::table}});

}  // namespace
}  // namespace sluice
