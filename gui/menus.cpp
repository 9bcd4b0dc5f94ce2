#include <sluice/dataflow/run_settings.hpp>
#include <sluice/gui/main_window.hpp>
#include <sluice/gui/model/offers.hpp>
#include <sluice/gui/model/scripts.hpp>
#include <sluice/gui/panels/panels.hpp>
#include <sluice/gui/text.hpp>
#include <sluice/gui/theme.hpp>
#include <sluice/gui/viewport/viewport.hpp>

#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QMenuBar>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>

namespace sluice::gui {
namespace {

/// A submenu of which one item is ticked.
void add_choices(QMenu* parent, const QString& title, const QStringList& names,
                 const std::function<QString()>& current,
                 const std::function<void(const QString&)>& choose) {
  QMenu* menu = parent->addMenu(title);
  for (const QString& name : names) {
    QAction* action = menu->addAction(name, [name, choose] { choose(name); });
    action->setObjectName(name);
    action->setCheckable(true);
    QObject::connect(menu, &QMenu::aboutToShow,
                     [action, current] { action->setChecked(action->text() == current()); });
  }
}

QString command_name(QString text) {
  return text.remove('&').remove(u'…');
}

}  // namespace

QAction* MainWindow::add_command(QMenu* menu, const QString& text, const QKeySequence& key,
                                 const std::function<void()>& act, const char* icon_name) {
  QAction* action = menu->addAction(text, key, this, act);
  action->setObjectName(command_name(text));
  action->setToolTip(action->objectName() +
                     (key.isEmpty() ? "" : " (" + key.toString(QKeySequence::NativeText) + ")"));
  if (icon_name != nullptr) action->setIcon(icon(icon_name));
  action->setIconVisibleInMenu(false);
  return action;
}

QAction* MainWindow::add_stage_flag(QMenu* menu, const QString& text, const QKeySequence& key,
                                    const std::string& setting, const char* icon_name) {
  const Value usual =
      *std::ranges::find(render::stage_parameters(), setting, &Parameter::name)->default_value;
  const auto is_on = [this, setting, usual] {
    const Settings& settings = session_.view().stage_settings;
    return (settings.contains(setting) ? settings.at(setting) : usual) == true;
  };
  const auto toggle = [this, setting, is_on] {
    session_.edit("change " + setting,
                  [&](Draft& draft) { draft.view.stage_settings[setting] = !is_on(); });
  };
  QAction* action = add_command(menu, text, key, toggle, icon_name);
  action->setCheckable(true);
  session_.listen([action, is_on] { action->setChecked(is_on()); });
  return action;
}

void MainWindow::build_file_menu() {
  QMenu* menu = menuBar()->addMenu("&File");
  add_command(menu, "&New", QKeySequence::New,
              [this] { files_.after_saving_work([this] { session_.replace({}); }); });
  add_command(menu, "&Open…", QKeySequence::Open, [this] { files_.ask_to_open(); }, "open");
  add_command(menu, "Open &Folder…", {}, [this] { files_.ask_to_open_folder(); });
  QMenu* recent = menu->addMenu("Open &Recent");
  recent->setObjectName("recent");
  connect(menu, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString& path : Files::recent()) {
      recent->addAction(plain_menu_text(path), [this, path] { files_.open(path.toStdString()); });
    }
    recent->setEnabled(!recent->isEmpty());
  });
  QMenu* examples = menu->addMenu("Open E&xample");
  for (const std::filesystem::path& path : example_pipelines()) {
    examples->addAction(plain_menu_text(title_of(path.stem().string())),
                        [this, path] { files_.open_example(path); });
  }
  add_command(menu, "Re&load", Qt::Key_F5, [this] { session_.reload(); });
  menu->addSeparator();
  const std::array need_nodes{
      add_command(
          menu, "&Save Pipeline", QKeySequence::Save, [this] { files_.save(); }, "save"),
      add_command(menu, "Save Pipeline &As…", Qt::CTRL | Qt::SHIFT | Qt::Key_S,
                  [this] { files_.save_as(); }),
      add_command(menu, "&Export Data…", Qt::CTRL | Qt::Key_E, [this] { files_.export_data(); }),
      add_command(
          menu, "Save Screens&hot…", Qt::CTRL | Qt::SHIFT | Qt::Key_E,
          [this] { files_.export_screenshot(*viewport_); }, "camera")};
  session_.listen([this, need_nodes] {
    for (QAction* action : need_nodes) action->setEnabled(!session_.graph().nodes.empty());
  });
  menu->addSeparator();
  add_command(menu, "&Quit", Qt::CTRL | Qt::Key_Q, [this] { close(); });
}

