#include <sluice/algorithms/for_each.hpp>
#include <sluice/filters/common/real_values.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

template <class Real, class T>
AnyArray convert(const Array<T>& values) {
  Array<Real> result(values.size());
  const T* in = read(values);
  Real* out = write(result);
  for_each({"to floating point", 8 * Kernel::default_grain}, values.size(),
           [=] SLUICE_WORKLET(Id i) { out[i] = static_cast<Real>(in[i]); });
  return result;
}

template <class Real>
AnyArray with_third_component(const Array<Real>& pairs) {
  Array<Real> triples(pairs.size() / 2 * 3);
  const Real* in = read(pairs);
  Real* out = write(triples);
  for_each("pairs to triples", pairs.size() / 2, [=] SLUICE_WORKLET(Id i) {
    out[3 * i] = in[2 * i];
    out[3 * i + 1] = in[2 * i + 1];
    out[3 * i + 2] = 0;
  });
  return triples;
}

}  // namespace

AnyArray as_reals(const AnyArray& values, ValueType type) {
  if (values.type() == type) return values;
  return with_value_type(values.type(), [&]<class T>() {
    return type == ValueType::float32 ? convert<float>(values.as<T>())
                                      : convert<double>(values.as<T>());
  });
}

AnyArray as_triples(const Field& field) {
  AnyArray values = as_reals(field.values);
  if (field.components == 3) return values;
  return with_real_type(values.type(),
                        [&]<class Real>() { return with_third_component(values.as<Real>()); });
}

}  // namespace sluice::SLUICE_DEVICE
