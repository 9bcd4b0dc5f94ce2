#pragma once

#include <sluice/algorithms/array.hpp>
#include <sluice/algorithms/error.hpp>
#include <sluice/io/common/mapping.hpp>

#include <atomic>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace sluice::io {

enum class ByteOrder : std::uint8_t { little, big };

/// How the numbers of an array lie in a file.
struct BinaryForm {
  ValueType type;
  ByteOrder order;
};

/// Copies `count` numbers out of a file's bytes, which need not be aligned, as values of `type`.
void decode_numbers(const char* source, BinaryForm form, void* target, ValueType type, Id count);

/// Turns values of `width` bytes to the other byte order. They may stay in their place.
void swap_bytes(const void* source, void* target, std::size_t width, Id count);

/// a * b of two counts from a file. Throws Error if that is beyond any real count.
Id checked_product(Id a, Id b);

/// Throws Error if that many bytes of data exceed the machine's memory.
void check_fits_memory(Id bytes);

/// A file's bytes, mapped into memory.
class InputFile {
 public:
  /// Throws Error with the cause.
  explicit InputFile(std::filesystem::path path);
  /// Bytes that the caller holds, as though they were the file.
  InputFile(std::filesystem::path path, std::string_view bytes);

  /// Returns `work(*this)`. If another program has changed the file by then, throws Error with that
  /// cause instead, whatever `work` made of the bytes. All reading goes through this.
  template <class Work>
  auto read(const Work& work) const {
    try {
      auto result = work(*this);
      check_unchanged();
      return result;
    } catch (const Error&) {
      check_unchanged();
      throw;
    }
  }

  const std::filesystem::path& path() const { return path_; }
  std::string_view bytes() const { return bytes_; }
  /// The same without a byte-order mark.
  std::string_view text() const;

  /// The path of a file that this one names, with slashes of either kind.
  std::filesystem::path neighbour(std::string name) const;

  /// "line 14", or "byte 5120" once there has been binary data.
  std::string place(const char* at) const;

  /// Hands the pages of a part that has been read back to the system, so that the file does not
  /// add to the process's peak. They can still be read again.
  void release(std::string_view part) const;

  /// The same for the whole file, once what has been claimed of it is no longer held either.
  void release_all() const {
    release(bytes_);
    claimed_ = 0;
  }

  /// Counts bytes that are about to be decoded from this file. Throws Error once they exceed the
  /// machine's memory, or what any compression could have packed into the file.
  void claim(Id bytes) const;

  /// Decodes part of this file, in parallel.
  void decode(std::string_view part, BinaryForm form, void* target, ValueType type) const;
  AnyArray decode(std::string_view part, BinaryForm form, ValueType type) const;

 private:
  void check_unchanged() const;

  std::filesystem::path path_;
  std::optional<Mapping> mapping_;
  std::string_view bytes_;
  mutable std::atomic<Id> claimed_ = 0;
};

/// One uint8 for each of `count` bits, which are packed from the highest of each byte.
Array<std::uint8_t> unpack_bits(std::string_view packed, Id count);

}  // namespace sluice::io
