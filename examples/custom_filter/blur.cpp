#include "blur.hpp"

#include <sluice/algorithms/error.hpp>
#include <sluice/data/field_choice.hpp>

sluice::Dataset blur(const sluice::Dataset& input, const std::string& field,
                     const sluice::Device& device) {
  const sluice::ChosenField chosen = sluice::choose_field(input, field);
  if (chosen.association != sluice::Association::point || chosen.field.components != 1) {
    throw sluice::Error("'" + chosen.field.name + "' is not a scalar point field");
  }
  return add_means_on(device, input, chosen.field);
}
