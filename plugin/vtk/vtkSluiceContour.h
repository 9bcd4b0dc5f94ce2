#pragma once

#include <vtkContourFilter.h>

/// vtkContourFilter, with its settings and defaults, done by Sluice.
class vtkSluiceContour : public vtkContourFilter {
 public:
  static vtkSluiceContour* New();
  vtkTypeMacro(vtkSluiceContour, vtkContourFilter)  // NOLINT(bugprone-derived-*)

  /// Whether the last execution went to the stock filter, for a setting or a cell that Sluice
  /// lacks.
  vtkGetMacro(UsedStockFilter, bool);

  /// Whether an input without the array is an error, or gives an empty output as in VTK. It never
  /// is for one block of several.
  vtkSetMacro(MissingArrayIsError, bool);
  vtkGetMacro(MissingArrayIsError, bool);

 protected:
  vtkSluiceContour() = default;

  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

 private:
  vtkSluiceContour(const vtkSluiceContour&) = delete;
  void operator=(const vtkSluiceContour&) = delete;

  bool UsedStockFilter = false;
  bool MissingArrayIsError = true;
};
