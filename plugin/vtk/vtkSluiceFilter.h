#pragma once

#include "vtkSluiceAlgorithm.h"

#include <string>

/// Any one of Sluice's filters, by its name. A second input, as that of `probe`, goes to port 1.
class vtkSluiceFilter : public vtkSluiceAlgorithm {
 public:
  static vtkSluiceFilter* New();
  vtkTypeMacro(vtkSluiceFilter, vtkSluiceAlgorithm)  // NOLINT(bugprone-derived-*)

  vtkSetStdStringFromCharMacro(Filter);
  vtkGetCharFromStdStringMacro(Filter);

 protected:
  vtkSluiceFilter() { SetNumberOfInputPorts(2); }

#ifndef __VTK_WRAP__
  sluice::plugin::Job DescribeJob() override;
#endif

 private:
  vtkSluiceFilter(const vtkSluiceFilter&) = delete;
  void operator=(const vtkSluiceFilter&) = delete;

  std::string Filter;
};
