#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/io/common/messages.hpp>
#include <sluice/io/common/output_files.hpp>
#include <sluice/io/common/step.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <mutex>
#include <random>
#include <ranges>
#include <utility>

namespace sluice::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_pending_bytes = std::size_t{64} << 10;
constexpr mode_t new_file_mode = 0666;

[[noreturn]] void fail_to_write() {
  fail("cannot be written: {}", std::generic_category().message(errno));
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

fs::path hidden_name_beside(const fs::path& path) {
  std::random_device random;
  return folder_of(path) / fmt::format(".sluice-{:08x}{:08x}.part", random(), random());
}

/// Writing to a link replaces the file that it leads to, and keeps the link.
fs::path behind_links(fs::path path) {
  constexpr int most_links = 40;
  for (int links = 0; fs::is_symlink(path); ++links) {
    if (links == most_links) fail("cannot be written: it is a loop of links");
    path = folder_of(path) / fs::read_symlink(path);
  }
  return path;
}

/// The hidden files and new folders of every output that is not committed.
struct Drafts {
  std::mutex mutex;
  /// In reverse, so that a folder comes after what is in it.
  std::set<fs::path, std::greater<>> paths;
  bool are_abandoned = false;

  static Drafts& all() {
    // Never destroyed: another thread may abandon them while the process exits.
    static auto* const drafts = new Drafts;
    return *drafts;
  }

  /// `create` makes the path and returns true, or fails with errno.
  void add(const fs::path& path, FunctionRef<bool()> create) {
    const std::scoped_lock lock(mutex);
    if (are_abandoned) throw Cancelled();
    if (!create()) fail_to_write();
    paths.insert(path);
  }

  /// A folder stays unless it is empty.
  void discard(const fs::path& path) {
    const std::scoped_lock lock(mutex);
    if (paths.erase(path) > 0) std::remove(path.c_str());
  }
};

}  // namespace

OutputFile::OutputFile(fs::path target) : target_(std::move(target)) {
  if (access(folder_of(target_).c_str(), W_OK) != 0) fail_to_write();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  Drafts::all().discard(temporary_);
}

void OutputFile::open() {
  // A file without a name leaves nothing behind even if the process is killed. Not every file
  // system has them, and naming one takes /proc.
  constexpr int flags = O_WRONLY | O_CLOEXEC;
  if (access("/proc/self/fd", X_OK) == 0) {
    descriptor_ = ::open(folder_of(target_).c_str(), flags | O_TMPFILE, new_file_mode);
  }
  if (descriptor_ < 0) {
    temporary_ = hidden_name_beside(target_);
    Drafts::all().add(temporary_, [&] {
      descriptor_ = ::open(temporary_.c_str(), flags | O_CREAT | O_EXCL, new_file_mode);
      return descriptor_ >= 0;
    });
  }
  struct stat earlier{};
  if (stat(target_.c_str(), &earlier) == 0) fchmod(descriptor_, earlier.st_mode & ACCESSPERMS);
}

void OutputFile::put(Id offset, std::string_view bytes) {
  if (descriptor_ < 0) open();
  while (!bytes.empty()) {
    const ssize_t done = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) fail_to_write();
    bytes.remove_prefix(done);
    offset += done;
  }
}

void OutputFile::flush() {
  put(written_, pending_);
  written_ = size();
  pending_.clear();
}

void OutputFile::write(std::string_view bytes) {
  if (pending_.size() + bytes.size() <= most_pending_bytes) {
    pending_ += bytes;
    return;
  }
  flush();
  constexpr std::size_t between_checks = std::size_t{8} << 20;
  for (std::size_t begin = 0; begin < bytes.size(); begin += between_checks) {
    check_cancelled();
    put(written_ + static_cast<Id>(begin), bytes.substr(begin, between_checks));
  }
  written_ += std::ssize(bytes);
}

void OutputFile::write_at(Id offset, std::string_view bytes) {
  flush();
  put(offset, bytes);
}

