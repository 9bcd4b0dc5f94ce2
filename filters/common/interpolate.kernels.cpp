#include <sluice/algorithms/for_each.hpp>
#include <sluice/algorithms/hints.hpp>
#include <sluice/filters/common/interpolate.hpp>
#include <sluice/filters/common/selection.hpp>

#include <cmath>
#include <limits>

namespace sluice::SLUICE_DEVICE {
namespace {

using Term = Stencils::Term;

template <class T>
SLUICE_FUNCTION T nearest_value(double value) {
  if constexpr (std::is_integral_v<T>) {
    constexpr T lowest = std::numeric_limits<T>::lowest();
    constexpr T highest = std::numeric_limits<T>::max();
    if (value <= static_cast<double>(lowest)) return lowest;
    return value >= static_cast<double>(highest) ? highest : static_cast<T>(std::round(value));
  } else {
    // Processors differ in which NaN their arithmetic gives.
    return std::isnan(value) ? std::numeric_limits<T>::quiet_NaN() : static_cast<T>(value);
  }
}

template <class T>
SLUICE_FUNCTION T weighted_sum(const T* values, int stride, const Term* terms, int width) {
  const T first = values[terms[0].point * stride];
  double sum = terms[0].weight == 0 ? 0 : terms[0].weight * static_cast<double>(first);
  bool is_constant = true;
  for (int term = 1; term < width; ++term) {
    if (terms[term].weight == 0) continue;
    const T value = values[terms[term].point * stride];
    sum += terms[term].weight * static_cast<double>(value);
    is_constant &= value == first;
  }
  // Rounding must not disturb a field that does not vary.
  return is_constant ? first : nearest_value<T>(sum);
}

template <class T>
AnyArray interpolate_as(const Array<T>& values, int components, const Stencils& stencils) {
  Array<T> result(stencils.count() * components);
  const T* in = read(values);
  const Term* terms = read(stencils.terms);
  const int width = stencils.width;
  T* out = write(result);
  const Id last = stencils.count() - 1;
  for_each("interpolate", stencils.count(), [=] SLUICE_WORKLET(Id point) {
    T* tuple = out + point * components;
    if (width != 2) {
      for (int i = 0; i < components; ++i)
        tuple[i] = weighted_sum(in + i, components, terms + width * point, width);
      return;
    }
    constexpr Id points_ahead = 24;
    prefetch(in + terms[2 * std::min(point + points_ahead, last) + 1].point * components);
    const std::array<Term, 2> pair{terms[2 * point], terms[2 * point + 1]};
    for (int i = 0; i < components; ++i) {
      keep_loop_scalar();
      tuple[i] = weighted_sum(in + i, components, pair.data(), 2);
    }
  });
  return result;
}

Array<Id> nearest_points(const Stencils& stencils) {
  Array<Id> result(stencils.count());
  const Term* terms = read(stencils.terms);
  const int width = stencils.width;
  Id* out = write(result);
  for_each("nearest points", result.size(), [=] SLUICE_WORKLET(Id point) {
    Term best = terms[width * point];
    for (int index = 1; index < width; ++index) {
      const Term term = terms[width * point + index];
      if (term.weight > best.weight || (term.weight == best.weight && term.point < best.point))
        best = term;
    }
    out[point] = best.point;
  });
  return result;
}

}  // namespace

AnyArray interpolate(const AnyArray& values, int components, const Stencils& stencils) {
  return with_value_type(values.type(), [&]<class T>() {
    return interpolate_as(values.as<T>(), components, stencils);
  });
}

Fields interpolate(const Fields& fields, const Stencils& stencils, const std::string& chosen) {
  Array<Id> nearest;
  Fields result = fields;
  for (Field& field : result) {
    const bool is_quantity =
        is_floating(field.values.type()) || field.role == Role::scalars || field.name == chosen;
    if (is_quantity && !field.holds_strings() && field.name != ghost::field_name) {
      field.values = interpolate(field.values, field.components, stencils);
    } else {
      if (nearest.empty()) nearest = nearest_points(stencils);
      field.values = gather_tuples(field.values, field.components, nearest);
    }
  }
  return result;
}

}  // namespace sluice::SLUICE_DEVICE
