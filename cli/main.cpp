#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/dataflow/node_error.hpp>
#include <sluice/dataflow/pieces/launch.hpp>
#include <sluice/dataflow/run_settings.hpp>

#include "command_line.hpp"
#include "console.hpp"
#include "foreground.hpp"
#include "job.hpp"
#include "option_parser.hpp"
#include "reference.hpp"
#include "text.hpp"

#include <sys/resource.h>
#include <unistd.h>

namespace sluice::cli {
namespace {

constexpr int failed = 1;
constexpr int wrong_usage = 2;

/// Every output stays open until the run has succeeded, and a sweep or a series has thousands.
void allow_many_open_files() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

/// Becomes sluice-view or sluice-render, so that other commands load neither Qt nor OpenGL.
[[noreturn]] void start_companion(const std::string& command, std::vector<std::string> words) {
  const auto self = std::filesystem::read_symlink("/proc/self/exe");
  words.insert(words.begin(), self.parent_path() / ("sluice-" + command));
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  execv(pointers.front(), pointers.data());
  throw Error(command + " is not in this build of Sluice: " + words.front() + ": " +
              std::generic_category().message(errno));
}

int carry_out(const Invocation& invocation, Team& team) {
  if (invocation.command == Command::companion) {
    if (team.size() > 1) throw UsageError(invocation.operand + " runs as one process only");
    start_companion(invocation.operand, invocation.arguments);
  }
  if (invocation.command != Command::devices && invocation.command != Command::filters) {
    return run_job(invocation, team);
  }
  if (!team.leads()) return 0;
  if (invocation.command == Command::devices) {
    run_with_threads(to_run_options(invocation.run).threads, [] { print(describe_devices()); });
  } else if (invocation.markdown) {
    print(markdown_reference());
  } else if (invocation.operand.empty()) {
    print(list_filters(node_type_names()));
  } else {
    print(describe_filter(invocation.operand));
  }
  return 0;
}

int answer(const std::vector<std::string>& words, Team& team) {
  Console console(!team.leads());
  for (const std::string& problem : load_plugins()) console.remark(problem);
  try {
    return carry_out(parse_command_line(words), team);
  } catch (const TextRequested& request) {
    if (team.leads()) print(request.text);
    return 0;
  }
}

/// Call this in a catch block.
Ending ending_of_failure() {
  try {
    throw;
  } catch (const Interrupted& interrupted) {
    return {interrupted.exit_status(), "interrupted"};
  } catch (const NodeError& error) {
    return {error.is_usage() ? wrong_usage : failed, error.what()};
  } catch (const UsageError& error) {
    return {wrong_usage, error.what()};
  } catch (const std::bad_alloc&) {
    return {failed, "out of memory"};
  } catch (const std::exception& error) {
    return {failed, error.what()};
  }
}

int run_program(const std::vector<std::string>& words) {
  allow_many_open_files();
  Team* team = &alone();
  Ending ending;
  try {
    team = &join_team(words);
    ending.status = answer(words, *team);
    team->meet();
  } catch (...) {
    ending = ending_of_failure();
  }
  ending = team->finish(ending);
  if (!ending.message.empty()) Console(!team->leads()).remark(ending.message);
  return ending.status;
}

}  // namespace
}  // namespace sluice::cli

int main(int argc, char** argv) {
  return sluice::cli::run_program({argv + 1, argv + argc});
}
