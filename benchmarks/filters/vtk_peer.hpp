#pragma once

#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/io/vtk/bridge.hpp>

#include "job.hpp"

#include <vtkAlgorithm.h>
#include <vtkDataSet.h>
#include <vtkSMPTools.h>

namespace sluice::bench {

/// VTK runs on one thread unless it is told otherwise.
inline void use_our_threads() {
  vtkSMPTools::SetBackend("TBB");
  vtkSMPTools::Initialize(thread_count());
}

inline Output sizes_of(vtkAlgorithm& filter, std::shared_ptr<const void> owner = nullptr) {
  vtkDataObject* output = filter.GetOutputDataObject(0);
  return {std::move(owner), output->GetNumberOfElements(vtkDataObject::POINT),
          output->GetNumberOfElements(vtkDataObject::CELL)};
}

/// A stock filter on as many threads as we have. Each run has a new filter, which `set_up`
/// prepares, so nothing is left from the run before.
template <class Filter, class SetUp>
Peer vtk_peer(const Dataset& dataset, const SetUp& set_up, const std::string& remark = "") {
  use_our_threads();
  const vtkSmartPointer<vtkDataSet> input = to_vtk(dataset);
  return {vtkSmartPointer<Filter>::New()->GetClassName() + remark, [=] {
            const auto filter =
                std::make_shared<vtkSmartPointer<Filter>>(vtkSmartPointer<Filter>::New());
            (*filter)->SetInputDataObject(input);
            set_up(**filter);
            (*filter)->Update();
            return sizes_of(**filter, filter);
          }};
}

}  // namespace sluice::bench
