#pragma once

#include <vtkThreshold.h>

/// vtkThreshold, with its settings and defaults, done by Sluice.
class vtkSluiceThreshold : public vtkThreshold {
 public:
  static vtkSluiceThreshold* New();
  vtkTypeMacro(vtkSluiceThreshold, vtkThreshold)  // NOLINT(bugprone-derived-*)

  /// Whether the last execution went to the stock filter, for a setting or a cell that Sluice
  /// lacks.
  vtkGetMacro(UsedStockFilter, bool);

  /// Whether an input without the array is an error, or gives an empty output as in VTK. It never
  /// is for one block of several.
  vtkSetMacro(MissingArrayIsError, bool);
  vtkGetMacro(MissingArrayIsError, bool);

 protected:
  vtkSluiceThreshold() = default;

  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

 private:
  vtkSluiceThreshold(const vtkSluiceThreshold&) = delete;
  void operator=(const vtkSluiceThreshold&) = delete;

  bool UsedStockFilter = false;
  bool MissingArrayIsError = true;
};
