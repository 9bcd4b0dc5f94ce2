#pragma once

#include "vtkSluiceAlgorithm.h"

#include <string>

/// Runs a pipeline file. Parameters are named NODE.KEY, and override those of the file.
class vtkSluicePipeline : public vtkSluiceAlgorithm {
 public:
  static vtkSluicePipeline* New();
  vtkTypeMacro(vtkSluicePipeline, vtkSluiceAlgorithm)  // NOLINT(bugprone-derived-*)

  vtkSetStdStringFromCharMacro(FileName);
  vtkGetCharFromStdStringMacro(FileName);

  /// The node that this algorithm's input replaces, if it has one. By default the first source.
  vtkSetStdStringFromCharMacro(InputNode);
  vtkGetCharFromStdStringMacro(InputNode);

  /// The node whose result is the output. By default what the first `write` takes, or else the
  /// last.
  vtkSetStdStringFromCharMacro(OutputNode);
  vtkGetCharFromStdStringMacro(OutputNode);

  /// Whether each execution also writes the pipeline's output files. Off by default.
  vtkSetMacro(WriteFiles, bool);
  vtkGetMacro(WriteFiles, bool);
  vtkBooleanMacro(WriteFiles, bool);

 protected:
  vtkSluicePipeline() = default;

#ifndef __VTK_WRAP__
  sluice::plugin::Job DescribeJob() override;
#endif

 private:
  vtkSluicePipeline(const vtkSluicePipeline&) = delete;
  void operator=(const vtkSluicePipeline&) = delete;

  std::string FileName;
  std::string InputNode;
  std::string OutputNode;
  bool WriteFiles = false;
};
