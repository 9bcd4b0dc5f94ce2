#pragma once

#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/io/vtk/bridge.hpp>

#include "job.hpp"

#include <vtkAlgorithm.h>
#include <vtkDataSet.h>
#include <vtkSMPTools.h>

namespace sluice::bench {

/// A stock filter on as many threads as we have. Each run has a new filter, which `set_up`
/// prepares, so nothing is left from the run before.
template <class Filter, class SetUp>
Peer vtk_peer(const Dataset& dataset, const SetUp& set_up, const std::string& remark = "") {
  // VTK runs on one thread unless it is told otherwise.
  vtkSMPTools::SetBackend("TBB");
  vtkSMPTools::Initialize(thread_count());
  const vtkSmartPointer<vtkDataSet> input = to_vtk(dataset);
  return {vtkSmartPointer<Filter>::New()->GetClassName() + remark, [=] {
            const auto filter =
                std::make_shared<vtkSmartPointer<Filter>>(vtkSmartPointer<Filter>::New());
            (*filter)->SetInputDataObject(input);
            set_up(**filter);
            (*filter)->Update();
            const vtkSmartPointer<vtkDataObject> output = (*filter)->GetOutputDataObject(0);
            return Output{filter, output->GetNumberOfElements(vtkDataObject::POINT),
                          output->GetNumberOfElements(vtkDataObject::CELL)};
          }};
}

}  // namespace sluice::bench
