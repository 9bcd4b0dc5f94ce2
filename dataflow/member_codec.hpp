#pragma once

#include <sluice/dataflow/parameter.hpp>

#include <array>
#include <concepts>
#include <limits>

namespace sluice::detail {

/// How a member of an options struct, of type T, shows as a parameter: `describe` fills in what
/// follows from the type, `read` takes a converted value, and `show` gives one.
template <class T>
struct MemberCodec;

template <>
struct MemberCodec<bool> {
  static void describe(Parameter& parameter) { parameter.kind = ParameterKind::flag; }
  static bool read(const Parameter&, const Value& value) { return value.as<bool>(); }
  static std::optional<Value> show(const Parameter&, bool flag) { return flag; }
};

template <class T>
  requires std::integral<T> || std::floating_point<T>
struct MemberCodec<T> {
  static void describe(Parameter& parameter) {
    parameter.kind = std::same_as<T, Number> ? ParameterKind::field_value : ParameterKind::real;
    if constexpr (std::integral<T>) {
      parameter.kind = ParameterKind::integer;
      parameter.least = std::numeric_limits<T>::min();
      parameter.most = std::numeric_limits<T>::max();
    }
  }
  static T read(const Parameter&, const Value& value) { return static_cast<T>(value.as<Number>()); }
  static std::optional<Value> show(const Parameter&, T number) { return number; }
};

template <>
struct MemberCodec<std::string> {
  static void describe(Parameter&) {}
  static std::string read(const Parameter&, const Value& value) { return value.as<std::string>(); }
  static std::optional<Value> show(const Parameter&, const std::string& text) {
    return text.empty() ? std::nullopt : std::optional<Value>(text);
  }
};

template <class T>
  requires std::is_enum_v<T>
struct MemberCodec<T> {
  static void describe(Parameter& parameter) { parameter.kind = ParameterKind::choice; }
  static T read(const Parameter& parameter, const Value& value) {
    const auto& names = parameter.choices;
    return static_cast<T>(std::ranges::find(names, value.as<std::string>()) - names.begin());
  }
  static std::optional<Value> show(const Parameter& parameter, T choice) {
    return parameter.choices.at(static_cast<std::size_t>(choice));
  }
};

template <>
struct MemberCodec<Component> {
  static void describe(Parameter& parameter) { parameter.kind = ParameterKind::component; }
  static Component read(const Parameter&, const Value& value) { return to_component(value); }
  static std::optional<Value> show(const Parameter&, Component part) { return to_value(part); }
};

template <>
struct MemberCodec<FieldNames> {
  static void describe(Parameter& parameter) {
    parameter.kind = ParameterKind::field_names;
    parameter.is_list = true;
  }
  static FieldNames read(const Parameter&, const Value& value) { return to_field_names(value); }
  static std::optional<Value> show(const Parameter&, const FieldNames& fields) {
    return to_value(fields);
  }
};

template <class T>
struct MemberCodec<std::optional<T>> : MemberCodec<T> {
  static std::optional<Value> show(const Parameter& parameter, const std::optional<T>& member) {
    return member ? MemberCodec<T>::show(parameter, *member) : std::nullopt;
  }
};

template <class T>
struct MemberCodec<std::vector<T>> {
  static void describe(Parameter& parameter) {
    MemberCodec<T>::describe(parameter);
    parameter.is_list = true;
  }
  static std::vector<T> read(const Parameter& parameter, const Value& value) {
    std::vector<T> items;
    for (const Value& item : value.as<Value::List>()) {
      items.push_back(MemberCodec<T>::read(parameter, item));
    }
    return items;
  }
  static std::optional<Value> show(const Parameter& parameter, std::span<const T> items) {
    Value::List list;
    for (const T& item : items) list.push_back(MemberCodec<T>::show(parameter, item).value_or(""));
    return list.empty() ? std::nullopt : std::optional<Value>(list);
  }
};

template <class T, std::size_t length>
struct MemberCodec<std::array<T, length>> : MemberCodec<std::vector<T>> {
  static void describe(Parameter& parameter) {
    MemberCodec<std::vector<T>>::describe(parameter);
    parameter.length = length;
  }
  static std::array<T, length> read(const Parameter& parameter, const Value& value) {
    std::array<T, length> items{};
    std::ranges::copy(MemberCodec<std::vector<T>>::read(parameter, value), items.begin());
    return items;
  }
};

}  // namespace sluice::detail