void MainWindow::build_edit_menu() {
  QMenu* menu = menuBar()->addMenu("&Edit");
  QAction* undo =
      add_command(menu, "&Undo", Qt::CTRL | Qt::Key_Z, [this] { session_.undo(); }, "undo");
  QAction* redo = add_command(
      menu, "&Redo", Qt::CTRL | Qt::SHIFT | Qt::Key_Z, [this] { session_.redo(); }, "redo");
  redo->setShortcuts({redo->shortcut(), Qt::CTRL | Qt::Key_Y});
  session_.listen([this, undo, redo] {
    const Document& document = session_.document();
    for (const auto& [action, label] :
         {std::pair(undo, document.undo_label()), {redo, document.redo_label()}}) {
      action->setEnabled(!label.empty());
      action->setText('&' + action->objectName() + ' ' + plain_menu_text(qt(label)));
    }
  });
  menu->addSeparator();
  const auto copy = [this](std::string (*spell)(Pipeline), const char* what) {
    return [this, spell, what] {
      QApplication::clipboard()->setText(qt(spell(session_.document().draft().pipeline)));
      session_.announce(std::string("Copied the pipeline as ") + what);
    };
  };
  add_command(menu, "Copy as &Command Line", Qt::CTRL | Qt::SHIFT | Qt::Key_C,
              copy(to_command_line, "a command line"));
  add_command(menu, "Copy as &Python", Qt::CTRL | Qt::SHIFT | Qt::Key_P, copy(to_python, "Python"));
}

void MainWindow::build_pipeline_menu() {
  QMenu* menu = menuBar()->addMenu("&Pipeline");
  const auto choose = [this] { choose_filter(session_, this, pages_->mapToGlobal(QPoint(8, 8))); };
  QAction* add = add_command(menu, "&Add Filter…", Qt::CTRL | Qt::Key_Space, choose, "add");
  add->setShortcuts({add->shortcut(), Qt::CTRL | Qt::Key_K});
  menu->addActions(pipeline_panel_->actions());
  pipeline_panel_->insertAction(pipeline_panel_->actions().front(), add);
  menu->addSeparator();
  add_command(menu, "&Write Outputs…", Qt::CTRL | Qt::Key_Return,
              [this] { files_.write_outputs(""); });
  QStringList devices;
  for (const std::string& name :
       std::ranges::find(run_parameters(), "device", &Parameter::name)->choices)
    devices << qt(name);
  add_choices(
      menu, "De&vice", devices,
      [this] { return qt(to_run_options(session_.document().draft().pipeline.run).device); },
      [this](const QString& name) {
        session_.edit("change the device", [&](Draft& draft) {
          put(draft.pipeline.run, "device",
              name == "auto" ? std::nullopt : std::optional<Value>(name.toStdString()));
        });
      });
}

