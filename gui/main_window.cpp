#include <sluice/dataflow/names.hpp>
#include <sluice/gui/main_window.hpp>
#include <sluice/gui/model/curves.hpp>
#include <sluice/gui/panels/panels.hpp>
#include <sluice/gui/text.hpp>
#include <sluice/gui/theme.hpp>
#include <sluice/gui/viewport/viewport.hpp>
#include <sluice/gui/widgets/banner.hpp>

#include <QApplication>
#include <QCloseEvent>
#include <QDockWidget>
#include <QMimeData>
#include <QProgressBar>
#include <QProxyStyle>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QStyleHints>
#include <QToolBar>
#include <QToolButton>
#include <QVBoxLayout>

namespace sluice::gui {
namespace {

/// A click on a slider's groove brings its handle there.
class JumpingSliders : public QProxyStyle {
 public:
  using QProxyStyle::QProxyStyle;

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* details) const override {
    return hint == SH_Slider_AbsoluteSetButtons
               ? static_cast<int>(Qt::LeftButton)
               : QProxyStyle::styleHint(hint, option, widget, details);
  }
};

QWidget* scrolling(QWidget* content) {
  auto* area = new QScrollArea;
  area->setWidgetResizable(true);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setMinimumWidth(250);
  area->setWidget(content);
  return area;
}

/// Says whose panel it is.
QWidget* title_bar(QDockWidget* dock, Session* session) {
  auto* bar = new QFrame;
  bar->setProperty("role", "title bar");
  QLabel* subject = plain_label({}, "faint");
  subject->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  if (session != nullptr)
    session->listen([=] { subject->setText(qt(printable(session->selected()))); });
  auto* cross = new QToolButton;
  cross->setIcon(icon("close"));
  cross->setIconSize({13, 13});
  cross->setToolTip("Hide; the Window menu shows it again");
  cross->setFocusPolicy(Qt::NoFocus);
  QObject::connect(cross, &QToolButton::clicked, dock, &QWidget::close);
  auto* row = new QHBoxLayout(bar);
  row->setContentsMargins(12, 2, 4, 2);
  row->setSpacing(8);
  row->addWidget(plain_label(dock->windowTitle(), "heading"));
  row->addWidget(subject, 1);
  row->addWidget(cross);
  return bar;
}

/// Work that is over in a moment shows no progress, which would only flicker.
class ProgressDisplay : public QWidget {
 public:
  explicit ProgressDisplay(Session& session) : session_(session) {
    setObjectName("progress");
    bar_->setTextVisible(false);
    bar_->setFixedWidth(160);
    auto* cancel = new QPushButton("Cancel");
    cancel->setObjectName("cancel");
    cancel->setProperty("role", "narrow");
    cancel->setShortcut(Qt::Key_Escape);
    connect(cancel, &QPushButton::clicked, this, [this] { session_.cancel(); });
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 6, 0);
    row->addWidget(text_);
    row->addWidget(bar_);
    row->addWidget(cancel);
    clock_.setInterval(120);
    clock_.callOnTimeout(this, [this] { poll(); });
    session.listen([this] {
      if (!clock_.isActive()) clock_.start();
      if (session_.results().get() != std::exchange(results_, session_.results().get()))
        busy_polls_ = 0;
    });
  }

 private:
  void poll() {
    const std::optional<Activity> activity = session_.activity();
    busy_polls_ = activity ? busy_polls_ + 1 : 0;
    setVisible(busy_polls_ > 1);
    if (session_.is_idle()) clock_.stop();
    if (!activity) return;
    text_->setText(qt(activity->text).left(80));
    bar_->setValue(static_cast<int>(100 * activity->fraction));
  }

  Session& session_;
  QLabel* text_ = plain_label();
  QProgressBar* bar_ = new QProgressBar;
  QTimer clock_;
  const Results* results_ = nullptr;
  int busy_polls_ = 0;
};

}  // namespace

void set_up_application(const QString& theme_name) {
  QApplication::setOrganizationName("sluice");
  QApplication::setApplicationName("viewer");
  QApplication::setDesktopFileName("sluice");
  QApplication::setWindowIcon(QIcon(":/resources/sluice.svg"));
  QApplication::setStyle(new JumpingSliders("Fusion"));
  // Without a desktop to name a font, Qt falls back on a small and wide one.
  if (QApplication::font().family() == "Sans Serif")
    QApplication::setFont(QFont({"Inter", "Ubuntu", "Sans Serif"}, 10));
  const auto apply = [theme_name] {
    apply_theme(theme_name.isEmpty() ? QSettings().value("theme").toString() : theme_name);
  };
  apply();
  QObject::connect(QApplication::styleHints(), &QStyleHints::colorSchemeChanged, apply);
}

MainWindow::MainWindow(Session& session, bool remembers)
    : session_(session), remembers_(remembers), files_(session, this), recovery_(session) {
  setAcceptDrops(true);
  resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
  // First, so that the panels find themselves visible when they are told.
  session.listen([this] { refresh(); });
  build_centre();
  build_docks();
  build_status_bar();
  build_file_menu();
  build_edit_menu();
  build_pipeline_menu();
  build_view_menu();
  build_window_menu();
  build_tool_bar();
  usual_layout_ = saveState();
  if (remembers) {
    const QSettings settings;
    restoreGeometry(settings.value("geometry").toByteArray());
    restoreState(settings.value("layout").toByteArray());
    offer_lost_work();
  }
  session.changed();
}

