#pragma once

#include <sluice/gui/session.hpp>

#include <QLockFile>

namespace sluice::gui {

/// Keeps a copy of unsaved work in a locked folder, and removes it on an orderly exit. A folder
/// whose process has gone is what a crash left behind.
class Recovery : public QObject {
 public:
  explicit Recovery(Session& session);
  ~Recovery() override;

  /// Takes the latest work that was left behind, so that no other window offers it too. No value if
  /// there is none; else the file that it belongs to, which is empty if it was never saved.
  std::optional<std::filesystem::path> claim_lost_work();
  /// Throws Error.
  Document restore();
  void discard();

 private:
  void keep_copy();

  Session& session_;
  std::filesystem::path folder_;
  std::unique_ptr<QLockFile> lock_;
  std::filesystem::path lost_folder_;
  std::unique_ptr<QLockFile> lost_lock_;
  std::string kept_;
  QTimer delay_;
  std::unique_ptr<Worker> writer_ = std::make_unique<Worker>();
};

}  // namespace sluice::gui
