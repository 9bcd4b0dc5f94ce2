#pragma once

#include <vtkObject.h>

/// Makes vtkThreshold::New and vtkContourFilter::New give Sluice's classes, in the whole process.
class vtkSluiceOverrides : public vtkObject {
 public:
  vtkTypeMacro(vtkSluiceOverrides, vtkObject)  // NOLINT(bugprone-derived-*)

  /// Turns off other overrides of those two classes, such as Viskores', until Disable.
  static void Enable();
  static void Disable();

 private:
  vtkSluiceOverrides(const vtkSluiceOverrides&) = delete;
  void operator=(const vtkSluiceOverrides&) = delete;
};
