#pragma once

#include <sluice/gui/files.hpp>
#include <sluice/gui/recovery.hpp>

#include <QMainWindow>

class QLabel;
class QStackedWidget;

namespace sluice::gui {

class Banner;

/// Gives the application its name, style and font, and that theme, or else the remembered one.
void set_up_application(const QString& theme_name = {});

class MainWindow : public QMainWindow {
 public:
  /// With `remembers`, it opens as it was last closed, and offers what a crash left.
  explicit MainWindow(Session& session, bool remembers = true);

  void open(const std::vector<std::filesystem::path>& paths) { files_.open_all(paths); }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  // In main_window.cpp.
  void build_centre();
  void build_docks();
  void build_status_bar();
  QDockWidget* add_dock(const QString& title, QWidget* content, Qt::DockWidgetArea area);
  void offer_lost_work();
  void refresh();
  void show_workspace(bool is_shown);
  void reveal_table();

  // In menus.cpp.
  QAction* add_command(QMenu* menu, const QString& text, const QKeySequence& key,
                       const std::function<void()>& act, const char* icon_name = nullptr);
  QAction* add_stage_flag(QMenu* menu, const QString& text, const QKeySequence& key,
                          const std::string& setting, const char* icon_name = nullptr);
  void build_file_menu();
  void build_edit_menu();
  void build_pipeline_menu();
  void build_view_menu();
  void build_window_menu();
  void build_tool_bar();

  Session& session_;
  bool remembers_;
  Files files_;
  Recovery recovery_;
  QStackedWidget* pages_ = nullptr;
  QWidget* welcome_ = nullptr;
  Viewport* viewport_ = nullptr;
  Banner* error_banner_ = nullptr;
  Banner* offer_banner_ = nullptr;
  QWidget* pipeline_panel_ = nullptr;
  QDockWidget* spreadsheet_ = nullptr;
  QDockWidget* plot_ = nullptr;
  QToolBar* tool_bar_ = nullptr;
  QByteArray usual_layout_;
  /// The docks' places while the welcome page hides them.
  QByteArray hidden_layout_;
  std::string revealed_table_;
  /// A complaint goes with the next edit.
  std::uint64_t complained_at_ = 0;
  bool may_close_ = false;
};

}  // namespace sluice::gui
