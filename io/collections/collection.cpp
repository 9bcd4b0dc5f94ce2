#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/filters/pieces/stored_pieces.hpp>
#include <sluice/io/collections/collection.hpp>
#include <sluice/io/common/messages.hpp>
#include <sluice/io/common/step.hpp>

#include <atomic>
#include <cmath>

namespace sluice::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t deepest_inclusion = 16;
constexpr int most_inclusions = 64;

/// A file of the tree, and what came of reading it.
struct Job {
  fs::path file;
  Block* block;
  std::vector<std::string> notes;
  std::exception_ptr error;
};

void lay_out(const Entry& entry, Block& block, std::vector<Job>& jobs) {
  block.name = entry.name;
  if (!entry.file.empty()) return jobs.push_back({entry.file, &block});
  block.children.resize(entry.children.size());
  for (std::size_t child = 0; child < entry.children.size(); ++child) {
    lay_out(entry.children[child], block.children[child], jobs);
  }
}

/// A file that cannot be opened is left for the reading of its step to report: in a series that is
/// still being written, the earlier steps are sound.
std::vector<fs::path> parts_of(const fs::path& file, const Nesting& nesting) {
  std::unique_ptr<Source> source;
  try {
    source = open_source(file);
  } catch (const Error&) {
    check_cancelled();
    return {};
  }
  return source->parts(0, nesting);
}

void run(Job& job, const ReadOptions& outer, const Nesting& nesting) {
  const ReadOptions options{
      0, outer.fields, [&](const std::string& note) { job.notes.push_back(note); }, outer.welds};
  Block block = in_file(job.file, [&] { return open_source(job.file)->read(options, nesting); });
  block.name = job.block->name;
  *job.block = std::move(block);
}

/// Reads the files side by side, but reports as if one after another.
void run_all(std::vector<Job>& jobs, const ReadOptions& options, const Nesting& nesting) {
  std::optional<Step> step;
  if (jobs.size() > 1) step.emplace("read files", jobs.size());
  std::atomic<Id> failed = std::ssize(jobs);
  for_each_chunk({"read files", 1}, std::ssize(jobs), [&](Id begin, Id end) {
    for (Id index = begin; index < end && index < failed; ++index) {
      try {
        run(jobs[index], options, nesting);
      } catch (const Error&) {
        jobs[index].error = std::current_exception();
        failed = index;
      }
      if (step) step->advance(1);
    }
  });
  for (const Job& job : jobs) {
    if (job.error) std::rethrow_exception(job.error);
    for (const std::string& note : job.notes) remark(options.note, note);
  }
}

}  // namespace

Nesting::Nesting(const Nesting& outer, const fs::path& file) : Nesting(outer) {
  const fs::path real = fs::weakly_canonical(file);
  if (std::ranges::count(chain_, real) > 0) fail("the file includes itself");
  if (chain_.size() == deepest_inclusion) {
    fail("files include each other more than {} deep", deepest_inclusion);
  }
  chain_.push_back(real);
  const std::scoped_lock lock(tally_->mutex);
  if (++tally_->uses[real] > most_inclusions) {
    fail("this list of files is included more than {} times", most_inclusions);
  }
}

Collection::Collection(fs::path path, Entry tree, Finish finish)
    : path_(std::move(path)), steps_{std::move(tree)}, finish_(std::move(finish)) {}

Collection::Collection(fs::path path, std::vector<std::pair<double, Entry>> timed_files)
    : path_(std::move(path)) {
  if (timed_files.empty()) fail("the series names no files");
  std::map<double, Entry> by_time;
  for (auto& [time, entry] : timed_files) {
    if (!std::isfinite(time)) fail("the time of {} is {}", entry.file.native(), time);
    by_time[time].children.push_back(std::move(entry));
  }
  for (auto& [time, step] : by_time) {
    times_.push_back(time);
    steps_.push_back(step.children.size() == 1 ? Entry{.file = step.children[0].file}
                                               : std::move(step));
  }
}

std::vector<fs::path> Collection::parts(std::size_t step, const Nesting& nesting) const {
  const Nesting inner(nesting, path_);
  Block tree;
  std::vector<Job> jobs;
  lay_out(steps_.at(step), tree, jobs);
  std::vector<fs::path> files;
  for (const Job& job : jobs) {
    check_cancelled();
    files.push_back(job.file);
    const auto nested = in_file(job.file, [&] { return parts_of(job.file, inner); });
    files.insert(files.end(), nested.begin(), nested.end());
  }
  return files;
}

Block Collection::read(const ReadOptions& options, const Nesting& nesting) const {
  Block tree;
  std::vector<Job> jobs;
  lay_out(steps_.at(options.step), tree, jobs);
  run_all(jobs, options, Nesting(nesting, path_));
  if (finish_) finish_(tree, options);
  return tree;
}

std::shared_ptr<Division> Collection::divide(const ReadOptions& options,
                                             const Nesting& nesting) const {
  if (finish_) return nullptr;
  const Entry& step = steps_.at(options.step);
  if (!step.file.empty()) {
    const Nesting inner(nesting, path_);
    return in_file(step.file, [&] {
      return open_source(step.file)->divide({0, options.fields, {}, options.welds}, inner);
    });
  }
  Block tree;
  std::vector<Job> jobs;
  lay_out(step, tree, jobs);
  std::vector<fs::path> files(jobs.size());
  std::ranges::transform(jobs, files.begin(), &Job::file);
  const auto read = [step, path = path_, welds = options.welds](const PieceRequest& request) {
    Block part;
    std::vector<Job> all;
    lay_out(step, part, all);
    std::vector<Job> own(all.begin() + request.span.begin, all.begin() + request.span.end);
    in_file(path,
            [&] { run_all(own, {0, request.fields, request.note, welds}, Nesting({}, path)); });
    return part;
  };
  return divide_tree(estimate_bytes(files, options), read);
}

std::vector<std::size_t> estimate_bytes(const std::vector<fs::path>& files,
                                        const ReadOptions& options) {
  std::vector<std::size_t> sizes;
  sizes.reserve(files.size());
  for (const fs::path& file : files) {
    std::error_code missing;  // That is for whoever reads it to report.
    const std::size_t size = fs::file_size(file, missing);
    sizes.push_back(missing ? 0 : size);
  }
  const auto largest = std::ranges::max_element(sizes);
  if (largest == sizes.end() || *largest == 0) return sizes;
  const fs::path& sample = files[largest - sizes.begin()];
  const auto bytes =
      in_file(sample, [&] { return open_source(sample)->bytes({0, options.fields}); });
  const double scale =
      static_cast<double>(bytes.value_or(*largest)) / static_cast<double>(*largest);
  for (std::size_t& size : sizes)
    size = static_cast<std::size_t>(scale * static_cast<double>(size)) + 1;
  return sizes;
}

}  // namespace sluice::io
