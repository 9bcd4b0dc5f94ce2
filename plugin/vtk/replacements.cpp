// The four classes that stand in for stock filters, and the overrides.

#include <sluice/algorithms/error.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/filters/contour.hpp>
#include <sluice/filters/histogram.hpp>
#include <sluice/filters/merge_points.hpp>
#include <sluice/filters/threshold.hpp>
#include <sluice/io/vtk/bridge.hpp>
#include <sluice/vtk/exchange.hpp>
#include <sluice/vtk/vtkSluiceContour.h>
#include <sluice/vtk/vtkSluiceHistogram.h>
#include <sluice/vtk/vtkSluiceMergePoints.h>
#include <sluice/vtk/vtkSluiceOverrides.h>
#include <sluice/vtk/vtkSluiceThreshold.h>

#include <vtkCompositeDataSet.h>
#include <vtkDataSet.h>
#include <vtkFieldData.h>
#include <vtkIdTypeArray.h>
#include <vtkIncrementalPointLocator.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStaticCleanUnstructuredGrid.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkTable.h>
#include <vtkVersion.h>

#include <cmath>
#include <numeric>

using namespace sluice;
using namespace sluice::plugin;

namespace {

/// Leaves the work to the stock filter unless the condition holds.
void require(bool condition) {
  if (!condition) throw Error("this is left to the stock filter");
}

std::string required_field(const Dataset& dataset, vtkDataSet* input, vtkDataArray* array) {
  const auto name = field_name(dataset, input, array);
  require(name.has_value());
  return *name;
}

/// VTK compares samples as doubles, and Sluice rounds a bound to the field's type. This is the
/// bound that lets the same samples pass, which lie `toward` +inf or -inf of it.
double as_vtk_compares(double bound, vtkDataArray* array, Component component, float toward) {
  if (component.kind == Component::Kind::magnitude || std::isinf(bound)) return bound;
  if (array->GetDataType() != VTK_FLOAT) {
    require(array->GetDataTypeSize() < 8 || array->GetDataType() == VTK_DOUBLE ||
            std::abs(bound) < 0x1p53);
    return bound;
  }
  constexpr double largest = std::numeric_limits<float>::max();
  const auto rounded = static_cast<float>(std::clamp(bound, -largest, largest));
  return (toward > 0 ? rounded < bound : rounded > bound) ? std::nextafter(rounded, toward)
                                                          : rounded;
}

/// In VTK the position after the last component stands for the magnitude.
Component component_at(int position, vtkDataArray* array) {
  const int count = array->GetNumberOfComponents();
  if (position == count && count > 1) return {Component::Kind::magnitude};
  return Component::at(position < count ? position : 0);
}

ThresholdOptions options_of(vtkThreshold* filter, vtkDataArray* array) {
  ThresholdOptions options{.component = component_at(filter->GetSelectedComponent(), array),
                           .invert = filter->GetInvert()};
  if (array->GetNumberOfComponents() > 1) {
    if (filter->GetComponentMode() == VTK_COMPONENT_MODE_USE_ALL)
      options.component = {Component::Kind::all};
    if (filter->GetComponentMode() == VTK_COMPONENT_MODE_USE_ANY)
      options.component = {Component::Kind::any};
  }
  const int function = filter->GetThresholdFunction();
  if (filter->GetAllScalars() == 0)
    options.keep = filter->GetUseContinuousCellRange() != 0 ? Keep::span : Keep::any;
  // There the stock filter heeds neither the function nor the magnitude.
  require(options.keep != Keep::span || (function == vtkThreshold::THRESHOLD_BETWEEN &&
                                         options.component.kind == Component::Kind::index));
  const auto bound = [&](double value, float toward) {
    return as_vtk_compares(value, array, options.component, toward);
  };
  if (function == vtkThreshold::THRESHOLD_LOWER) {
    options.max = bound(filter->GetLowerThreshold(), -INFINITY);
  } else if (function == vtkThreshold::THRESHOLD_UPPER) {
    options.min = bound(filter->GetUpperThreshold(), INFINITY);
  } else {
    options.min = bound(filter->GetLowerThreshold(), INFINITY);
    options.max = bound(filter->GetUpperThreshold(), -INFINITY);
  }
  return options;
}

/// The stock filter gives no normals to lines, and by default none to a surface's.
bool wants_normals(vtkContourFilter* filter, const Dataset& input) {
  if (const Extent* extent = extent_of(input.geometry))
    return filter->GetComputeNormals() != 0 && extent->dimension() == 3;
  const Mesh& mesh = std::get<Mesh>(input.geometry);
  if (mesh.is_surface || mesh.cells.count == 0) return false;
  const CellType first =
      mesh.cells.is_uniform() ? mesh.cells.uniform_type : CellType{mesh.cells.types.value_at(0)};
  return filter->GetComputeNormals() != 0 && info_of(first).dimension == 3;
}

ContourOptions options_of(vtkContourFilter* filter, vtkDataArray* array, const Dataset& input) {
  vtkIncrementalPointLocator* locator = filter->GetLocator();
  require(filter->GetNumberOfContours() > 0 && filter->GetComputeGradients() == 0 &&
          filter->GetGenerateTriangles() != 0 &&
          (locator == nullptr || locator->IsA("vtkMergePoints") != 0));
  ContourOptions options{.component = Component::at(
                             array->GetNumberOfComponents() > 1 ? filter->GetArrayComponent() : 0),
                         .normals = wants_normals(filter, input)};
  for (int index = 0; index < filter->GetNumberOfContours(); ++index) {
    options.values.push_back(
        as_vtk_compares(filter->GetValue(index), array, options.component, INFINITY));
  }
  return options;
}

/// A source may give a larger grid than was asked for, of which the stock filter takes a part.
bool is_all_wanted(const Dataset& input, vtkInformation* port) {
  const Extent* extent = extent_of(input.geometry);
  const int* wanted = port->Get(vtkStreamingDemandDrivenPipeline::UPDATE_EXTENT());
  for (int axis = 0; extent != nullptr && wanted != nullptr && axis < 3; ++axis) {
    if (wanted[2 * axis] > extent->first[axis] ||
        wanted[2 * axis + 1] < extent->first[axis] + extent->size[axis] - 1)
      return false;
  }
  return true;
}

/// In the columns of vtkExtractHistogram: the middle of each bin, and its count.
Table as_stock_histogram(const Table& ours, const char* middles_name, const char* counts_name) {
  const auto column = [&](const char* name) { return find_field(ours.columns, name)->values; };
  const auto lower = converted(column("lower"), ValueType::float64).as<double>();
  const auto upper = converted(column("upper"), ValueType::float64).as<double>();
  const auto counts = converted(column("count"), ValueType::int64).as<Id>();
  Array<double> middles(lower.size());
  std::ranges::transform(lower.host(), upper.host(), middles.write(cpu()),
                         [](double a, double b) { return std::midpoint(a, b); });
  const Id total = std::reduce(counts.host().begin(), counts.host().end());
  return {{{middles_name, middles}, {counts_name, converted(counts, index_type_for(total))}},
          ours.attributes};
}

class Factory final : public vtkObjectFactory {
 public:
  static Factory* New() {
    auto* factory = new Factory;
    factory->InitializeObjectBase();
    factory->add<vtkSluiceThreshold>("vtkThreshold", "vtkSluiceThreshold");
    factory->add<vtkSluiceContour>("vtkContourFilter", "vtkSluiceContour");
    return factory;
  }

