#include "console.hpp"

#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/names.hpp>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace sluice::cli {
namespace {

using namespace std::chrono_literals;

constexpr int bar_length = 24;

bool can_redraw() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || terminal != std::string("dumb"));
}

int terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string describe(const Progress& progress) {
  std::string text = fmt::format("{}%", static_cast<int>(100 * progress.fraction));
  if (progress.step_count > 1) {
    text += fmt::format(", step {} of {}", progress.step + 1, progress.step_count);
  }
  if (!progress.node.empty()) text += ", " + progress.node;
  if (!progress.kernel.empty()) text += fmt::format(" ({})", progress.kernel);
  return printable(text);
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

Console::Console(bool is_quiet)
    : is_quiet_(is_quiet),
      is_terminal_(can_redraw()),
      next_showing_(Clock::now() + (is_terminal_ ? 400ms : 2s)) {}

void Console::remark(std::string_view text) {
  if (is_quiet_) return;
  const std::scoped_lock lock(mutex_);
  erase_bar();
  std::fputs(fmt::format("sluice: {}\n", printable(text)).c_str(), stderr);
}

void Console::show(const Progress& progress) {
  if (is_quiet_ || Clock::now() < next_showing_) return;
  next_showing_ = Clock::now() + (is_terminal_ ? 100ms : 5s);
  if (!is_terminal_) return remark(describe(progress));
  const std::string done(static_cast<std::size_t>(bar_length * progress.fraction), '#');
  const std::string line = fmt::format("[{:.<{}}] {}", done, bar_length, describe(progress));
  const std::scoped_lock lock(mutex_);
  std::fputs(fmt::format("\r{:.{}}\x1b[K", line, terminal_width() - 1).c_str(), stderr);
  has_bar_ = true;
}

void Console::clear_progress() {
  const std::scoped_lock lock(mutex_);
  erase_bar();
}

void Console::erase_bar() {
  if (std::exchange(has_bar_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace sluice::cli
