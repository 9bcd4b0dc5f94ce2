#pragma once

#include <vtkDataObjectAlgorithm.h>

#include <memory>

#ifndef __VTK_WRAP__
#include <sluice/dataflow/graph.hpp>

namespace sluice::plugin {
struct Job;
}
#endif

/// What vtkSluicePipeline and vtkSluiceFilter share: running a graph of Sluice's nodes as a VTK
/// algorithm. The input is a dataset or a composite, and is optional where the graph has a source.
class vtkSluiceAlgorithm : public vtkDataObjectAlgorithm {
 public:
  vtkTypeMacro(vtkSluiceAlgorithm, vtkDataObjectAlgorithm)  // NOLINT(bugprone-derived-*)

  /// Sets a parameter to text as it is typed on Sluice's command line. Empty text is the default.
  void SetParameter(const char* key, const char* value);
  void SetParameter(const char* key, double value);
  void RemoveAllParameters();

#ifndef __VTK_WRAP__
  void SetParameter(const std::string& key, const sluice::Value& value);
  const sluice::Settings& GetParameters() const { return Parameters; }
#endif

 protected:
  vtkSluiceAlgorithm();
  ~vtkSluiceAlgorithm() override;

#ifndef __VTK_WRAP__
  /// Throws sluice::Error.
  virtual sluice::plugin::Job DescribeJob() = 0;
#endif

  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

 private:
  vtkSluiceAlgorithm(const vtkSluiceAlgorithm&) = delete;
  void operator=(const vtkSluiceAlgorithm&) = delete;

#ifndef __VTK_WRAP__
  struct State;
  std::unique_ptr<State> Current;
  sluice::Settings Parameters;
#endif
};