  const char* GetVTKSourceVersion() VTK_FUTURE_CONST override {
    return vtkVersion::GetVTKSourceVersion();
  }
  const char* GetDescription() VTK_FUTURE_CONST override {
    return "Sluice's threshold and contour";
  }

 private:
  template <class Filter>
  void add(const char* stock, const char* ours) {
    RegisterOverride(stock, ours, "Done by Sluice", 1, []() -> vtkObject* {
      // Programs, and VTK's own filters, count on an empty output.
      Filter* filter = Filter::New();
      filter->SetMissingArrayIsError(false);
      return filter;
    });
  }
};

Factory* registered_factory = nullptr;

void set_overrides_enabled(bool is_enabled) {
  // This makes the list of factories, without which the next call crashes.
  vtkObjectFactory::GetRegisteredFactories();
  for (const char* stock : {"vtkThreshold", "vtkContourFilter"})
    vtkObjectFactory::SetAllEnableFlags(is_enabled ? 1 : 0, stock);
}

}  // namespace

vtkStandardNewMacro(vtkSluiceThreshold);
vtkStandardNewMacro(vtkSluiceContour);
vtkStandardNewMacro(vtkSluiceMergePoints);
vtkStandardNewMacro(vtkSluiceHistogram);

int vtkSluiceThreshold::RequestData(vtkInformation* request, vtkInformationVector** inputs,
                                    vtkInformationVector* outputs) {
  vtkDataSet* input = vtkDataSet::GetData(inputs[0]);
  vtkDataArray* array = GetInputArrayToProcess(0, inputs);
  UsedStockFilter = false;
  const int status = reporting_errors(this, [&] {
    if (array == nullptr && MissingArrayIsError) report_missing_array(this, input);
    UsedStockFilter = array == nullptr || input->GetNumberOfCells() == 0 || !try_for(this, [&] {
                        const Dataset dataset = borrow_input(input);
                        ThresholdOptions options = options_of(this, array);
                        options.field = required_field(dataset, input, array);
                        Dataset result = threshold(dataset, options);
                        std::get<Mesh>(result.geometry).is_surface = false;
                        set_precision(result, dataset, OutputPointsPrecision);
                        give_output(result, input, vtkDataSet::GetData(outputs));
                      });
  });
  return UsedStockFilter ? Superclass::RequestData(request, inputs, outputs) : status;
}

