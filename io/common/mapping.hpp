#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace sluice::io {

/// A file mapped into memory. If another program shortens it, what is gone reads as zeros, where a
/// plain mapping would end the process.
class Mapping {
 public:
  /// Throws Error with the cause.
  explicit Mapping(const std::filesystem::path& path);
  ~Mapping();
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  std::string_view bytes() const { return bytes_; }

  /// Throws Error if the file has been written to since it was mapped, or a page could not be read.
  void check_unchanged() const;

  /// What the signal handler knows of a mapping.
  struct Guard;

 private:
  int descriptor_;
  std::int64_t modified_ = 0;
  std::string_view bytes_;
  Guard* guard_ = nullptr;
};

}  // namespace sluice::io
