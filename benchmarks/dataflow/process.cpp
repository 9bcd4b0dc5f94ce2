#include "process.hpp"

#include <sluice/algorithms/error.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <sstream>
#include <thread>
#include <vector>

namespace sluice::bench {

ProcessCost run_sluice(const std::filesystem::path& folder, const std::string& arguments,
                       std::optional<double> interrupt_after, const std::string& launcher) {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  const auto here = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  std::vector<std::string> words;
  const auto add_words = [&](const std::string& line) {
    std::istringstream text(line);
    for (std::string word; text >> word;) words.push_back(word);
  };
  add_words(launcher);
  words.push_back(here / "../../bin/sluice");
  add_words(arguments);
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  const int problem =
      posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (problem != 0) throw Error("cannot start " + words.front());

  if (interrupt_after) {
    std::this_thread::sleep_for(Milliseconds(*interrupt_after));
    start = std::chrono::steady_clock::now();
    kill(child, SIGINT);
  }
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  return {Milliseconds(std::chrono::steady_clock::now() - start).count(), usage.ru_maxrss / 1024.0,
          WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
}

ProcessCost run_to_success(const std::filesystem::path& folder, const std::string& arguments,
                           const std::string& launcher) {
  const ProcessCost cost = run_sluice(folder, arguments, {}, launcher);
  if (cost.exit_status != 0) throw Error("this failed: sluice " + arguments);
  return cost;
}

int run_in_scratch_folder(const Suite& suite,
                          const std::function<void(const std::filesystem::path&)>& jobs) {
  const auto folder =
      std::filesystem::temp_directory_path() / ("sluice-bench-" + std::to_string(getpid()));
  std::filesystem::create_directory(folder);
  const int status = suite.run([&] { jobs(folder); });
  std::filesystem::remove_all(folder);
  return status;
}

}  // namespace sluice::bench
