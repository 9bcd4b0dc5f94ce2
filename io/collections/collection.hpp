#pragma once

#include <sluice/io/common/source.hpp>

namespace sluice::io {

/// A place in a tree of blocks, and the file that fills it, if any.
struct Entry {
  std::string name;
  std::filesystem::path file;
  std::vector<Entry> children;
};

/// A file that names other files: a tree of them for each step.
class Collection final : public Source {
 public:
  /// Makes the result from the blocks as they were read.
  using Finish = std::function<void(Block&, const ReadOptions&)>;

  Collection(std::filesystem::path path, Entry tree, Finish finish = {});
  /// Files of the same time become the blocks of one step.
  Collection(std::filesystem::path path, std::vector<std::pair<double, Entry>> timed_files);

  std::vector<double> times() const override { return times_; }
  std::vector<std::filesystem::path> parts(std::size_t step, const Nesting& nesting) const override;
  Block read(const ReadOptions& options, const Nesting& nesting) const override;
  std::shared_ptr<Division> divide(const ReadOptions& options,
                                   const Nesting& nesting) const override;

 private:
  std::filesystem::path path_;
  std::vector<double> times_;
  std::vector<Entry> steps_;
  Finish finish_;
};

/// About what each file takes in memory: its size, scaled by what the head of the largest tells.
std::vector<std::size_t> estimate_bytes(const std::vector<std::filesystem::path>& files,
                                        const ReadOptions& options);

}  // namespace sluice::io
