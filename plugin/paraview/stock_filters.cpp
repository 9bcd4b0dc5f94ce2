// What the nodes of VTK's own filters need inside ParaView. Its VTK is loaded already, and its
// window for messages is not ours to take over.

#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/monitor.hpp>
#include <sluice/io/vtk/filters/stock_filter.hpp>
#include <sluice/io/vtk/formats/session.hpp>

#include <vtkAlgorithm.h>
#include <vtkExecutive.h>
#include <vtkOutputWindow.h>

#include <map>

namespace sluice::io {
namespace {

std::map<std::type_index, StockRunner>& runners() {
  static std::map<std::type_index, StockRunner> all;
  return all;
}

}  // namespace

void add_stock_runner(std::type_index options_type, StockRunner runner) {
  runners().emplace(options_type, std::move(runner));
}

const StockRunner& stock_runner(std::type_index options_type) {
  return runners().at(options_type);
}

class VtkSession::Window : public vtkOutputWindow {};

VtkSession::VtkSession(Warnings warnings, NoteSink note)
    : lock_(), warnings_(warnings), note_(std::move(note)), outer_verbosity_(0) {}
VtkSession::~VtkSession() = default;

vtkDataObject* VtkSession::update(vtkAlgorithm* algorithm, std::optional<double> /*time*/) {
  if (algorithm->GetExecutive()->Update() == 0)
    throw Error(std::string(algorithm->GetClassName()) + " failed");
  check_cancelled();
  return algorithm->GetOutputDataObject(0);
}

}  // namespace sluice::io
