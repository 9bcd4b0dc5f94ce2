#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/monitor.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/io/common/messages.hpp>
#include <sluice/io/isolated/channel.hpp>

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace sluice::io {
namespace {

namespace fs = std::filesystem;

/// Taken when the library is loaded, since its path may be a relative one.
const fs::path reader_program = [] {
  Dl_info library{};
  dladdr(&reader_program, &library);
  return fs::absolute(library.dli_fname).replace_filename("sluice-vtk-reader");
}();

/// That program, with a socket as its standard input. It does not outlive this object.
class ReaderProcess {
 public:
  ReaderProcess() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start(errno);
    socket_ = ends[0];
    const int error = spawn(ends[1]);
    close(ends[1]);
    if (error == 0) return;
    close(socket_);
    fail_to_start(error);
  }

  ~ReaderProcess() {
    close(socket_);
    if (id_ == 0) return;
    kill(id_, SIGKILL);
    wait_for_end();
  }

  ReaderProcess(const ReaderProcess&) = delete;
  ReaderProcess& operator=(const ReaderProcess&) = delete;

  ReadingAnswer ask(ReadingRequest request) {
    try {
      Channel(socket_, Channel::Direction::send).carry(request);
      Channel incoming(socket_, Channel::Direction::receive);
      relay_progress(incoming);
      ReadingAnswer answer;
      incoming.carry(answer);
      if (answer.error) fail("{}", *answer.error);
      return answer;
    } catch (const ChannelClosed&) {
      const int status = wait_for_end();
      if (!WIFSIGNALED(status))
        fail("{} ended with status {}", reader_program.native(), WEXITSTATUS(status));
      if (WTERMSIG(status) == SIGXCPU) fail("the data is damaged: VTK's reader comes to no end");
      if (WTERMSIG(status) == SIGKILL) fail("VTK's reader was killed, perhaps for lack of memory");
      fail("the data is damaged: VTK's reader crashed on it");
    }
  }

 private:
  [[noreturn]] static void fail_to_start(int error) {
    fail("cannot start {}: {}", reader_program.native(), std::generic_category().message(error));
  }

  static void relay_progress(Channel& incoming) {
    using enum ReadingProgress::Kind;
    ReadingProgress progress;
    for (incoming.carry(progress); progress.kind != finished; incoming.carry(progress)) {
      if (progress.kind == started) current_monitor().step_started("read", progress.items);
      if (progress.kind == advanced) current_monitor().step_advanced(progress.items);
    }
  }

  int spawn(int socket) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    // In a group of its own it does not get the terminal's Ctrl-C, which would look like a crash.
    posix_spawnattr_t settings;
    posix_spawnattr_init(&settings);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETPGROUP);
    std::array<char*, 2> words{const_cast<char*>(reader_program.c_str())};
    const int error = posix_spawn(&id_, words[0], &files, &settings, words.data(), environ);
    posix_spawnattr_destroy(&settings);
    posix_spawn_file_actions_destroy(&files);
    return error;
  }

  int wait_for_end() {
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
    id_ = 0;
    return status;
  }

  int socket_ = -1;
  pid_t id_ = 0;
};

class IsolatedSource final : public Source {
 public:
  IsolatedSource(VtkFormat format, std::vector<fs::path> files)
      : format_(format), files_(std::move(files)) {}

  std::vector<double> times() const override {
    if (is_scan(format_)) return {};
    std::vector<double> times = ReaderProcess().ask(request()).times;
    // Solvers give even a lone mesh a time.
    if (times.size() == 1) times.clear();
    return times;
  }

  std::vector<fs::path> parts(std::size_t /*step*/, const Nesting& /*nesting*/) const override {
    return files_.size() > 1 ? files_ : std::vector<fs::path>();
  }

  Block read(const ReadOptions& options, const Nesting& /*nesting*/) const override {
    ReadingRequest wanted = request();
    wanted.step = options.step;
    wanted.fields = options.fields;
    ReadingAnswer answer = ReaderProcess().ask(wanted);
    for (const Dataset* dataset : answer.data.leaves()) validate(*dataset);
    for (const std::string& note : answer.notes) remark(options.note, note);
    return std::move(answer.data);
  }

 private:
  ReadingRequest request() const {
    return {.format = format_, .files = {files_.begin(), files_.end()}, .threads = thread_count()};
  }

  VtkFormat format_;
  std::vector<fs::path> files_;
};

}  // namespace

std::unique_ptr<Source> open_isolated(VtkFormat format, std::vector<fs::path> files) {
  constexpr std::array names{"NIfTI", "TIFF", "DICOM", "Exodus", "EnSight", "OpenFOAM"};
  if (!fs::exists(reader_program)) {
    fail("{} needs a Sluice that is built with VTK", names[static_cast<int>(format)]);
  }
  return std::make_unique<IsolatedSource>(format, std::move(files));
}

}  // namespace sluice::io
