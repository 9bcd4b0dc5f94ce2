#include <sluice/algorithms/for_each.hpp>
#include <sluice/filters/common/scalars.hpp>

#include <cmath>

namespace sluice::SLUICE_DEVICE {
namespace {

template <class T>
AnyArray component_of(const Field& field, int index) {
  const int components = field.components;
  Array<T> result(field.tuple_count());
  const T* in = read(field.values.as<T>());
  T* out = write(result);
  for_each("component", result.size(),
           [=] SLUICE_WORKLET(Id tuple) { out[tuple] = in[tuple * components + index]; });
  return result;
}

template <class T>
SLUICE_FUNCTION double scaled_length(const T* tuple, int components, double scale) {
  double sum = 0;
  for (int component = 0; component < components; ++component) {
    const double value = static_cast<double>(tuple[component]) * scale;
    sum += value * value;
  }
  return std::sqrt(sum);
}

template <class T>
AnyArray magnitude_of(const Field& field) {
  const int components = field.components;
  Array<double> result(field.tuple_count());
  const T* in = read(field.values.as<T>());
  double* out = write(result);
  for_each("magnitude", result.size(), [=] SLUICE_WORKLET(Id index) {
    const T* tuple = in + index * components;
    double length = scaled_length(tuple, components, 1);
    // Only the squares of doubles can overflow or vanish. Powers of two scale them exactly.
    if (std::is_same_v<T, double> && length > 0x1p500) {
      length = scaled_length(tuple, components, 0x1p-600) * 0x1p600;
    } else if (std::is_same_v<T, double> && length < 0x1p-500) {
      length = scaled_length(tuple, components, 0x1p600) * 0x1p-600;
    }
    out[index] = length;
  });
  return result;
}

}  // namespace

AnyArray scalars_of(const Field& field, Component component) {
  const bool is_magnitude = component.kind == Component::Kind::magnitude;
  if (field.components == 1 && !is_magnitude) return field.values;
  return with_value_type(field.values.type(), [&]<class T>() {
    return is_magnitude ? magnitude_of<T>(field) : component_of<T>(field, component.index);
  });
}

}  // namespace sluice::SLUICE_DEVICE
