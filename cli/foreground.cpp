#include "foreground.hpp"

#include <sluice/dataflow/engine.hpp>
#include <sluice/io/files.hpp>

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace sluice::cli {
namespace {

using namespace std::chrono_literals;

std::atomic<int> received_signal = 0;

/// While it lives, the signals that ask a program to end only set `received_signal`.
class SignalCatcher {
 public:
  SignalCatcher() {
    for (auto& [number, before] : handlers_) {
      before = std::signal(number, [](int signal) { received_signal = signal; });
      if (number == SIGHUP && before == SIG_IGN) std::signal(number, SIG_IGN);  // As under nohup.
    }
  }

  ~SignalCatcher() {
    for (const auto& [number, before] : handlers_) std::signal(number, before);
  }

 private:
  std::array<std::pair<int, void (*)(int)>, 3> handlers_{
      {{SIGINT, nullptr}, {SIGTERM, nullptr}, {SIGHUP, nullptr}}};
};

}  // namespace

Report run_in_foreground(const Graph& graph, const RunOptions& options, Console& console) {
  const SignalCatcher catcher;
  Run run = Engine({.cache_bytes = 0}).start(graph, options);
  while (!run.wait_for(10ms) && received_signal == 0) console.show(run.progress());
  console.clear_progress();
  if (received_signal == 0 || !run.cancel()) return run.report();

  const Interrupted interrupted{received_signal};
  if (run.wait_for(100ms)) throw interrupted;
  abandon_drafts();
  std::_Exit(interrupted.exit_status());
}

}  // namespace sluice::cli
