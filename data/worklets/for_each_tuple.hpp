#pragma once

#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/for_each.hpp>
#include <sluice/data/field.hpp>

namespace sluice {

/// One tuple of a field.
class Tuple {
 public:
  SLUICE_FUNCTION Tuple(const void* values, ValueType type, Id first, int size)
      : values_(values), first_(first), size_(size), type_(type) {}

  SLUICE_FUNCTION int size() const { return size_; }

  SLUICE_FUNCTION double operator[](int component) const {
    return with_value_type(type_, [&]<class T>() {
      return static_cast<double>(static_cast<const T*>(values_)[first_ + component]);
    });
  }

 private:
  const void* values_;
  Id first_;
  int size_;
  ValueType type_;
};

/// A field of any numeric type as a worklet reads it, in doubles, so that the worklet is compiled
/// once and nothing is copied. For 64-bit integers past 2^53, use with_value_type instead.
class FieldView {
 public:
  /// Throws Error for a field of strings.
  FieldView(const Field& field, const Device& device)
      : values_(field.values.bytes().read(device)),
        components_(field.components),
        type_(field.values.type()) {
    if (field.holds_strings())
      throw Error("the field '" + field.name + "' holds text, not numbers");
  }

  SLUICE_FUNCTION Tuple operator[](Id tuple) const {
    return {values_, type_, tuple * components_, components_};
  }

 private:
  const void* values_;
  int components_;
  ValueType type_;
};

}  // namespace sluice

namespace sluice::SLUICE_DEVICE {

/// What a worklet captures in order to read a field. It is valid while the field's array lives.
inline FieldView read_tuples(const Field& field) {
  return {field, this_device()};
}

/// Calls `worklet(Id index, Tuple tuple)` for each tuple of the field.
template <class Worklet>
void for_each_tuple(const Kernel& kernel, const Field& field, const Worklet& worklet) {
  const FieldView tuples = read_tuples(field);
  for_each(kernel, field.tuple_count(), [=] SLUICE_WORKLET(Id i) { worklet(i, tuples[i]); });
}

}  // namespace sluice::SLUICE_DEVICE
