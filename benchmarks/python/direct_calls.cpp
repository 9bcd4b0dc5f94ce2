// The filters' plain C++ functions, with the options of through_python.py.

#include <sluice/dataflow/port.hpp>
#include <sluice/filters/contour.hpp>
#include <sluice/filters/histogram.hpp>
#include <sluice/filters/merge_points.hpp>
#include <sluice/filters/threshold.hpp>

#include <nanobind/nanobind.h>

NB_MODULE(_direct_calls, module) {
  using namespace sluice;
  // sluice._core binds Block and Table. The caller frees a result, outside the timed region.
  module.def("contour", [](const Block& input) {
    const ContourOptions options{
        .values = {0.1}, .carry = FieldNames::none(), .index = IndexUse::off};
    return Block{.dataset = contour(*input.dataset, options)};
  });
  module.def("threshold", [](const Block& input) {
    const ThresholdOptions options{.min = 0.8, .max = 2, .index = IndexUse::off};
    return Block{.dataset = threshold(*input.dataset, options)};
  });
  module.def("merge_points",
             [](const Block& input) { return Block{.dataset = merge_points(*input.dataset, {})}; });
  module.def("histogram",
             [](const Block& input) { return histogram(*input.dataset, {.bins = 256}); });
}