void OutputFile::write_in_parallel(Id items, Id run,
                                   FunctionRef<void(Id, Id, std::string&)> encode) {
  const Step step("write", items);
  const Id runs = divide_rounding_up(items, run);
  const Id wave = std::min<Id>(runs, 7 * Id{thread_count()});
  std::vector<std::string> encoded;
  std::vector<std::string> waiting;
  const auto write_waiting = [&] {
    for (const std::string& bytes : waiting) write(bytes);
  };
  for (Id first = 0; first < runs; first += wave) {
    encoded.resize(std::min(wave, runs - first));
    // One thread writes the last wave while the others encode the next.
    const Id writers = waiting.empty() ? 0 : 1;
    for_each_chunk({"write", 1}, writers + std::ssize(encoded), [&](Id begin, Id end) {
      if (begin < writers) write_waiting();
      for (Id index = std::max<Id>(begin - writers, 0); index < end - writers; ++index) {
        const Id item = (first + index) * run;
        encoded[index].clear();
        encode(item, std::min(items, item + run), encoded[index]);
      }
    });
    std::swap(encoded, waiting);
    step.advance(std::min(wave * run, items - first * run));
  }
  write_waiting();
}

const fs::path& OutputFile::close() {
  if (descriptor_ < 0 && !temporary_.empty()) return temporary_;
  flush();
  pending_.shrink_to_fit();
  if (temporary_.empty()) {
    const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
    temporary_ = hidden_name_beside(target_);
    Drafts::all().add(temporary_, [&] {
      return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0;
    });
  }
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_to_write();
  return temporary_;
}

OutputFiles::OutputFiles(const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    struct stat status{};
    if (stat(input.c_str(), &status) == 0) inputs_.emplace(status.st_dev, status.st_ino);
  }
}

OutputFiles::~OutputFiles() {
  files_.clear();
  for (; !new_folders_.empty(); new_folders_.pop_back()) Drafts::all().discard(new_folders_.back());
}

void OutputFiles::make_folder(const fs::path& folder) {
  if (fs::is_directory(folder)) return;
  if (fs::exists(folder)) fail("cannot be written: {} is not a folder", folder.native());
  make_folder(folder_of(folder));
  Drafts::all().add(folder,
                    [&] { return mkdir(folder.c_str(), ACCESSPERMS) == 0 || errno == EEXIST; });
  new_folders_.push_back(folder);
}

OutputFile& OutputFiles::create(const fs::path& path) {
  const fs::path target = behind_links(path);
  make_folder(folder_of(target));
  struct stat status{};
  if (stat(target.c_str(), &status) == 0) {
    if (inputs_.contains({status.st_dev, status.st_ino})) {
      fail("this is an input of the run, so it is not replaced; name another output");
    }
    if (!S_ISREG(status.st_mode)) fail("cannot be written: it is a folder or a device");
    if (access(target.c_str(), W_OK) != 0) fail_to_write();
  } else if (errno != ENOENT) {
    fail_to_write();
  }
  return files_.emplace_back(target);
}

void OutputFiles::set_aside(OutputFile& file) const {
  constexpr std::size_t most_open = 100;
  file.flush();
  if (files_.size() > most_open) file.close();
}

void OutputFiles::commit() {
  commit_from(0);
}

void OutputFiles::commit_all_but_first() {
  commit_from(1);
}

void OutputFiles::commit_from(std::size_t first) {
  const auto files = std::views::drop(files_, static_cast<Id>(first));
  // Whatever can still fail for lack of space does so before anything is replaced.
  for (OutputFile& file : files) file.close();
  Drafts& drafts = Drafts::all();
  const std::scoped_lock lock(drafts.mutex);
  if (drafts.are_abandoned) throw Cancelled();
  for (const OutputFile& file : std::views::reverse(files)) {
    if (rename(file.temporary_.c_str(), file.target_.c_str()) != 0) fail_to_write();
    drafts.paths.erase(file.temporary_);
  }
}

}  // namespace sluice::io

void sluice::abandon_drafts() {
  io::Drafts& drafts = io::Drafts::all();
  const std::scoped_lock lock(drafts.mutex);
  drafts.are_abandoned = true;
  for (const auto& path : std::exchange(drafts.paths, {})) std::remove(path.c_str());
}
