#pragma once

#include <sluice/algorithms/function_ref.hpp>
#include <sluice/algorithms/types.hpp>

#include <deque>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::io {

/// A file being written, which nobody sees under its name yet. It holds a descriptor only from its
/// first bytes until it is closed. Every function throws Error.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path target);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  Id size() const { return written_ + std::ssize(pending_); }
  void write(std::string_view bytes);
  /// Replaces bytes that have been written.
  void write_at(Id offset, std::string_view bytes);

  /// Calls `encode(begin, end, bytes)` in parallel for `items` in runs of `run`, and writes what it
  /// appends to `bytes`, in order.
  void write_in_parallel(Id items, Id run, FunctionRef<void(Id, Id, std::string&)> encode);

  /// Ends the writing, and returns the hidden name under which the file waits.
  const std::filesystem::path& close();

 private:
  friend class OutputFiles;

  void open();
  void flush();
  void put(Id offset, std::string_view bytes);

  std::filesystem::path target_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  Id written_ = 0;
  std::string pending_;
};

/// The files of one output. Unless they are committed, they vanish with the folders made for them.
class OutputFiles {
 public:
  explicit OutputFiles(const std::vector<std::filesystem::path>& inputs);
  ~OutputFiles();
  OutputFiles(const OutputFiles&) = delete;
  OutputFiles& operator=(const OutputFiles&) = delete;

  /// Throws Error if the path cannot be written, or is one of the inputs.
  OutputFile& create(const std::filesystem::path& path);

  /// Publishes the files, the first last: it is the one that names the others.
  void commit();
  /// Publishes all but the first, which another process writes.
  void commit_all_but_first();

  /// For a file that is complete. The first hundred stay open, and so leave nothing behind even if
  /// the process is killed.
  void set_aside(OutputFile& file) const;

 private:
  void commit_from(std::size_t first);
  void make_folder(const std::filesystem::path& folder);

  /// The device and inode of each input.
  std::set<std::pair<std::uint64_t, std::uint64_t>> inputs_;
  std::vector<std::filesystem::path> new_folders_;
  std::deque<OutputFile> files_;
};

}  // namespace sluice::io
