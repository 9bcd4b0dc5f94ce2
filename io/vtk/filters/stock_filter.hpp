#pragma once

// Makes a node of one of VTK's own filters. The node's file is compiled twice. Without VTK it
// declares the node, so that programs list it and start without loading VTK. In the module that has
// VTK, it registers the way to run the filter.

#include <sluice/dataflow/declare.hpp>

#include <typeindex>

// clang-format off
#ifdef SLUICE_IN_VTK_MODULE
#define SLUICE_VTK_HEADER(file) <file>
#define SLUICE_STOCK_SIDE with_vtk
#include <vtkNew.h>
#else
#define SLUICE_VTK_HEADER(file) <cstddef>
#define SLUICE_STOCK_SIDE without_vtk
#endif
// clang-format on

class vtkAlgorithm;

namespace sluice {

/// Where the fields of a stock filter's result come from.
enum class StockFields : std::uint8_t {
  from_filter,
  /// For a filter that loses them: from the input's nearest point, and a cell that uses it.
  from_nearest
};

namespace io {

using StockRunner = std::function<Dataset(const Dataset&, const void* options)>;

void add_stock_runner(std::type_index options_type, StockRunner runner);
/// Loads VTK. Throws Error if this build has none.
const StockRunner& stock_runner(std::type_index options_type);

/// In the module. VTK's errors become Error, and its progress goes to the monitor.
Dataset run_algorithm(vtkAlgorithm* algorithm, const Dataset& input, StockFields fields);

}  // namespace io

/// Runs the stock filter that has these options, on the host.
template <class Options>
Dataset run_in_vtk(const Dataset& input, const Options& options, const Device&) {
  return io::stock_runner(typeid(Options))(input, &options);
}

template <class Options>
struct StockUse {
  /// What the node does with each block. One of its own prepares the input, calls run_in_vtk, and
  /// mends the result.
  Dataset (*apply)(const Dataset&, const Options&, const Device&) = run_in_vtk<Options>;
  StockFields fields = StockFields::from_filter;
};

inline namespace SLUICE_STOCK_SIDE {

/// `set_up(auto& filter, const Options&)` calls the filter's setters. Being generic, it is compiled
/// only where the class is known. Options is a struct of this node's own, in no unnamed namespace.
template <class Filter, class Options>
struct StockFilter {
  template <class SetUp>
  StockFilter([[maybe_unused]] const Declare<Options>& declaration, [[maybe_unused]] SetUp set_up,
              const StockUse<Options>& use = {}) {
#ifdef SLUICE_IN_VTK_MODULE
    io::add_stock_runner(typeid(Options), [=](const Dataset& input, const void* options) {
      const vtkNew<Filter> filter;
      set_up(*filter.Get(), *static_cast<const Options*>(options));
      return io::run_algorithm(filter, input, use.fields);
    });
#else
    Declare<Options>(declaration).runs_on_host().needs_whole_dataset().maps(use.apply);
#endif
  }
};

}  // namespace SLUICE_STOCK_SIDE
}  // namespace sluice
