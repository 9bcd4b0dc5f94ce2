#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/gradient.hpp>

namespace sluice {
namespace {

using Options = GradientOptions;

bool uses_field(const Options& options) {
  return !takes_default_vectors(options);
}

/// The active vectors have no name to ask for, so they take every field.
std::set<std::string> further_fields(const Options& options) {
  return takes_default_vectors(options) ? std::set<std::string>{"*"} : std::set<std::string>{};
}

const Registration node =
    Declare<Options>("gradient", "Adds a field's gradient, divergence, vorticity or Q criterion")
        .field(&Options::field)
        .uses_field_if(uses_field)
        .choice("quantities", &Options::quantities, quantity_names,
                "The fields to add, under these names; all but the gradient need vectors, and "
                "take the active ones by default")
        .carry(&Options::carry)
        .also_uses(further_fields)
        .checked_by(check)
        .needs_ghost_layers(1)
        .keeps_cells()
        .costs(10)
        .maps(gradient);

}  // namespace
}  // namespace sluice
