#include "clamp.hpp"

#include <sluice/data/worklets/for_each_tuple.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

AnyArray clamp_values(const Field& field, double min, double max) {
  const FieldView tuples = read_tuples(field);
  const int components = field.components;
  Array<double> clamped(field.values.size());
  double* target = write(clamped);
  for_each("clamp", clamped.size(), [=] SLUICE_WORKLET(Id index) {
    const double value = tuples[index / components][index % components];
    target[index] = value < min ? min : value > max ? max : value;
  });
  return clamped;
}

SLUICE_IMPLEMENT(clamp_values_on, clamp_values);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
