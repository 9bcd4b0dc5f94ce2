// The desktop application, worked by mouse and keys on a display of its own.

#include <sluice/dataflow/wording.hpp>
#include <sluice/gui/theme.hpp>
#include <sluice/gui/widgets/histogram_view.hpp>

#include "../../tests/gui/driver.hpp"
#include "../dataflow/process.hpp"
#include "harness.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <QTemporaryDir>
#include <QThread>

namespace sluice::bench {
namespace {

using Clock = std::chrono::steady_clock;
using gui::Driver;

double milliseconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return 1e3 * static_cast<double>(now.tv_sec) + 1e-6 * static_cast<double>(now.tv_nsec);
}

/// Knows the longest that one event has kept the interface thread.
class WatchedApplication : public QApplication {
 public:
  using QApplication::QApplication;

  bool notify(QObject* receiver, QEvent* event) override {
    if (!QThread::isMainThread()) return QApplication::notify(receiver, event);
    const double start = milliseconds_on(CLOCK_MONOTONIC);
    const double work_before = milliseconds_on(CLOCK_THREAD_CPUTIME_ID);
    const bool is_handled = QApplication::notify(receiver, event);
    longest = std::max(longest, milliseconds_on(CLOCK_MONOTONIC) - start);
    most_work = std::max(most_work, milliseconds_on(CLOCK_THREAD_CPUTIME_ID) - work_before);
    return is_handled;
  }

  double longest = 0;
  /// Without the time in which other threads had the cores.
  double most_work = 0;
};

void time_launch(Suite& suite, const std::filesystem::path& folder) {
  const std::string job = "launch, draw a small file, save a screenshot and quit";
  if (!suite.wants(job)) return;
  run_sluice(folder, "generate --size 32 -o small.vti");
  const double milliseconds = suite.median([&] {
    const ProcessCost cost = run_sluice(folder, "view small.vti --screenshot small.png");
    if (cost.exit_status != 0) throw Error("sluice view failed");
    return cost.milliseconds;
  });
  suite.print({.job = job, .milliseconds = milliseconds, .target_milliseconds = 1500});
}

/// From the edit until the coloured surface has reached the interface thread.
void time_isovalue(Suite& suite, Driver& user, bool has_normals) {
  const std::string job =
      fmt::format("256^3: a new isovalue{}, ready to draw", has_normals ? " with normals" : "");
  if (!suite.wants(job)) return;
  const auto arrival = std::make_shared<std::optional<Clock::time_point>>();
  user.session.listen([arrival, &user, last = user.session.results().get()]() mutable {
    if (std::exchange(last, user.session.results().get()) != user.session.results().get())
      *arrival = Clock::now();
  });
  user.session.set("contour", "normals", has_normals);
  user.settle();
  double value = -0.2;
  const double milliseconds = suite.median([&] {
    const Clock::time_point start = Clock::now();
    user.session.set("contour", "values", value += 0.05);
    user.settle();
    return std::chrono::duration<double, std::milli>(arrival->value() - start).count();
  });
  suite.print({.job = job,
               .milliseconds = milliseconds,
               .target_milliseconds = 30,
               .remark = fmt::format("{} of it the contour, of {} triangles",
                                     duration(user.session.outcome("contour").report.seconds),
                                     user.session.outcome("contour").contents->size.cells)});
}

void time_interface(Suite& suite, WatchedApplication& application,
                    const std::filesystem::path& folder) {
  run_sluice(folder, "generate --size 256 -o large.vti --encoding binary");
  Driver user;
  const auto watch = [&](const std::string& what, FunctionRef<void()> act) {
    application.longest = application.most_work = 0;
    act();
    user.settle();
    const std::string job = "longest event: " + what;
    if (suite.wants(job))
      suite.print({.job = job,
                   .milliseconds = application.longest,
                   .target_milliseconds = 50,
                   .remark = fmt::format("{:.1f} ms of work at most", application.most_work)});
  };
  watch("open 256^3", [&] { user.open(folder / "large.vti"); });
  watch("add a contour", [&] { user.add_filter("contour"); });
  for (const bool has_normals : {true, false}) time_isovalue(suite, user, has_normals);
  watch("drag its handle", [&] {
    auto* histogram = user.find<gui::HistogramView>("histogram");
    user.drag(histogram, histogram->point_of(0.4), histogram->point_of(1.2), 40,
              [] { Driver::wait_until([] { return true; }); });
  });
  watch("orbit, pick and undo", [&] {
    user.drag(user.viewport(), {100, 100}, {200, 150}, 10);
    user.click("viewport");
    user.press(Qt::Key_Z, Qt::ControlModifier);
  });
  watch("page through 125 M rows", [&] {
    user.session.replace({});
    user.session.add_source({.name = "huge", .type = "generate", .settings = {{"size", 500}}});
    user.session.set_look("huge", "style", "outline");
    user.press(Qt::Key_5, Qt::ControlModifier);
    user.click("sheet");
    for (const Qt::Key key : {Qt::Key_End, Qt::Key_PageUp, Qt::Key_Home, Qt::Key_PageDown})
      user.press(key);
  });
  watch("change the theme", [&] { QTimer::singleShot(0, [] { gui::apply_theme("dark"); }); });
}

}  // namespace
}  // namespace sluice::bench

int main(int argc, char** argv) {
  using namespace sluice::bench;
  if (qEnvironmentVariableIsEmpty("SLUICE_HAS_XVFB")) {
    qputenv("SLUICE_HAS_XVFB", "1");
    std::vector<const char*> words{"xvfb-run", "-a", "-s", "-screen 0 1440x900x24"};
    words.insert(words.end(), argv, argv + argc + 1);
    execvp(words.front(), const_cast<char**>(words.data()));
    std::perror("viewer: xvfb-run");
    return 1;
  }
  Suite suite(argc, argv);
  const QTemporaryDir scratch;
  const std::filesystem::path folder = scratch.path().toStdString();
  sluice::gui::confine_to(folder);
  WatchedApplication application(argc, argv);
  sluice::gui::set_up_application("light");
  return suite.run([&] {
    time_launch(suite, folder);
    time_interface(suite, application, folder);
  });
}
