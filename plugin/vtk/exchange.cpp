#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/monitor.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/vtk/bridge.hpp>
#include <sluice/vtk/exchange.hpp>

#include <vtkAlgorithm.h>
#include <vtkCellData.h>
#include <vtkCompositeDataPipeline.h>
#include <vtkDataArray.h>
#include <vtkDataObjectTypes.h>
#include <vtkDataSet.h>
#include <vtkInformation.h>
#include <vtkPointData.h>
#include <vtkVersionMacros.h>

#include <atomic>
#include <cmath>
#include <thread>

namespace sluice::plugin {
namespace {

/// Observers, which may be Python's or a window's, are only called on the thread that executes.
class AlgorithmMonitor final : public Monitor {
 public:
  explicit AlgorithmMonitor(vtkAlgorithm* algorithm) : algorithm_(algorithm) {}

  bool cancelled() const override { return is_aborted_; }

  void step_started(std::string_view /*name*/, std::size_t size) override {
    if (std::this_thread::get_id() != thread_) return;
    ++steps_;
    size_ = std::max<std::size_t>(size, 1);
    done_ = 0;
  }

  void step_advanced(std::size_t items) override {
    const std::size_t done = done_ += items;
    if (std::this_thread::get_id() != thread_) return;
    // The number of kernels is not known, so each stands for a share of what is left.
    const double within = std::min(1.0, static_cast<double>(done) / static_cast<double>(size_));
    progress_ = std::max(progress_, 1 - std::pow(0.8, steps_ - 1 + within));
    if (advance(algorithm_, progress_)) is_aborted_ = true;
  }

 private:
  vtkAlgorithm* algorithm_;
  std::thread::id thread_ = std::this_thread::get_id();
  std::atomic<bool> is_aborted_ = false;
  std::atomic<std::size_t> done_ = 0;
  std::size_t size_ = 1;
  int steps_ = 0;
  double progress_ = 0;
};

/// Whether the executive is calling the algorithm for each block of a composite.
bool is_in_block_loop(vtkAlgorithm* algorithm) {
  struct Opened : vtkCompositeDataPipeline {
    using vtkCompositeDataPipeline::InLocalLoop;
  };
  auto* executive = vtkCompositeDataPipeline::SafeDownCast(algorithm->GetExecutive());
  return executive != nullptr && executive->*(&Opened::InLocalLoop) != 0;
}

void restore_classes(vtkFieldData* input, vtkFieldData* output) {
  for (int index = 0; index < output->GetNumberOfArrays(); ++index) {
    vtkDataArray* ours = output->GetArray(index);
    vtkDataArray* theirs = ours == nullptr ? nullptr : input->GetArray(ours->GetName());
    if (theirs == nullptr || theirs->GetDataType() == ours->GetDataType()) continue;
    const bool is_real = ours->GetDataType() == VTK_FLOAT || ours->GetDataType() == VTK_DOUBLE;
    if (is_real || theirs->GetDataTypeSize() != ours->GetDataTypeSize()) continue;
    const auto restored =
        vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(theirs->GetDataType()));
    restored->ShallowCopy(ours);
    restored->SetName(ours->GetName());
    output->AddArray(restored);
  }
}

}  // namespace

int reporting_errors(vtkAlgorithm* algorithm, FunctionRef<void()> work) {
  try {
    work();
  } catch (const Cancelled&) {
    return 1;
  } catch (const std::exception& error) {
    vtkErrorWithObjectMacro(algorithm, << error.what());
    return 0;
  }
  return 1;
}

bool advance(vtkAlgorithm* algorithm, double progress) {
  constexpr double least_step = 0.01;
  if (std::abs(progress - algorithm->GetProgress()) >= least_step)
    algorithm->UpdateProgress(progress);
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 3, 0)
  return algorithm->CheckAbort();
#else
  return algorithm->GetAbortExecute() != 0;
#endif
}

bool try_for(vtkAlgorithm* algorithm, FunctionRef<void()> work) {
  AlgorithmMonitor monitor(algorithm);
  const MonitorScope scope(monitor);
  try {
    work();
    return true;
  } catch (const Cancelled&) {
    throw;
  } catch (const OutOfMemory&) {
    throw;
  } catch (const Error&) {
    return false;
  }
}

Dataset borrow_input(vtkDataSet* input) {
  Dataset dataset = from_vtk(input);
  for (const Association association : {Association::point, Association::cell}) {
    const Id count =
        association == Association::point ? dataset.point_count() : dataset.cell_count();
    for (const Field& field : dataset.fields(association)) {
      const bool is_odd_ghost =
          field.name == ghost::field_name && field.values.type() != ValueType::uint8;
      if (field.tuple_count() != count || is_odd_ghost)
        throw Error("the array " + field.name + " does not fit the dataset");
    }
  }
  return dataset;
}

std::optional<std::string> field_name(const Dataset& dataset, vtkDataSet* input,
                                      vtkAbstractArray* array) {
  for (std::size_t index = 0; index < dataset.point_fields.size(); ++index) {
    if (input->GetPointData()->GetAbstractArray(static_cast<int>(index)) == array)
      return "point:" + dataset.point_fields[index].name;
  }
  for (std::size_t index = 0; index < dataset.cell_fields.size(); ++index) {
    if (input->GetCellData()->GetAbstractArray(static_cast<int>(index)) == array)
      return "cell:" + dataset.cell_fields[index].name;
  }
  return std::nullopt;
}

void report_missing_array(vtkAlgorithm* algorithm, vtkDataSet* input) {
  if (input->GetNumberOfPoints() == 0 || is_in_block_loop(algorithm)) return;
  const char* name = algorithm->GetInputArrayInformation(0)->Get(vtkDataObject::FIELD_NAME());
  std::string message = name == nullptr ? "the input has no active scalars"
                                        : std::string("the input has no such array as ") + name;
  const auto list = [&](const char* kind, vtkFieldData* data) {
    for (int index = 0; index < data->GetNumberOfArrays(); ++index) {
      const char* found = data->GetArrayName(index);
      message += (index == 0 ? std::string("; its ") + kind + " arrays are " : ", ") +
                 (found ? found : "unnamed");
    }
  };
  list("point", input->GetPointData());
  list("cell", input->GetCellData());
  throw Error(message);
}

void set_precision(Dataset& result, const Dataset& input, int precision) {
  if (precision == vtkAlgorithm::DEFAULT_PRECISION) return;
  const bool is_double = precision == vtkAlgorithm::DOUBLE_PRECISION;
  AnyArray& points = std::get<Mesh>(result.geometry).points;
  if (is_double && points.type() != ValueType::float64 &&
      std::holds_alternative<Image>(input.geometry)) {
    throw Error("the points of this image are made as float32");
  }
  points = converted(points, is_double ? ValueType::float64 : ValueType::float32);
}

void give_output(const Dataset& result, vtkDataSet* input, vtkDataSet* output) {
  output->ShallowCopy(to_vtk(result));
  restore_classes(input->GetPointData(), output->GetPointData());
  restore_classes(input->GetCellData(), output->GetCellData());
  output->GetFieldData()->PassData(input->GetFieldData());
}

void provide_output(vtkInformation* port, int type) {
  vtkDataObject* present = vtkDataObject::GetData(port);
  if (present != nullptr && present->GetDataObjectType() == type) return;
  port->Set(vtkDataObject::DATA_OBJECT(),
            vtk::TakeSmartPointer(vtkDataObjectTypes::NewDataObject(type)));
}

}  // namespace sluice::plugin
