#pragma once

#include <sluice/gui/session.hpp>

#include <QStringList>

class QWidget;

namespace sluice::gui {

class Viewport;

/// Opening, saving and exporting, with the questions that go with them.
class Files {
 public:
  Files(Session& session, QWidget* window) : session_(session), window_(window) {}

  /// Data joins the pipeline, and a pipeline file replaces it.
  void open(const std::filesystem::path& path);
  /// Three or more files whose names differ only in a number are one series.
  void open_all(const std::vector<std::filesystem::path>& paths);
  /// As a copy, so that saving leaves the example alone.
  void open_example(const std::filesystem::path& path);
  void ask_to_open();
  void ask_to_open_folder();

  /// Goes ahead at once unless there is unsaved work, and else once that is saved or given up.
  void after_saving_work(const std::function<void()>& go_ahead);
  void save(const std::function<void()>& then = {});
  void save_as(const std::function<void()>& then = {});

  void export_data();
  void export_screenshot(Viewport& viewport);
  /// Runs that node, or with no name every one that writes, once the user has seen the paths.
  void write_outputs(const std::string& node);

  /// The latest first.
  static QStringList recent();

 private:
  void load(const std::filesystem::path& path, bool is_copy);
  void save_to(const std::filesystem::path& path, const std::function<void()>& then);
  QString suggested_name() const;

  Session& session_;
  QWidget* window_;
};

}  // namespace sluice::gui
