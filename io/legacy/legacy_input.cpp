#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/percent_escapes.hpp>
#include <sluice/io/legacy/legacy_input.hpp>

#include <map>

namespace sluice::io {
namespace {

using Kind = LegacyArray::Kind;

std::optional<ValueType> type_named(std::string_view name) {
  using enum ValueType;
  static const std::map<std::string_view, ValueType> types{{"char", int8},
                                                           {"signed_char", int8},
                                                           {"unsigned_char", uint8},
                                                           {"short", int16},
                                                           {"unsigned_short", uint16},
                                                           {"int", int32},
                                                           {"unsigned_int", uint32},
                                                           {"long", int64},
                                                           {"unsigned_long", uint64},
                                                           {"long_long", int64},
                                                           {"unsigned_long_long", uint64},
                                                           {"float", float32},
                                                           {"double", float64}};
  if (const auto found = types.find(name); found != types.end()) return found->second;
  for (int number = 0; number <= static_cast<int>(float64); ++number) {
    const auto type = static_cast<ValueType>(number);
    if (name == fmt::format("vtktype{}", name_of(type))) return type;
  }
  return std::nullopt;
}

AnyArray colours_from_fractions(const AnyArray& values) {
  const auto fractions = values.as<float>();
  Array<std::uint8_t> colours(fractions.size());
  std::ranges::transform(fractions.host(), colours.write(cpu()), [](double fraction) {
    return static_cast<std::uint8_t>(fraction > 0 ? std::min(fraction, 1.0) * 255 + 0.5 : 0);
  });
  return colours;
}

}  // namespace

std::string LegacyInput::keyword() {
  std::string_view found = word();
  for (; found.starts_with('#'); found = word()) line();
  constexpr std::size_t longest = 64;
  return lower_case(found.substr(0, longest));
}

std::string LegacyInput::section() {
  return LegacyInput(*this).keyword() == "endchild" ? "" : keyword();
}

std::string LegacyInput::name() {
  return percent_unescaped(word());
}

LegacyArray LegacyInput::declare(std::string what, Id count) {
  const std::string_view spelling = word();
  if (spelling.empty()) fail("the file ends early, before the type of {}", what);
  const std::string type_name = lower_case(spelling);
  LegacyArray array{.what = std::move(what), .count = count};
  if (const auto type = type_named(type_name)) {
    array.stored = array.type = *type;
  } else if (type_name == "vtkidtype") {
    array.stored = ValueType::int32;
    array.type = ValueType::int64;
  } else if (type_name == "bit") {
    array.kind = Kind::bits;
  } else if (type_name == "string" || type_name == "utf8_string") {
    array.kind = Kind::strings;
  } else if (type_name == "variant") {
    array.kind = Kind::variants;
  } else {
    fail("{} has the unknown type {} (a space in a name is written %20)", array.what,
         excerpt(spelling));
  }
  return array;
}

void LegacyInput::end_heading(const LegacyArray& array) {
  if (!is_binary_ && array.kind != Kind::strings) return;
  const std::string_view extra = trimmed(line());
  if (!extra.empty()) fail("{} follows the heading of {}", excerpt(extra), array.what);
}

AnyArray LegacyInput::read_numbers(const LegacyArray& array) {
  if (!is_binary_) {
    if (array.kind != Kind::colours) return numbers(array.type, array.count, array.what);
    return colours_from_fractions(numbers(ValueType::float32, array.count, array.what));
  }
  if (array.kind == Kind::bits) {
    return unpack_bits(bytes(divide_rounding_up(array.count, 8), 1, array.what), array.count);
  }
  const std::string_view stored = bytes(array.count, size_of(array.stored), array.what);
  try {
    return file().decode(stored, {array.stored, ByteOrder::big}, array.type);
  } catch (...) {
    rethrow_at(fmt::format("{}: {}", file().place(stored.begin()), array.what));
  }
}

/// The two highest bits of a string's length say whether that takes 1, 2, 4 or 8 bytes.
std::string_view LegacyInput::binary_string(std::string_view what) {
  const auto lead = static_cast<std::uint8_t>(bytes(1, 1, what)[0]);
  Id length = lead & 0x3f;
  for (const char next : bytes((8 >> (lead >> 6)) - 1, 1, what)) {
    length = length << 8 | static_cast<std::uint8_t>(next);
  }
  return bytes(length, 1, what);
}

std::vector<std::string> LegacyInput::read_strings(const LegacyArray& array) {
  std::vector<std::string> strings;
  while (std::ssize(strings) < array.count) {
    if (rest().empty()) {
      fail("the file ends early: {} has {} of {} values", array.what, strings.size(), array.count);
    }
    if (array.kind == Kind::variants) {
      count("the type of a variant");
      strings.push_back(percent_unescaped(word_on_line()));
    } else {
      strings.emplace_back(is_binary_ ? std::string(binary_string(array.what))
                                      : percent_unescaped(trimmed(line())));
    }
  }
  return strings;
}

void LegacyInput::read(const LegacyArray& array, Field& field) {
  if (array.kind < Kind::strings) {
    field.values = read_numbers(array);
    return;
  }
  const Field text = string_field({}, read_strings(array));
  field.values = text.values;
  field.strings = text.strings;
}

void LegacyInput::skip(const LegacyArray& array) {
  if (array.kind >= Kind::strings) {
    read_strings(array);
  } else if (!is_binary_) {
    skip_numbers(array.count, array.what);
  } else {
    bytes(array.kind == Kind::bits ? divide_rounding_up(array.count, 8) : array.count,
          size_of(array.stored), array.what);
  }
}

std::vector<std::string> LegacyInput::metadata(int components) {
  std::vector<std::string> names;
  if (!take("METADATA")) return names;
  line();
  while (true) {
    if (rest().empty()) fail("the file ends early, within METADATA");
    const std::string_view entry = trimmed(line());
    if (entry.empty()) return names;
    if (!equal_ignoring_case(entry, "COMPONENT_NAMES")) continue;
    while (std::ssize(names) < components && !rest().empty()) {
      names.push_back(percent_unescaped(trimmed(line())));
    }
  }
}

AnyArray LegacyInput::numbers_of(const LegacyArray& array, int components) {
  if (array.kind != Kind::numbers) fail("{} must be numbers", array.what);
  end_heading(array);
  AnyArray values = read_numbers(array);
  metadata(components);
  return values;
}

}  // namespace sluice::io
