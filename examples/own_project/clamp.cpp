#include "clamp.hpp"

#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/declare.hpp>

namespace {

void check(const ClampOptions& options) {
  if (options.min > options.max) throw sluice::UsageError("min is above max");
}

// From this come the command `sluice clamp`, the pipeline node and Python's method.
const sluice::Registration node =
    sluice::Declare<ClampOptions>("clamp", "Limits a field's values to a range")
        .field(&ClampOptions::field)
        .parameter("min", &ClampOptions::min, "The lowest value")
        .parameter("max", &ClampOptions::max, "The highest value")
        .checked_by(check)
        .carries_all()
        .keeps_cells()
        .maps(clamp);

}  // namespace

sluice::Dataset clamp(const sluice::Dataset& input, const ClampOptions& options,
                      const sluice::Device& device) {
  check(options);
  const auto [field, association, component] = sluice::choose_field(input, options.field);
  sluice::Dataset output = input;
  set_field(association == sluice::Association::point ? output.point_fields : output.cell_fields,
            field.with_values(clamp_values_on(device, field, options.min, options.max)));
  return output;
}
