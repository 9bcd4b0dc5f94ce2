#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/measure.hpp>

namespace sluice {
namespace {

using Options = MeasureOptions;

std::set<std::string> grouping_field(const Options& options) {
  return options.by.empty() ? std::set<std::string>{} : std::set{options.by};
}

const Registration node =
    Declare<Options>("measure",
                     "Tabulates sizes, open edges, and each field's range, mean and integral")
        .parameter("by", &Options::by, "A cell field, each of whose values gets a row")
        .carry(&Options::carry)
        .also_uses(grouping_field)
        .combines(combine_measures)
        .needs_ghost_layers(1)  // To tell a seam between pieces from an open edge.
        .costs(30)
        .tabulates(measure);

}  // namespace
}  // namespace sluice
