#pragma once

#include <sluice/data/field.hpp>
#include <sluice/io/common/cursor.hpp>

namespace sluice::io {

/// What a legacy file says of an array before its values.
struct LegacyArray {
  enum class Kind : std::uint8_t { numbers, bits, colours, strings, variants };

  /// For errors.
  std::string what;
  Kind kind = Kind::numbers;
  ValueType stored = ValueType::uint8;
  /// The type that the values are read as.
  ValueType type = ValueType::uint8;
  Id count = 0;
};

/// A place in a legacy file, and the reading of the array that comes next.
class LegacyInput : public Cursor {
 public:
  LegacyInput(const Cursor& cursor, bool is_binary) : Cursor(cursor), is_binary_(is_binary) {}

  bool is_binary() const { return is_binary_; }

  /// The next word in lower case, after any comments; empty at the end.
  std::string keyword();
  /// The same, but it stops before the ENDCHILD that ends one of several blocks.
  std::string section();
  /// The next word, with its %XX escapes decoded.
  std::string name();
  /// Reads the name of a type.
  LegacyArray declare(std::string what, Id count);

  /// Passes the end of a heading's line, where the values that follow need that.
  void end_heading(const LegacyArray& array);
  /// Puts the values that begin here in `field`.
  void read(const LegacyArray& array, Field& field);
  void skip(const LegacyArray& array);
  /// Passes a METADATA section, if one is here, and returns the components' names in it.
  std::vector<std::string> metadata(int components);

  /// Everything after the declaration of an array of numbers, such as points or ids.
  AnyArray numbers_of(const LegacyArray& array, int components = 1);

 private:
  AnyArray read_numbers(const LegacyArray& array);
  std::vector<std::string> read_strings(const LegacyArray& array);
  std::string_view binary_string(std::string_view what);

  bool is_binary_;
};

}  // namespace sluice::io
