#pragma once

#include <sluice/gui/main_window.hpp>
#include <sluice/gui/text.hpp>
#include <sluice/gui/viewport/viewport.hpp>

#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>

#include <QApplication>
#include <QDeadlineTimer>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QWindow>

namespace sluice::gui {

/// Works a real window as a user does. Its events enter where the window system's do, so they go
/// through hit testing, focus and shortcuts. For the tests and the benchmark.
class Driver {
 public:
  Driver() {
    window.show();
    settle();
  }

  static void wait_until(FunctionRef<bool()> is_done) {
    const QDeadlineTimer deadline(std::chrono::seconds(60));
    do {
      if (deadline.hasExpired()) throw Error("waited a minute in vain");
      QEventLoop loop;
      QTimer::singleShot(2, &loop, &QEventLoop::quit);
      loop.exec();
      QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    } while (!is_done());
  }

  void settle() {
    for (int round = 0; round < 2; ++round) wait_until([&] { return session.is_idle(); });
  }

  /// The visible widget of that name. Throws Error if there is none.
  template <class Widget = QWidget>
  Widget* find(const QString& name) {
    if (!shows(name)) throw Error("no widget that is shown is named " + name.toStdString());
    return dynamic_cast<Widget*>(*std::ranges::find_if(named_, &QWidget::isVisible));
  }

  bool shows(const QString& name) {
    named_ = window.findChildren<QWidget*>(name);
    return std::ranges::any_of(named_, &QWidget::isVisible);
  }

  Viewport* viewport() { return find<Viewport>("viewport"); }

  static void mouse(QTest::MouseAction action, QWidget* widget, QPoint place,
                    Qt::MouseButton button = Qt::LeftButton) {
    QTest::mouseEvent(action, widget->window()->windowHandle(), button, {},
                      widget->mapTo(widget->window(), place));
  }

  void click(QWidget* widget, QPoint place) {
    mouse(QTest::MouseClick, widget, place);
    settle();
  }

  void click(const QString& name) { click(find(name), find(name)->rect().center()); }

  /// Calls `meanwhile` after each move, with the button still down.
  void drag(QWidget* widget, QPoint from, QPoint to, int moves = 3,
            const std::function<void()>& meanwhile = {}) {
    mouse(QTest::MousePress, widget, from);
    for (int move = 1; move <= moves; ++move) {
      mouse(QTest::MouseMove, widget, from + (to - from) * move / moves, Qt::NoButton);
      meanwhile ? meanwhile() : QCoreApplication::processEvents();
    }
    mouse(QTest::MouseRelease, widget, to);
    settle();
  }

  /// There is no window manager to give a new window the keyboard.
  QWindow* keyboard() {
    QWidget* top =
        QApplication::activeModalWidget() != nullptr ? QApplication::activeModalWidget() : &window;
    if (QApplication::activePopupWidget() == nullptr && !top->isActiveWindow()) {
      wait_until([&] {
        top->activateWindow();
        return top->isActiveWindow();
      });
    }
    return top->windowHandle();
  }

  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(keyboard(), key, modifiers);
    settle();
  }

  /// Replaces the text that has the focus.
  void type(const std::string& text) {
    QTest::keyClick(keyboard(), Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(keyboard(), Qt::Key_Backspace);
    for (const char letter : text) QTest::keyClick(keyboard(), letter);
  }

  void enter(const QString& field, const std::string& text) {
    keyboard();
    find(field)->setFocus();
    type(text);
    press(Qt::Key_Return);
  }

  void name_file(const std::filesystem::path& path) {
    keyboard();
    find<QLineEdit>("fileNameEdit")->setText(qt(std::filesystem::absolute(path).string()));
    find("fileNameEdit")->setFocus();
    press(Qt::Key_Return);
  }

  void open(const std::filesystem::path& path) {
    window.open({path});
    settle();
  }

  void add_filter(const std::string& name) {
    press(Qt::Key_Space, Qt::ControlModifier);
    type(name);
    press(Qt::Key_Return);
  }

  QRect row_of(const QString& node) {
    const auto* list = find<QListWidget>("pipeline");
    return list->visualItemRect(list->findItems(node, Qt::MatchExactly).at(0));
  }

  void select(const QString& node) { click(find("pipeline"), row_of(node).center()); }

  Session session;
  MainWindow window{session};

 private:
  QList<QWidget*> named_;
};

/// Keeps the settings and the copies of unsaved work of this process in that folder.
inline void confine_to(const std::filesystem::path& folder) {
  qputenv("XDG_CONFIG_HOME", (folder / "config").c_str());
  qputenv("XDG_DATA_HOME", (folder / "data").c_str());
  qputenv("QT_QPA_PLATFORM", "xcb");
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
}

}  // namespace sluice::gui
