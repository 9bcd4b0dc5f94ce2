// sluice-vtk-reader: answers one request on the socket that is its standard input. Sluice starts it
// for the formats whose readers in VTK crash or spin on damaged files.

#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/monitor.hpp>
#include <sluice/io/common/messages.hpp>
#include <sluice/io/vtk/formats/settle.hpp>
#include <sluice/io/vtk/reader/readers.hpp>

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace sluice::io {
namespace {

namespace fs = std::filesystem;

class ProgressSender final : public Monitor {
 public:
  void step_started(std::string_view /*name*/, std::size_t size) override {
    send({ReadingProgress::Kind::started, size});
  }
  void step_advanced(std::size_t items) override { send({ReadingProgress::Kind::advanced, items}); }

  void send(ReadingProgress progress) {
    const std::scoped_lock lock(mutex_);
    Channel(STDIN_FILENO, Channel::Direction::send).carry(progress);
  }

 private:
  std::mutex mutex_;
};

void answer_request(const ReadingRequest& request, ReadingAnswer& answer) {
  const std::vector<fs::path> files(request.files.begin(), request.files.end());
  for (const fs::path& file : files) allow_time_for(file);
  if (!request.step) {
    answer.times = solver_times(request.format, files.at(0));
    return;
  }
  const ReadOptions options{*request.step, request.fields,
                            [&](const std::string& note) { answer.notes.push_back(note); }};
  Block tree = is_scan(request.format) ? Block{.dataset = read_scan(request.format, files)}
                                       : read_solver(request.format, files.at(0), options);
  for (Dataset* dataset : tree.leaves()) settle(*dataset, options);
  answer.data = std::move(tree);
}

void serve() {
  ReadingRequest request;
  Channel(STDIN_FILENO, Channel::Direction::receive).carry(request);
  ProgressSender sender;
  ReadingAnswer answer;
  try {
    const MonitorScope scope(sender);
    run_with_threads(request.threads, [&] { answer_request(request, answer); });
  } catch (const std::bad_alloc&) {
    answer.error = "out of memory";
  } catch (const fs::filesystem_error& error) {
    answer.error = error.path1().native() + ": " + error.code().message();
  } catch (const std::exception& error) {
    answer.error = error.what();
  }
  sender.send({});
  Channel(STDIN_FILENO, Channel::Direction::send).carry(answer);
}

}  // namespace

void allow_time_for(const fs::path& file) {
  // VTK's slowest readers, on well compressed text, are ten times as fast.
  constexpr double bytes_per_second = 1e5;
  constexpr double seconds_per_file = 0.01;
  static double seconds = 4;
  std::error_code is_no_file;
  const auto bytes = static_cast<double>(fs::file_size(file, is_no_file));
  seconds += seconds_per_file + (is_no_file ? 0 : bytes / bytes_per_second);
  rlimit limit{};
  getrlimit(RLIMIT_CPU, &limit);
  limit.rlim_cur = std::min(static_cast<rlim_t>(seconds), limit.rlim_max);
  setrlimit(RLIMIT_CPU, &limit);
}

}  // namespace sluice::io

int main() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
  try {
    sluice::io::serve();
    return 0;
  } catch (...) {
    return 1;
  }
}
