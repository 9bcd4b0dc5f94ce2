#pragma once

#include <sluice/algorithms/types.hpp>

#include <string>
#include <string_view>

namespace sluice::io {

/// Bytes that a file holds as they are or in base64, any range of which can be read by itself.
class StoredBytes {
 public:
  StoredBytes() = default;
  StoredBytes(std::string_view text, bool is_base64) : text_(text), is_base64_(is_base64) {}

  /// In base64 this counts the padding too.
  Id size() const;

  /// A range, which must lie within size(): in the file itself if it can be, and else in `scratch`.
  /// Throws Error for text that is not base64.
  std::string_view view(Id first, Id count, std::string& scratch) const;
  /// The part of the file that holds a range.
  std::string_view text_of(Id first, Id count) const;

  /// What follows a header of `count` bytes, which in base64 may have padding of its own.
  StoredBytes after(Id count) const;

 private:
  std::string_view text_;
  bool is_base64_ = false;
  /// Bytes of the first group of base64 that belong to what came before.
  Id skipped_ = 0;
};

}  // namespace sluice::io
