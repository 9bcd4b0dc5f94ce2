#pragma once

// Primitives that move values. A target may be the input itself where value i only goes to place i;
// otherwise the two must not overlap.

#include <sluice/algorithms/for_each.hpp>
#include <sluice/algorithms/inputs.hpp>

namespace sluice::SLUICE_DEVICE {
namespace detail {

/// `out[i] = values[i]` for i in [0, size), with a cast.
template <class View, class T>
void store(const Kernel& kernel, Id size, const View& values, T* out);

inline constexpr Id copy_grain = 8 * Kernel::default_grain;

template <class Function>
struct Unzip {
  Function function;

  template <class Both>
  SLUICE_FUNCTION auto operator()(const Both& both) const {
    return function(both.first, both.second);
  }
};

}  // namespace detail

/// Writes the values, cast to T, over those of `target` from position `at` on. Throws Error if they
/// do not fit. For a part of the input, pass `sub_range(input, first, count)`.
template <Input In, class T>
void copy_into(const In& input, Array<T>& target, Id at = 0) {
  require_within(at, input.size(), target.size());
  const auto values = read(input);
  detail::store({"copy", detail::copy_grain}, input.size(), values, write(target) + at);
}

/// The values in a new array. For another type, pass `converted<T>(input)`.
template <Input In>
Array<ValueOf<In>> copy(const In& input, const Kernel& kernel = {"copy", detail::copy_grain}) {
  Array<ValueOf<In>> result(input.size());
  detail::store(kernel, input.size(), read(input), write(result));
  return result;
}

/// A new array of `function(input[i])`.
template <Input In, class Function>
auto transform(const In& input, const Function& function) {
  return copy(transformed(input, function), "transform");
}

/// A new array of `function(first[i], second[i])`. Throws Error if the sizes differ.
template <Input First, Input Second, class Function>
auto transform(const First& first, const Second& second, const Function& function) {
  return copy(transformed(zipped(first, second), detail::Unzip<Function>{function}), "transform");
}

/// A new array of `input[indices[i]]`. The indices are trusted.
template <Input In, Input Indices>
Array<ValueOf<In>> gather(const In& input, const Indices& indices) {
  return copy(permuted(input, indices), "gather");
}

/// `target[indices[i]] = input[i]`. The indices are trusted, and must differ from one another.
template <Input In, Input Indices, class T>
void scatter(const In& input, const Indices& indices, Array<T>& target) {
  require_same_size("scatter", input.size(), indices.size());
  const auto values = read(input);
  const auto places = read(indices);
  T* out = write(target);
  for_each("scatter", input.size(),
           [=] SLUICE_WORKLET(Id i) { out[places[i]] = static_cast<T>(values[i]); });
}

/// The first `count` values of an array that was made for the worst case, and is no longer used.
/// They stay where they are, unless they are so few that copying them costs next to nothing.
template <class T>
Array<T> shrunk(Array<T> array, Id count) {
  if (count == array.size()) return array;
  if (count < array.size() / 32 || count == 0) return copy(sub_range(array, 0, count));
  require_within(0, count, array.size());
  return Array<T>(std::make_shared<Buffer>(write(array), count * sizeof(T), this_device().memory(),
                                           array.buffer(), Lending::frozen));
}

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(copy.hpp))
#include SLUICE_BACK_END(copy.hpp)
#else
#include <sluice/algorithms/generic/copy.hpp>
#endif