int vtkSluiceContour::RequestData(vtkInformation* request, vtkInformationVector** inputs,
                                  vtkInformationVector* outputs) {
  vtkDataSet* input = vtkDataSet::GetData(inputs[0]);
  vtkDataArray* array = GetInputArrayToProcess(0, inputs);
  UsedStockFilter = false;
  const int status = reporting_errors(this, [&] {
    if (array == nullptr && MissingArrayIsError) report_missing_array(this, input);
    if (array != nullptr && MissingArrayIsError &&
        GetInputArrayAssociation(0, inputs) == vtkDataObject::FIELD_ASSOCIATION_CELLS) {
      throw Error("a contour needs values at the points; use vtkCellDataToPointData first");
    }
    UsedStockFilter = array == nullptr || !try_for(this, [&] {
                        const Dataset dataset = borrow_input(input);
                        require(is_all_wanted(dataset, inputs[0]->GetInformationObject(0)));
                        ContourOptions options = options_of(this, array, dataset);
                        options.field = required_field(dataset, input, array);
                        Dataset result = contour(dataset, options);
                        const std::string name = options.field.substr(options.field.find(':') + 1);
                        if (ComputeScalars == 0)
                          std::erase_if(result.point_fields,
                                        [&](const Field& field) { return field.name == name; });
                        if (const Field* field = find_field(result.point_fields, name)) {
                          Field active = *field;
                          active.role = Role::scalars;
                          set_field(result.point_fields, active);
                        }
                        set_precision(result, dataset, OutputPointsPrecision);
                        give_output(result, input, vtkDataSet::GetData(outputs));
                      });
  });
  return UsedStockFilter ? Superclass::RequestData(request, inputs, outputs) : status;
}

int vtkSluiceMergePoints::FillInputPortInformation(int port, vtkInformation* info) {
  Superclass::FillInputPortInformation(port, info);
  info->Append(INPUT_REQUIRED_DATA_TYPE(), "vtkUnstructuredGrid");
  return 1;
}

int vtkSluiceMergePoints::FillOutputPortInformation(int /*port*/, vtkInformation* info) {
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkPointSet");
  return 1;
}

vtkTypeBool vtkSluiceMergePoints::ProcessRequest(vtkInformation* request,
                                                 vtkInformationVector** inputs,
                                                 vtkInformationVector* outputs) {
  if (request->Has(vtkDemandDrivenPipeline::REQUEST_DATA_OBJECT()) == 0)
    return Superclass::ProcessRequest(request, inputs, outputs);
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  const bool is_grid = input != nullptr && input->IsA("vtkUnstructuredGrid") != 0;
  provide_output(outputs->GetInformationObject(0), is_grid ? VTK_UNSTRUCTURED_GRID : VTK_POLY_DATA);
  return 1;
}

void vtkSluiceMergePoints::CleanGridWithStockFilter(vtkDataObject* input, vtkDataObject* output) {
  const vtkNew<vtkStaticCleanUnstructuredGrid> stock;
  stock->SetContainerAlgorithm(this);
  stock->SetToleranceIsAbsolute(ToleranceIsAbsolute);
  stock->SetTolerance(Tolerance);
  stock->SetAbsoluteTolerance(AbsoluteTolerance);
  stock->SetMergingArray(MergingArray);
  stock->SetRemoveUnusedPoints(RemoveUnusedPoints);
  stock->SetProduceMergeMap(ProduceMergeMap);
  stock->SetAveragePointData(AveragePointData);
  stock->SetOutputPointsPrecision(OutputPointsPrecision);
  stock->SetInputData(input);
  stock->Update();
  output->ShallowCopy(stock->GetOutputDataObject(0));
}

