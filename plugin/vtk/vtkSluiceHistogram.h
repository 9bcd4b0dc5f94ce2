#pragma once

#include <vtkExtractHistogram.h>

/// vtkExtractHistogram, with its settings and defaults, done by Sluice. Values outside the range,
/// and NaN, go to the field data `below`, `above` and `nan` instead of the end bins.
class vtkSluiceHistogram : public vtkExtractHistogram {
 public:
  static vtkSluiceHistogram* New();
  vtkTypeMacro(vtkSluiceHistogram, vtkExtractHistogram)  // NOLINT(bugprone-derived-*)

  /// Whether the last execution went to the stock filter, for a setting or a cell that Sluice
  /// lacks.
  vtkGetMacro(UsedStockFilter, bool);

 protected:
  vtkSluiceHistogram() = default;

  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

 private:
  vtkSluiceHistogram(const vtkSluiceHistogram&) = delete;
  void operator=(const vtkSluiceHistogram&) = delete;

  bool UsedStockFilter = false;
};