void MainWindow::build_view_menu() {
  QMenu* menu = menuBar()->addMenu("&View");
  add_command(menu, "&Frame All", Qt::Key_F, [this] { viewport_->frame(); }, "frame");
  QMenu* sides = menu->addMenu("&Look From");
  const auto look_from = [&](const QString& text, const QKeySequence& key, const Vector& side,
                             const char* icon_name = nullptr) {
    add_command(
        sides, text, key, [this, side] { viewport_->frame(side); }, icon_name)
        ->setToolTip("Look from " + text.toLower() + " (" + key.toString() + ")");
  };
  for (const auto& [key, side] :
       {std::pair(Qt::Key_X, Vector{1, 0, 0}), {Qt::Key_Y, {0, 1, 0}}, {Qt::Key_Z, {0, 0, 1}}}) {
    look_from('+' + QKeySequence(key).toString(), key, side);
    look_from(u'−' + QKeySequence(key).toString(), Qt::SHIFT | key, side * -1);
  }
  look_from("A Corner", Qt::Key_C, render::corner_side, "cube");
  add_command(menu, "Turn Left", Qt::Key_BracketLeft, [this] { viewport_->roll(-90); });
  add_command(menu, "Turn Right", Qt::Key_BracketRight, [this] { viewport_->roll(90); });
  menu->addSeparator();
  add_stage_flag(menu, "&Parallel Projection", Qt::Key_O, "parallel", "parallel");
  add_stage_flag(menu, "&Axes", Qt::Key_A, "axes");
  add_stage_flag(menu, "Coordinate &Grid", Qt::Key_G, "grid", "grid");
  QAction* planes = add_command(menu, "&Cutting Plane", Qt::Key_P, [] {});
  planes->setCheckable(true);
  planes->setChecked(true);
  connect(planes, &QAction::toggled, this, [this](bool is_on) { viewport_->show_planes(is_on); });
  menu->addSeparator();
  add_choices(
      menu, "&Background", {"theme's", "white", "black"},
      [this] {
        const Settings& settings = session_.view().stage_settings;
        return settings.contains("background") ? qt(to_text(settings.at("background"))) : "theme's";
      },
      [this](const QString& name) {
        session_.edit("change the background", [&](Draft& draft) {
          put(draft.view.stage_settings, "background",
              name == "theme's" ? std::nullopt : std::optional<Value>(name.toStdString()));
        });
      });
}

void MainWindow::build_window_menu() {
  QMenu* menu = menuBar()->addMenu("&Window");
  int digit = Qt::Key_1;
  for (const char* title :
       {"Pipeline", "Properties", "Display", "Information", "Spreadsheet", "Plot"}) {
    QAction* toggle = findChild<QDockWidget*>(title)->toggleViewAction();
    toggle->setShortcut(Qt::CTRL | static_cast<Qt::Key>(digit++));
    toggle->setIconVisibleInMenu(false);
    menu->addAction(toggle);
  }
  add_command(menu, "&Reset Layout", {}, [this] {
    hidden_layout_ = usual_layout_;
    if (welcome_ == nullptr) restoreState(usual_layout_);
  });
  menu->addSeparator();
  add_choices(
      menu, "&Theme", {"system", "light", "dark"},
      [] { return QSettings().value("theme", "system").toString(); },
      [](const QString& name) {
        QSettings().setValue("theme", name);
        apply_theme(name);
      });
}

void MainWindow::build_tool_bar() {
  tool_bar_ = addToolBar("Tool Bar");
  tool_bar_->setObjectName("tools");
  tool_bar_->setMovable(false);
  tool_bar_->setIconSize({20, 20});
  tool_bar_->toggleViewAction()->setVisible(false);
  const auto add_with_text = [&](QAction* action) {
    tool_bar_->addAction(action);
    static_cast<QToolButton*>(tool_bar_->widgetForAction(action))
        ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  };
  for (const QString name : {"Open",
                             "Save Pipeline",
                             "",
                             "Undo",
                             "Redo",
                             "",
                             "Add Filter",
                             "",
                             "Frame All",
                             "+X",
                             "−X",
                             "+Y",
                             "−Y",
                             "+Z",
                             "−Z",
                             "A Corner",
                             "",
                             "Parallel Projection",
                             "Coordinate Grid",
                             "Save Screenshot",
                             ""}) {
    if (name.isEmpty()) {
      tool_bar_->addSeparator();
    } else if (name == "Add Filter") {
      findChild<QAction*>(name)->setIconText(name);
      add_with_text(findChild<QAction*>(name));
    } else {
      tool_bar_->addAction(findChild<QAction*>(name));
    }
  }
  for (const auto& [dock, icon_name] : {std::pair(spreadsheet_, "table"), {plot_, "plot"}}) {
    dock->toggleViewAction()->setIcon(icon(icon_name));
    add_with_text(dock->toggleViewAction());
  }
}

}  // namespace sluice::gui
