#include <sluice/dataflow/text_file.hpp>
#include <sluice/gui/recovery.hpp>
#include <sluice/gui/text.hpp>

#include <QStandardPaths>
#include <QUuid>

namespace sluice::gui {
namespace {

namespace fs = std::filesystem;

/// Null if a living process has it, or there is no such folder.
std::unique_ptr<QLockFile> lock_folder(const fs::path& folder) {
  auto lock = std::make_unique<QLockFile>(qt((folder / "lock").string()));
  lock->setStaleLockTime(0);
  return lock->tryLock() ? std::move(lock) : nullptr;
}

void remove_folder(const fs::path& folder) {
  std::error_code missing;
  for (const char* name : {"pipeline.toml", "origin", ""}) fs::remove(folder / name, missing);
}

fs::path origin_of(const fs::path& folder) {
  std::error_code missing;
  return fs::exists(folder / "origin", missing) ? read_text_file(folder / "origin", 1 << 16) : "";
}

}  // namespace

Recovery::Recovery(Session& session)
    : session_(session),
      folder_(fs::path(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)
                           .toStdString()) /
              "recovery" / QUuid::createUuid().toString(QUuid::Id128).toStdString()) {
  delay_.setSingleShot(true);
  delay_.setInterval(300);
  delay_.callOnTimeout(this, [this] { keep_copy(); });
  session.listen([this] {
    if (!delay_.isActive()) delay_.start();
  });
}

Recovery::~Recovery() {
  writer_.reset();
  lock_.reset();
  remove_folder(folder_);
}

void Recovery::keep_copy() {
  const Document& document = session_.document();
  Pipeline pipeline = session_.pipeline();
  const bool is_needed = document.is_modified() && !pipeline.graph.nodes.empty();
  const std::string state =
      is_needed ? std::to_string(document.serial()) + document.path().string() : "";
  if (std::exchange(kept_, state) == state) return;
  writer_->post("copy", [this, is_needed, pipeline, origin = document.path()]() mutable {
    try {
      if (!is_needed) return remove_folder(folder_);
      fs::create_directories(folder_);
      if (lock_ == nullptr) lock_ = lock_folder(folder_);
      resolve_paths(pipeline);
      write_text_file(folder_ / "origin", origin.string());
      save_pipeline(pipeline, folder_ / "pipeline.toml");
    } catch (const std::exception& error) {
      QMetaObject::invokeMethod(this, [this, cause = std::string(error.what())] {
        session_.announce("No copy of this work is kept against a crash: " + cause);
      });
    }
  });
}

std::optional<fs::path> Recovery::claim_lost_work() {
  std::error_code missing;
  std::map<fs::file_time_type, fs::path, std::greater<>> newest_first;
  for (const fs::path& folder : fs::directory_iterator(folder_.parent_path(), missing)) {
    const auto time = fs::last_write_time(folder / "pipeline.toml", missing);
    if (!missing && folder != folder_) newest_first.emplace(time, folder);
  }
  for (const auto& [time, folder] : newest_first) {
    lost_lock_ = lock_folder(folder);
    if (lost_lock_ != nullptr) return origin_of(lost_folder_ = folder);
  }
  return std::nullopt;
}

Document Recovery::restore() {
  std::vector<std::string> remarks;
  Draft draft = read_draft(lost_folder_ / "pipeline.toml", remarks);
  // The folder becomes this window's, so that there is a copy at every moment.
  writer_ = std::make_unique<Worker>();
  lock_ = std::move(lost_lock_);
  remove_folder(std::exchange(folder_, std::exchange(lost_folder_, {})));
  kept_ = "restored";
  return {std::move(draft), origin_of(folder_), false};
}

void Recovery::discard() {
  lost_lock_.reset();
  remove_folder(std::exchange(lost_folder_, {}));
}

}  // namespace sluice::gui
