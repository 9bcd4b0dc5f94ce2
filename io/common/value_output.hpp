#pragma once

#include <sluice/algorithms/array.hpp>
#include <sluice/io/common/input_file.hpp>
#include <sluice/io/common/output_files.hpp>

namespace sluice::io {

/// The values of an array as bytes, on the host.
std::string_view bytes_of(const AnyArray& array);

/// Writes all values as text, `per_line` to a line.
void write_text(OutputFile& file, const AnyArray& values, Id per_line);

/// Writes all values in that form.
void write_binary(OutputFile& file, const AnyArray& values, BinaryForm form);

template <class T>
void append_bytes(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// An array's values as text, each with the fewest digits that read back as the same value.
class TextColumn {
 public:
  explicit TextColumn(AnyArray values) : values_(std::move(values)), bytes_(bytes_of(values_)) {}

  /// Appends `count` values from `first` on, with `separator` after each.
  void append(std::string& text, Id first, Id count, char separator = ' ') const;

 private:
  AnyArray values_;
  std::string_view bytes_;
};

}  // namespace sluice::io
