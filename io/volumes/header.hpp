#pragma once

#include <sluice/io/common/cursor.hpp>

#include <map>
#include <optional>

namespace sluice::io {

/// The lines of a volume's header, by their keys in lower case and without spaces.
class VolumeHeader {
 public:
  using Keys = std::initializer_list<std::string_view>;

  /// Reads lines of a key, the separator and a value, up to the key that ends the header, or else
  /// up to a blank line.
  VolumeHeader(const InputFile& file, char separator, std::optional<std::string_view> last_key);

  /// What follows the header.
  std::string_view rest() const { return cursor_.rest(); }

  /// The value of the first of the keys that the header has; empty if it has none.
  std::string_view text(Keys keys) const;
  std::string_view required(std::string_view key) const;
  Id integer(Keys keys, Id otherwise) const;
  /// Empty if the header has none of the keys, and else at least `least` numbers.
  std::vector<double> reals(Keys keys, std::size_t least) const;
  /// The size along each axis; there are as many as the value of `count_key`.
  std::vector<Id> sizes(std::string_view key, std::string_view count_key) const;

  /// The files of a value that is a name, a pattern with its range, or LIST.
  std::vector<std::filesystem::path> data_files(std::string_view value) const;

  /// Throws Error: the value, which lies in the header, is not what was `expected`.
  [[noreturn]] void refuse(std::string_view value, std::string_view expected) const;

 private:
  Cursor cursor_;
  std::map<std::string, std::string_view, std::less<>> values_;
};

}  // namespace sluice::io
