#include "fixture.hpp"

#include <sluice/dataflow/text_file.hpp>
#include <sluice/gui/theme.hpp>

#include <QComboBox>
#include <QSettings>
#include <QTemporaryDir>

namespace sluice::gui {

void Window::SetUp() {
  const auto folder = std::filesystem::path(qgetenv("SLUICE_TEST_FOLDER").toStdString()) /
                      testing::UnitTest::GetInstance()->current_test_info()->name();
  std::filesystem::create_directory(folder);
  std::filesystem::current_path(folder);
  QSettings().clear();
  user = std::make_unique<Driver>();
}

void Window::TearDown() {
  if (const QString folder = qEnvironmentVariable("SLUICE_TEST_PICTURES"); !folder.isEmpty()) {
    user->window.grab().save(
        folder + '/' + testing::UnitTest::GetInstance()->current_test_info()->name() + ".png");
  }
  user.reset();
}

void Window::restart() {
  user.reset();
  user = std::make_unique<Driver>();
}

void Window::shell(const std::string& line) {
  // NOLINTNEXTLINE(bugprone-command-processor): what the viewer copies is meant for a shell.
  ASSERT_EQ(std::system(("exec >/dev/null\nset -e\n" + line).c_str()), 0) << line;
}

void Window::write_file(const std::string& path, const std::string& text) {
  write_text_file(path, text);
}

std::string Window::read_file(const std::string& path) {
  return read_text_file(path, 1 << 24);
}

void Window::open_ball() {
  shell("sluice generate --kind sphere --size 21 -o ball.vti");
  user->open("ball.vti");
}

const Contents& Window::contents(const char* node) {
  const render::Outcome& outcome = session().outcome(node);
  if (outcome.contents == nullptr)
    throw Error(std::string(node) + " has no mesh: " + outcome.error);
  return *outcome.contents;
}

void Window::choose(const QString& name, const QString& item) {
  user->click(name);
  auto* box = user->find<QComboBox>(name);
  ASSERT_GE(box->findText(item), 0) << item.toStdString();
  box->view()->setCurrentIndex(box->model()->index(box->findText(item), 0));
  user->press(Qt::Key_Return);
}

int difference(const QColor& a, const QColor& b) {
  return std::max({std::abs(a.red() - b.red()), std::abs(a.green() - b.green()),
                   std::abs(a.blue() - b.blue())});
}

}  // namespace sluice::gui

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // The process that a test starts in order to crash it shares its parent's folder.
  std::optional<QTemporaryDir> folder;
  if (qEnvironmentVariableIsEmpty("SLUICE_TEST_FOLDER"))
    qputenv("SLUICE_TEST_FOLDER", folder.emplace().path().toUtf8());
  sluice::gui::confine_to(qgetenv("SLUICE_TEST_FOLDER").toStdString());
  const QApplication application(argc, argv);
  sluice::gui::set_up_application("light");
  return RUN_ALL_TESTS();
}
