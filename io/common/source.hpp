#pragma once

#include <sluice/io/files.hpp>

#include <map>
#include <mutex>

namespace sluice::io {

/// The files through which a file was reached, so that those that name each other come to an end.
class Nesting {
 public:
  Nesting() = default;
  /// Throws Error if the file is among those that led to it, or is past a limit.
  Nesting(const Nesting& outer, const std::filesystem::path& file);

 private:
  struct Tally {
    std::mutex mutex;
    std::map<std::filesystem::path, int> uses;
  };

  std::vector<std::filesystem::path> chain_;
  std::shared_ptr<Tally> tally_ = std::make_shared<Tally>();
};

struct GridFile;

/// A file of any format. Its errors do not name it: whoever opened it does.
class Source {
 public:
  virtual ~Source() = default;

  virtual std::vector<double> times() const { return {}; }
  /// The other files that a step is read from.
  virtual std::vector<std::filesystem::path> parts(std::size_t /*step*/,
                                                   const Nesting& /*nesting*/) const {
    return {};
  }
  /// One step, validated.
  virtual Block read(const ReadOptions& options, const Nesting& nesting) const = 0;

  /// About what a step takes in memory, if the file's head tells.
  virtual std::optional<std::size_t> bytes(const ReadOptions& /*options*/) const { return {}; }
  /// No value unless the step is one grid, of which parts can be read.
  virtual std::optional<GridFile> open_grid(const ReadOptions& options) const;
  /// Null if the step can only be read whole. Unless overridden, it is slabs of that grid. What is
  /// read through it names its file in errors, and needs this source no longer.
  virtual std::shared_ptr<Division> divide(const ReadOptions& options,
                                           const Nesting& nesting) const;
};

/// Tells the format by the content, and by the name where the content does not say.
std::unique_ptr<Source> open_source(const std::filesystem::path& path);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

}  // namespace sluice::io
