#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/source.hpp>

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

namespace sluice {
namespace {

using namespace std::chrono_literals;

/// A second write within one tick of the file system's clock would leave the times as they are, so
/// a short tick is waited out, and a file within a long one has no fingerprint.
bool wait_until_changes_show(const timespec& changed) {
  const auto age = std::chrono::system_clock::now().time_since_epoch() -
                   (changed.tv_sec * 1s + changed.tv_nsec * 1ns);
  if (changed.tv_nsec == 0) return std::chrono::abs(age) > 2s;
  if (age >= 0s && age < 10ms) std::this_thread::sleep_for(10ms - age);
  return true;
}

class MemorySource final : public Source {
 public:
  MemorySource(std::vector<Block> steps, std::vector<double> times)
      : steps_(std::move(steps)), times_(std::move(times)) {}

  std::vector<double> times() const override { return times_; }

  std::optional<std::string> fingerprint(std::size_t step) const override {
    std::string versions;
    for (const Buffer* buffer : buffers_of(steps_[step])) {
      if (buffer->may_change()) return std::nullopt;
      versions += std::to_string(buffer->version()) + ' ';
    }
    return fmt::format("memory {} {:x}", serial_, std::hash<std::string>{}(versions));
  }

  Block read(const ReadRequest& request) const override { return steps_[request.step]; }

 private:
  static inline std::atomic<std::uint64_t> last_serial = 0;

  std::vector<Block> steps_;
  std::vector<double> times_;
  std::uint64_t serial_ = ++last_serial;
};

}  // namespace

std::optional<std::string> Source::fingerprint(std::size_t step) const {
  std::string text;
  for (const std::filesystem::path& path : files(step)) {
    struct stat file{};
    if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return std::nullopt;
    if (!wait_until_changes_show(file.st_ctim)) return std::nullopt;
    text += fmt::format("{} {} {} {}.{} {}.{};", file.st_dev, file.st_ino, file.st_size,
                        file.st_mtim.tv_sec, file.st_mtim.tv_nsec, file.st_ctim.tv_sec,
                        file.st_ctim.tv_nsec);
  }
  if (text.empty()) return std::nullopt;
  return text;
}

std::shared_ptr<const Source> memory_source(std::vector<Block> steps, std::vector<double> times) {
  if (steps.size() != std::max<std::size_t>(times.size(), 1) || !std::ranges::is_sorted(times)) {
    throw UsageError("a series needs one time for each step, in ascending order");
  }
  return std::make_shared<MemorySource>(std::move(steps), std::move(times));
}

}  // namespace sluice
