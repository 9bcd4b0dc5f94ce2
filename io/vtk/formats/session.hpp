#pragma once

#include <sluice/io/files.hpp>

#include <vtkSmartPointer.h>

#include <mutex>

class vtkAlgorithm;
class vtkDataObject;
class vtkOutputWindow;

namespace sluice::io {

/// HDF5, netCDF and VTK's messages all have state for the whole process, so they take turns.
std::unique_lock<std::recursive_mutex> lock_libraries();

/// Some readers say no more than a warning when data is missing, and others warn of trifles.
enum class Warnings : std::uint8_t { fail, remark };

/// While it lives, VTK's readers print nothing: what they say becomes errors and remarks.
class VtkSession {
 public:
  explicit VtkSession(Warnings warnings, NoteSink note = {});
  ~VtkSession();
  VtkSession(const VtkSession&) = delete;
  VtkSession& operator=(const VtkSession&) = delete;

  /// Reads the header, and returns the times of a series. Both functions throw Error.
  std::vector<double> inform(vtkAlgorithm* reader);
  vtkDataObject* update(vtkAlgorithm* reader, std::optional<double> time = {});

 private:
  class Window;

  void check(vtkAlgorithm* reader, bool succeeded);

  std::unique_lock<std::recursive_mutex> lock_ = lock_libraries();
  Warnings warnings_;
  NoteSink note_;
  vtkSmartPointer<Window> window_;
  vtkSmartPointer<vtkOutputWindow> outer_window_;
  int outer_verbosity_;
};

}  // namespace sluice::io
