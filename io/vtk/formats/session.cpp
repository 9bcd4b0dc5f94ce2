#include <sluice/algorithms/monitor.hpp>
#include <sluice/io/common/cursor.hpp>
#include <sluice/io/vtk/formats/session.hpp>

#include <vtkAlgorithm.h>
#include <vtkCommand.h>
#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkLogger.h>
#include <vtkOutputWindow.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtk_hdf5.h>

#include <utility>

namespace sluice::io {
namespace {

/// VTK puts its source file on a line before a message, and then the object's class and address.
std::string gist_of(std::string_view text) {
  text.remove_prefix(text.find('\n') + 1);
  if (const std::size_t object = text.find("): ");
      object < 80 && (text.starts_with("vtk") || text.starts_with("(nullptr"))) {
    text.remove_prefix(object + 3);
  }
  std::string gist;
  constexpr std::size_t longest = 400;
  for (const std::string_view word : split_words(text.substr(0, longest))) {
    (gist += gist.empty() ? "" : " ") += word;
  }
  return gist;
}

/// Passes a reader's progress on, and stops it if the monitor says so.
class ProgressRelay {
 public:
  static constexpr std::size_t steps = 1000;

  explicit ProgressRelay(vtkAlgorithm* reader)
      : reader_(reader),
        tag_(reader->AddObserver(vtkCommand::ProgressEvent, this, &ProgressRelay::relay)) {
    monitor_.step_started("read", steps);
  }
  ~ProgressRelay() { reader_->RemoveObserver(tag_); }
  ProgressRelay(const ProgressRelay&) = delete;
  ProgressRelay& operator=(const ProgressRelay&) = delete;

 private:
  void relay() {
    const auto done = std::max(done_, static_cast<std::size_t>(reader_->GetProgress() * steps));
    monitor_.step_advanced(done - std::exchange(done_, done));
    if (monitor_.cancelled()) reader_->SetAbortExecute(1);
  }

  vtkAlgorithm* reader_;
  unsigned long tag_;
  Monitor& monitor_ = current_monitor();
  std::size_t done_ = 0;
};

}  // namespace

class VtkSession::Window final : public vtkOutputWindow {
 public:
  static Window* New() {
    auto* window = new Window;
    window->InitializeObjectBase();
    return window;
  }

  void DisplayText(const char* text) override {
    const std::scoped_lock lock(mutex_);
    (GetCurrentMessageType() == MESSAGE_TYPE_ERROR ? errors : warnings).push_back(gist_of(text));
  }

  std::vector<std::string> errors;
  std::vector<std::string> warnings;

 private:
  std::mutex mutex_;
};

std::unique_lock<std::recursive_mutex> lock_libraries() {
  static std::recursive_mutex mutex;
  std::unique_lock lock(mutex);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return lock;
}

VtkSession::VtkSession(Warnings warnings, NoteSink note)
    : warnings_(warnings),
      note_(std::move(note)),
      window_(vtkSmartPointer<Window>::New()),
      outer_window_(vtkOutputWindow::GetInstance()),
      outer_verbosity_(vtkLogger::GetCurrentVerbosityCutoff()) {
  vtkOutputWindow::SetInstance(window_);
  vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
}

VtkSession::~VtkSession() {
  vtkLogger::SetStderrVerbosity(static_cast<vtkLogger::Verbosity>(outer_verbosity_));
  vtkOutputWindow::SetInstance(outer_window_);
}

void VtkSession::check(vtkAlgorithm* reader, bool succeeded) {
  check_cancelled();
  if (!window_->errors.empty()) fail("{}", window_->errors[0]);
  for (const std::string& warning : std::exchange(window_->warnings, {})) {
    if (warnings_ == Warnings::fail || !succeeded) fail("{}", warning);
    remark(note_, warning);
  }
  if (const unsigned long code = reader->GetErrorCode(); code != vtkErrorCode::NoError) {
    fail("{}", vtkErrorCode::GetStringFromErrorCode(code));
  }
  if (!succeeded) fail("the file is damaged or cut short");
}

std::vector<double> VtkSession::inform(vtkAlgorithm* reader) {
  check(reader, reader->GetExecutive()->UpdateInformation() != 0);
  vtkInformation* output = reader->GetOutputInformation(0);
  auto* const key = vtkStreamingDemandDrivenPipeline::TIME_STEPS();
  const double* times = output->Get(key);
  return {times, times + output->Length(key)};
}

vtkDataObject* VtkSession::update(vtkAlgorithm* reader, std::optional<double> time) {
  const ProgressRelay relay(reader);
  check(reader, (time ? reader->UpdateTimeStep(*time) : reader->GetExecutive()->Update()) != 0);
  return reader->GetOutputDataObject(0);
}

}  // namespace sluice::io
