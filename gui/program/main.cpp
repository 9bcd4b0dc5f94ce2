// sluice-view, which `sluice view` starts.

#include <sluice/gui/main_window.hpp>

#include <QApplication>
#include <QCommandLineParser>
#include <clocale>
#include <cstdio>

namespace sluice::gui {
namespace {

constexpr const char* help = R"(Opens files, or a pipeline, in the desktop application
Usage: sluice view [FILE... | PIPELINE.toml] [OPTION]...

Options:
  --theme light|dark          For this window only; by default the one that was chosen last
  --screenshot FILE.png       Saves a picture of the whole window, in its usual layout, and quits
)";

int refuse(const QString& message, int status) {
  std::fprintf(stderr, "sluice: %s\n", qUtf8Printable(message));
  return status;
}

bool has_display() {
  return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                             [](const char* name) { return !qEnvironmentVariableIsEmpty(name); });
}

int take_screenshot(Session& session, MainWindow& window, const QString& path) {
  // Twice, since a change of the layout asks for another picture.
  for (int round = 0; round < 2; ++round) {
    do {
      QEventLoop loop;
      QTimer::singleShot(2, &loop, &QEventLoop::quit);
      loop.exec();
    } while (!session.is_idle());
  }
  return window.grab().save(path, "png") ? 0 : refuse("cannot write " + path, 1);
}

int run_viewer(int argc, char** argv) {
  QCommandLineParser parser;
  parser.addOptions({{{"h", "help"}, ""}, {"theme", "", "name"}, {"screenshot", "", "file"}});
  if (!parser.parse(QStringList(argv, argv + argc))) return refuse(parser.errorText(), 2);
  if (parser.isSet("help")) return std::fputs(help, stdout) < 0 ? 1 : 0;
  const QString theme_name = parser.value("theme");
  const QStringList paths = parser.positionalArguments();
  const auto is_pipeline = [](const QString& path) {
    return render::is_pipeline_path(path.toStdString());
  };
  if (!QStringList{"", "light", "dark"}.contains(theme_name))
    return refuse("--theme takes light or dark", 2);
  if (paths.size() > 1 && std::ranges::any_of(paths, is_pipeline))
    return refuse("a pipeline file is opened alone", 2);
  if (parser.isSet("screenshot") && !parser.value("screenshot").endsWith(".png"))
    return refuse("--screenshot takes the name of a .png file", 2);
  if (!has_display())
    return refuse("there is no display; sluice render draws pictures without one", 1);

  const std::vector<std::string> problems = load_plugins();
  int no_arguments = 1;
  const QApplication application(no_arguments, argv);
  // Qt adopts the user's locale, in which C's functions would read and write decimal commas.
  std::setlocale(LC_NUMERIC, "C");
  Session session;
  set_up_application(theme_name);
  MainWindow window(session, !parser.isSet("screenshot"));
  for (const std::string& problem : problems) session.complain(problem);
  std::vector<std::filesystem::path> files(paths.size());
  std::ranges::transform(paths, files.begin(), &QString::toStdString);
  window.open(files);
  window.show();
  return parser.isSet("screenshot") ? take_screenshot(session, window, parser.value("screenshot"))
                                    : QApplication::exec();
}

}  // namespace
}  // namespace sluice::gui

int main(int argc, char** argv) {
  return sluice::gui::run_viewer(argc, argv);
}
