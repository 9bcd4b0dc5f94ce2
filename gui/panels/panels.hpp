#pragma once

#include <sluice/gui/session.hpp>

#include <QWidget>

// Each panel follows the session by itself.

namespace sluice::gui {

/// The graph, with each node's state. Its actions work on the selected node.
QWidget* make_pipeline_panel(Session& session);

/// The selected node's inputs and parameters. `write` runs a node that writes.
QWidget* make_properties_panel(Session& session, std::function<void(const std::string&)> write);

/// How the selected node is drawn.
QWidget* make_display_panel(Session& session);

/// What the selected node's output holds, and its blocks.
QWidget* make_information_panel(Session& session);

QWidget* make_spreadsheet_panel(Session& session);

/// Of the selected table, or else of one that is made from the selected mesh.
QWidget* make_plot_panel(Session& session);

/// Hidden unless the data is a series.
QWidget* make_time_bar(Session& session);

/// Pops up at a point of the screen, and adds the filter that is chosen after the selected node.
void choose_filter(Session& session, QWidget* parent, QPoint place);

struct WelcomeActions {
  std::function<void()> ask_to_open;
  std::function<void(const std::filesystem::path&)> open;
  std::function<void(const std::filesystem::path&)> open_example;
};
QWidget* make_welcome_page(const WelcomeActions& actions, const QStringList& recent);

/// The pipelines that come with Sluice, in order of name.
std::vector<std::filesystem::path> example_pipelines();

/// A panel that does no work while it is hidden.
class Panel : public QWidget {
 protected:
  explicit Panel(Session& session) : session_(session) {
    session.listen([this] {
      if (isVisible()) refresh();
    });
  }

  virtual void refresh() = 0;
  void showEvent(QShowEvent* /*event*/) override { refresh(); }

  Session& session_;
};

}  // namespace sluice::gui