void MainWindow::build_centre() {
  error_banner_ = new Banner("complaint", true);
  offer_banner_ = new Banner("offer", false);
  session_.complain = [this](const std::string& message) {
    error_banner_->post(message);
    complained_at_ = session_.document().serial();
  };
  viewport_ = new Viewport(session_);
  pages_ = new QStackedWidget;
  pages_->addWidget(viewport_);
  auto* column = new QVBoxLayout(new QWidget);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  column->addWidget(offer_banner_);
  column->addWidget(error_banner_);
  column->addWidget(pages_, 1);
  column->addWidget(make_time_bar(session_));
  setCentralWidget(column->parentWidget());
}

QDockWidget* MainWindow::add_dock(const QString& title, QWidget* content, Qt::DockWidgetArea area) {
  auto* dock = new QDockWidget(title);
  dock->setObjectName(title);
  dock->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetClosable);
  const bool follows_selection = title != "Pipeline" && title != "Plot";
  dock->setTitleBarWidget(title_bar(dock, follows_selection ? &session_ : nullptr));
  dock->setWidget(content);
  content->setAutoFillBackground(true);
  addDockWidget(area, dock);
  return dock;
}

void MainWindow::build_docks() {
  setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
  setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
  setAnimated(false);
  const auto write = [this](const std::string& node) { files_.write_outputs(node); };
  pipeline_panel_ = make_pipeline_panel(session_);
  QDockWidget* pipeline = add_dock("Pipeline", pipeline_panel_, Qt::LeftDockWidgetArea);
  QDockWidget* properties = add_dock(
      "Properties", scrolling(make_properties_panel(session_, write)), Qt::LeftDockWidgetArea);
  QDockWidget* display =
      add_dock("Display", scrolling(make_display_panel(session_)), Qt::RightDockWidgetArea);
  QDockWidget* information =
      add_dock("Information", make_information_panel(session_), Qt::RightDockWidgetArea);
  spreadsheet_ =
      add_dock("Spreadsheet", make_spreadsheet_panel(session_), Qt::BottomDockWidgetArea);
  plot_ = add_dock("Plot", make_plot_panel(session_), Qt::BottomDockWidgetArea);
  resizeDocks({pipeline, display}, {310, 290}, Qt::Horizontal);
  resizeDocks({pipeline, properties, display, information, spreadsheet_, plot_},
              {320, 490, 400, 410, 260, 260}, Qt::Vertical);
  spreadsheet_->hide();
  plot_->hide();
}

void MainWindow::build_status_bar() {
  statusBar()->setSizeGripEnabled(false);
  auto* progress = new ProgressDisplay(session_);
  statusBar()->setFixedHeight(progress->sizeHint().height() + 6);
  statusBar()->addPermanentWidget(progress);
  progress->hide();
  session_.announce = [this](const std::string& message) {
    statusBar()->showMessage(qt(message), 8000);
  };
}

void MainWindow::offer_lost_work() {
  const std::optional<std::filesystem::path> origin = recovery_.claim_lost_work();
  if (!origin) return;
  const auto restore = [this] {
    try {
      session_.replace(recovery_.restore());
    } catch (const Error& error) {
      session_.complain(error.what());
    }
  };
  offer_banner_->post("Sluice ended last time with unsaved work" +
                          (origin->empty() ? "" : " on " + origin->filename().string()) + '.',
                      {{"Restore", [this, restore] { files_.after_saving_work(restore); }},
                       {"Discard It", [this] { recovery_.discard(); }}});
}

void MainWindow::refresh() {
  const Document& document = session_.document();
  const std::vector<Node>& nodes = session_.graph().nodes;
  const std::string name = !document.path().empty() ? document.path().filename().string()
                           : nodes.empty()          ? ""
                                                    : nodes.front().name;
  setWindowTitle(name.empty() ? "Sluice[*]" : qt(name).replace("[*]", "[*][*]") + "[*] — Sluice");
  setWindowModified(document.is_modified() && !nodes.empty());
  if (document.serial() != complained_at_) error_banner_->hide();
  show_workspace(!nodes.empty());
  reveal_table();
}

void MainWindow::show_workspace(bool is_shown) {
  if (is_shown == (welcome_ == nullptr)) return;
  if (is_shown) {
    std::exchange(welcome_, nullptr)->deleteLater();
    pages_->setCurrentWidget(viewport_);
    restoreState(hidden_layout_);
    viewport_->setFocus();
    return;
  }
  hidden_layout_ = saveState();
  for (QDockWidget* dock : findChildren<QDockWidget*>()) dock->hide();
  tool_bar_->hide();
  welcome_ = make_welcome_page(
      {[this] { files_.ask_to_open(); }, [this](const auto& path) { files_.open(path); },
       [this](const auto& path) { files_.open_example(path); }},
      Files::recent());
  pages_->setCurrentIndex(pages_->addWidget(welcome_));
}

/// A table has nothing to show in the 3D view, so selecting one opens a panel that can show it.
void MainWindow::reveal_table() {
  const Table* table = session_.outcome(session_.selected()).table();
  const std::string name = table == nullptr ? "" : session_.selected();
  if (std::exchange(revealed_table_, name) == name || table == nullptr) return;
  QDockWidget* dock = is_worth_plotting(*table) ? plot_ : spreadsheet_;
  dock->show();
  dock->raise();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!may_close_ && session_.document().is_modified() && !session_.graph().nodes.empty()) {
    event->ignore();
    return files_.after_saving_work([this] {
      may_close_ = true;
      close();
    });
  }
  if (!remembers_) return;
  QSettings settings;
  settings.setValue("geometry", saveGeometry());
  settings.setValue("layout", welcome_ == nullptr ? saveState() : hidden_layout_);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
    event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  std::vector<std::filesystem::path> paths;
  for (const QUrl& url : event->mimeData()->urls()) {
    if (url.isLocalFile()) paths.emplace_back(url.toLocalFile().toStdString());
  }
  open(paths);
  // A file manager would delete what it took to be moved.
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

}  // namespace sluice::gui
