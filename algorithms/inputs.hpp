#pragma once

// What primitives read: an Array, or values that are worked out when asked for and never stored.
// A primitive may ask for a value more than once, and on any thread.

#include <sluice/algorithms/array.hpp>
#include <sluice/algorithms/error.hpp>

#include <concepts>
#include <string>
#include <type_traits>
#include <utility>

namespace sluice {

/// Has a size, and gives a worklet a view to index.
template <class T>
concept Input = requires(const T& input, const Device& device) {
  { input.size() } -> std::convertible_to<Id>;
  input.read(device)[Id{}];
};

template <class In>
using ViewOf = decltype(std::declval<const In&>().read(cpu()));

template <class View>
using ValueOfView = std::remove_cvref_t<decltype(std::declval<const View&>()[Id{}])>;

template <class In>
using ValueOf = ValueOfView<ViewOf<In>>;

/// Unlike std::pair, this can be copied as bytes.
template <class First, class Second>
struct Pair {
  First first;
  Second second;

  constexpr bool operator==(const Pair&) const = default;
};

/// Throws Error unless the arrays that `primitive` takes side by side are equally long.
inline void require_same_size(const char* primitive, Id size, Id other_size) {
  if (size == other_size) return;
  throw Error(std::string(primitive) + " needs arrays of one size, not " + std::to_string(size) +
              " and " + std::to_string(other_size));
}

/// Throws Error unless `count` values from `first` on lie within `size`.
inline void require_within(Id first, Id count, Id size) {
  if (first >= 0 && count >= 0 && first <= size - count) return;
  throw Error(std::to_string(count) + " values from position " + std::to_string(first) +
              " do not fit in an array of " + std::to_string(size));
}

template <class Worklet>
struct Generated {
  struct View {
    Worklet worklet;

    SLUICE_FUNCTION auto operator[](Id i) const { return worklet(i); }
  };

  Id count;
  Worklet worklet;

  Id size() const { return count; }
  View read(const Device&) const { return {worklet}; }
};

template <class In, class Function>
struct Transformed {
  struct View {
    ViewOf<In> values;
    Function function;

    SLUICE_FUNCTION auto operator[](Id i) const { return function(values[i]); }
  };

  In input;
  Function function;

  Id size() const { return input.size(); }
  View read(const Device& device) const { return {input.read(device), function}; }
};

template <class In, class Indices>
struct Permuted {
  struct View {
    ViewOf<In> values;
    ViewOf<Indices> indices;

    SLUICE_FUNCTION ValueOf<In> operator[](Id i) const { return values[indices[i]]; }
  };

  In input;
  Indices indices;

  Id size() const { return indices.size(); }
  View read(const Device& device) const { return {input.read(device), indices.read(device)}; }
};

template <class First, class Second>
struct Zipped {
  struct View {
    ViewOf<First> first;
    ViewOf<Second> second;

    SLUICE_FUNCTION Pair<ValueOf<First>, ValueOf<Second>> operator[](Id i) const {
      return {first[i], second[i]};
    }
  };

  First first;
  Second second;

  Id size() const { return first.size(); }
  View read(const Device& device) const { return {first.read(device), second.read(device)}; }
};

template <class T>
struct Progression {
  T first;
  T step;

  SLUICE_FUNCTION T operator()(Id i) const { return static_cast<T>(first + i * step); }
};

template <class T>
struct Always {
  T value;

  SLUICE_FUNCTION T operator()(Id) const { return value; }
};

template <class T>
struct ConvertTo {
  template <class From>
  SLUICE_FUNCTION T operator()(const From& value) const {
    return static_cast<T>(value);
  }
};

/// `worklet(i)` for i in [0, size).
template <class Worklet>
Generated<Worklet> generated(Id size, const Worklet& worklet) {
  return {size, worklet};
}

/// first, first + step, and so on.
template <class T = Id>
Generated<Progression<T>> counting(Id size, T first = 0, std::type_identity_t<T> step = 1) {
  return {size, {first, step}};
}

template <class T>
Generated<Always<T>> constant(Id size, T value) {
  return {size, {value}};
}

/// `function(input[i])`.
template <Input In, class Function>
Transformed<In, Function> transformed(const In& input, const Function& function) {
  return {input, function};
}

/// The values cast to T: the input itself, if that is their type.
template <class T, Input In>
auto converted(const In& input) {
  if constexpr (std::is_same_v<T, ValueOf<In>>) {
    return input;
  } else {
    return transformed(input, ConvertTo<T>{});
  }
}

/// `input[indices[i]]`. The indices are trusted.
template <Input In, Input Indices>
Permuted<In, Indices> permuted(const In& input, const Indices& indices) {
  return {input, indices};
}

/// `count` values from `first` on. Throws Error if there are not so many.
template <Input In>
auto sub_range(const In& input, Id first, Id count) {
  require_within(first, count, input.size());
  return permuted(input, counting(count, first));
}

/// `Pair{first[i], second[i]}`. Throws Error if the sizes differ.
template <Input First, Input Second>
Zipped<First, Second> zipped(const First& first, const Second& second) {
  require_same_size("zipped", first.size(), second.size());
  return {first, second};
}

}  // namespace sluice