int vtkSluiceMergePoints::RequestData(vtkInformation* request, vtkInformationVector** inputs,
                                      vtkInformationVector* outputs) {
  vtkDataSet* input = vtkDataSet::GetData(inputs[0]);
  vtkDataSet* output = vtkDataSet::GetData(outputs);
  const bool is_surface = input->IsA("vtkPolyData") != 0;
  UsedStockFilter = false;
  const int status = reporting_errors(this, [&] {
    UsedStockFilter = !try_for(this, [&] {
      require(RemoveUnusedPoints && (MergingArray == nullptr || *MergingArray == '\0'));
      require(!is_surface ||
              !(ConvertLinesToPoints || ConvertPolysToLines || ConvertStripsToPolys));
      const Dataset dataset = borrow_input(input);
      Dataset result =
          merge_points(dataset, {.tolerance = ToleranceIsAbsolute ? AbsoluteTolerance : Tolerance,
                                 .relative = !ToleranceIsAbsolute,
                                 .average = AveragePointData,
                                 .map = ProduceMergeMap});
      if (ProduceMergeMap) {
        // With this role it becomes a vtkIdTypeArray.
        Field& map = *std::ranges::find(result.global_fields, "merge_map", &Field::name);
        map = {"PointMergeMap", converted(map.values, value_type_of<vtkIdType>), 1,
               Role::global_ids};
      }
      set_precision(result, dataset, OutputPointsPrecision);
      give_output(result, input, output);
    });
    if (UsedStockFilter && !is_surface) CleanGridWithStockFilter(input, output);
  });
  return UsedStockFilter && is_surface ? Superclass::RequestData(request, inputs, outputs) : status;
}

int vtkSluiceHistogram::RequestData(vtkInformation* request, vtkInformationVector** inputs,
                                    vtkInformationVector* outputs) {
  vtkDataObject* whole = vtkDataObject::GetData(inputs[0]);
  const auto count = [&] {
    require(!CalculateAverages && !CenterBinsAroundMinAndMax);
    HistogramOptions options{.bins = BinCount};
    if (UseCustomBinRanges)
      std::tie(options.min, options.max) = std::minmax(CustomBinRanges[0], CustomBinRanges[1]);
    std::vector<Dataset> blocks;
    for (vtkDataObject* block : vtkCompositeDataSet::GetDataSets<vtkDataObject>(whole)) {
      vtkDataArray* array = GetInputArrayToProcess(0, block);
      if (array == nullptr) continue;
      vtkDataSet* input = vtkDataSet::SafeDownCast(block);
      const std::string field =
          required_field(blocks.emplace_back(borrow_input(input)), input, array);
      require((options.field.empty() || options.field == field) &&
              Component <= array->GetNumberOfComponents());
      options.field = field;
      options.component = Component == array->GetNumberOfComponents()
                              ? sluice::Component{sluice::Component::Kind::magnitude}
                              : sluice::Component::at(Component);
    }
    require(!blocks.empty());
    std::vector<const Dataset*> places;
    places.reserve(blocks.size());
    for (const Dataset& block : blocks) places.push_back(&block);
    return histogram(places, options);
  };
  UsedStockFilter = false;
  const int status = reporting_errors(this, [&] {
    auto* lone = vtkDataSet::SafeDownCast(whole);
    if (lone != nullptr && GetInputArrayToProcess(0, inputs) == nullptr)
      report_missing_array(this, lone);
    UsedStockFilter = !try_for(this, [&] {
      const Table table = count();
      BinRange[0] = static_cast<double>(table.columns.at(0).values.value_at(0));
      BinRange[1] = static_cast<double>(table.columns.at(1).values.value_at(table.row_count() - 1));
      vtkTable* output = vtkTable::GetData(outputs);
      output->ShallowCopy(
          to_vtk(as_stock_histogram(table, BinExtentsArrayName, BinValuesArrayName)));
      if (Normalize) NormalizeBins(output);
      if (Accumulation) AccumulateBins(output);
    });
  });
  return UsedStockFilter ? Superclass::RequestData(request, inputs, outputs) : status;
}

void vtkSluiceOverrides::Enable() {
  if (registered_factory != nullptr) return;
  set_overrides_enabled(false);
  const vtkNew<Factory> factory;
  vtkObjectFactory::RegisterFactory(registered_factory = factory);
}

void vtkSluiceOverrides::Disable() {
  if (registered_factory == nullptr) return;
  vtkObjectFactory::UnRegisterFactory(std::exchange(registered_factory, nullptr));
  set_overrides_enabled(true);
}
