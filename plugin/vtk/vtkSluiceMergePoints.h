#pragma once

#include <vtkStaticCleanPolyData.h>

/// vtkStaticCleanPolyData, with its settings and defaults, done by Sluice. It also stands for
/// vtkStaticCleanUnstructuredGrid, whose result GetOutputDataObject(0) gives.
class vtkSluiceMergePoints : public vtkStaticCleanPolyData {
 public:
  static vtkSluiceMergePoints* New();
  vtkTypeMacro(vtkSluiceMergePoints, vtkStaticCleanPolyData)  // NOLINT(bugprone-derived-*)

  /// Whether the last execution went to the stock filter, for a setting or a cell that Sluice
  /// lacks.
  vtkGetMacro(UsedStockFilter, bool);

  vtkTypeBool ProcessRequest(vtkInformation* request, vtkInformationVector** inputs,
                             vtkInformationVector* outputs) override;

 protected:
  vtkSluiceMergePoints() = default;

  int FillInputPortInformation(int port, vtkInformation* info) override;
  int FillOutputPortInformation(int port, vtkInformation* info) override;
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

 private:
  vtkSluiceMergePoints(const vtkSluiceMergePoints&) = delete;
  void operator=(const vtkSluiceMergePoints&) = delete;

  void CleanGridWithStockFilter(vtkDataObject* input, vtkDataObject* output);

  bool UsedStockFilter = false;
};
