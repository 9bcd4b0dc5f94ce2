// vtkSluiceAlgorithm, and the two ways of telling it what to run.

#include <sluice/data/explicit_mesh.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/dataflow/engine.hpp>
#include <sluice/dataflow/node_type.hpp>
#include <sluice/dataflow/pipeline.hpp>
#include <sluice/dataflow/run_settings.hpp>
#include <sluice/io/vtk/bridge.hpp>
#include <sluice/vtk/exchange.hpp>
#include <sluice/vtk/job.hpp>
#include <sluice/vtk/vtkSluiceFilter.h>
#include <sluice/vtk/vtkSluicePipeline.h>

#include <vtkDataSet.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkTable.h>

using namespace sluice;
using namespace sluice::plugin;

namespace {

using Executive = vtkStreamingDemandDrivenPipeline;

struct Outcome {
  SharedData data;
  std::vector<double> times;
};

/// In the background, so that observers are called on this thread alone.
Outcome run(vtkAlgorithm* algorithm, Job job) {
  Outcome outcome;
  job.options.targets.push_back(job.output);
  if (!job.options.time && !job.options.step) job.options.step = 0;
  job.options.on_result = [&](const Node& node, const SharedData& data, std::optional<double>) {
    if (node.name == job.output) outcome.data = data;
  };
  // VTK keeps the results that it needs, and lets its users change them.
  Run running = Engine({.cache_bytes = 0}).start(job.graph, job.options);
  while (!running.wait_for(std::chrono::milliseconds(20))) {
    if (advance(algorithm, running.progress().fraction)) running.cancel();
  }
  outcome.times = running.report().times;
  return outcome;
}

int type_of_object(vtkDataObject* data) {
  if (data == nullptr) throw Error("the input has no data");
  if (data->IsA("vtkCompositeDataSet") != 0) return VTK_MULTIBLOCK_DATA_SET;
  return data->IsA("vtkImageData") != 0 ? VTK_IMAGE_DATA : data->GetDataObjectType();
}

/// In the type that was promised, where the result can take it.
vtkSmartPointer<vtkDataObject> object_of(const Data& data, int type) {
  if (const auto* table = std::get_if<Table>(&data)) return to_vtk(*table);
  Block block = std::get<Block>(data);
  if (!block.dataset) return to_vtk(block);
  if (type == VTK_MULTIBLOCK_DATA_SET) return to_vtk(Block{.children = {block}});
  Geometry& geometry = block.dataset->geometry;
  if (type == VTK_UNSTRUCTURED_GRID) {
    geometry = explicit_mesh(geometry);
    std::get<Mesh>(geometry).is_surface = false;
  } else if (type == VTK_POLY_DATA) {
    block.dataset = as_surface(*block.dataset);
  } else if (type == VTK_STRUCTURED_GRID && extent_of(geometry) != nullptr) {
    geometry = CurvilinearGrid{*extent_of(geometry), explicit_points(geometry)};
  }
  return to_vtk(block);
}

void describe_grid(const Data& data, vtkInformation* port) {
  const auto* block = std::get_if<Block>(&data);
  const Extent* extent =
      block != nullptr && block->dataset ? extent_of(block->dataset->geometry) : nullptr;
  if (extent == nullptr) return;
  std::array<int, 6> bounds{};
  for (int axis = 0; axis < 3; ++axis) {
    bounds[2 * axis] = static_cast<int>(extent->first[axis]);
    bounds[2 * axis + 1] = static_cast<int>(extent->first[axis] + extent->size[axis] - 1);
  }
  port->Set(Executive::WHOLE_EXTENT(), bounds.data(), 6);
  if (const auto* image = std::get_if<Image>(&block->dataset->geometry)) {
    port->Set(vtkDataObject::ORIGIN(), image->origin.data(), 3);
    port->Set(vtkDataObject::SPACING(), image->spacing.data(), 3);
    port->Set(vtkDataObject::DIRECTION(), image->direction.data(), 9);
  }
}

void stand_for_input(Node& node) {
  node = {.name = node.name, .source = memory_source({Block()})};
}

void check_graph(const Graph& graph) {
  for (const Mistake& mistake : find_mistakes(graph))
    throw UsageError(mistake.node + ": " + mistake.message);
}

}  // namespace

struct vtkSluiceAlgorithm::State {
  Job job;
  int output_type = VTK_POLY_DATA;
  /// What had to be computed to tell VTK the output's type or extent, until it is asked for.
  std::optional<Outcome> early;
  /// What is wrong with the job, to be reported when data is asked for.
  std::exception_ptr failure;

  void find_output_type(vtkAlgorithm* algorithm, vtkInformationVector** inputs) {
    if (job.inputs.empty()) {
      Job without_files = job;
      without_files.options.targets.clear();
      early = run(algorithm, without_files);
      output_type = object_of(*early->data, VTK_DATA_OBJECT)->GetDataObjectType();
      return;
    }
    std::vector<int> types(job.inputs.size());
    for (std::size_t port = 0; port < types.size(); ++port)
      types[port] = type_of_object(vtkDataObject::GetData(inputs[port]));
    output_type = predict_output_type(job, types);
  }

  void connect(vtkInformationVector** inputs) {
    for (std::size_t port = 0; port < job.inputs.size(); ++port) {
      const Block block = block_from_vtk(vtkDataObject::GetData(inputs[port]));
      for (const Dataset* dataset : block.leaves()) validate(*dataset);
      job.graph.node(job.inputs[port]).source = memory_source({block});
    }
  }

  void disconnect() {
    for (const std::string& input : job.inputs) stand_for_input(job.graph.node(input));
  }
};

vtkSluiceAlgorithm::vtkSluiceAlgorithm() : Current(std::make_unique<State>()) {}
vtkSluiceAlgorithm::~vtkSluiceAlgorithm() = default;

void vtkSluiceAlgorithm::SetParameter(const std::string& key, const Value& value) {
  const bool is_default = value == Value("") || value == Value(Value::List());
  const auto present = Parameters.find(key);
  if (present == Parameters.end() ? is_default : present->second == value) return;
  if (is_default) {
    Parameters.erase(present);
  } else {
    Parameters[key] = value;
  }
  Modified();
}

void vtkSluiceAlgorithm::SetParameter(const char* key, const char* value) {
  if (key != nullptr) SetParameter(std::string(key), Value(value == nullptr ? "" : value));
}

void vtkSluiceAlgorithm::SetParameter(const char* key, double value) {
  if (key != nullptr) SetParameter(std::string(key), Value(format_number(value)));
}

void vtkSluiceAlgorithm::RemoveAllParameters() {
  if (!std::exchange(Parameters, {}).empty()) Modified();
}

int vtkSluiceAlgorithm::FillInputPortInformation(int /*port*/, vtkInformation* info) {
  info->Set(INPUT_REQUIRED_DATA_TYPE(), "vtkDataSet");
  info->Append(INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet");
  info->Set(INPUT_IS_OPTIONAL(), 1);
  return 1;
}

int vtkSluiceAlgorithm::RequestDataObject(vtkInformation* /*request*/,
                                          vtkInformationVector** inputs,
                                          vtkInformationVector* outputs) {
  *Current = {};
  try {
    Current->job = DescribeJob();
    Current->find_output_type(this, inputs);
  } catch (const std::exception&) {
    // ParaView asks as soon as a filter is made, before the user could fill in its panel.
    *Current = {.failure = std::current_exception()};
  }
  provide_output(outputs->GetInformationObject(0), Current->output_type);
  return 1;
}

int vtkSluiceAlgorithm::RequestInformation(vtkInformation* /*request*/,
                                           vtkInformationVector** inputs,
                                           vtkInformationVector* outputs) {
  vtkInformation* output = outputs->GetInformationObject(0);
  const bool is_grid = vtkDataObject::GetData(output)->GetExtentType() == VTK_3D_EXTENT;
  if (!is_grid) output->Remove(Executive::WHOLE_EXTENT());
  if (Current->early) {
    const std::vector<double>& times = Current->early->times;
    output->Remove(Executive::TIME_STEPS());
    output->Remove(Executive::TIME_RANGE());
    if (!times.empty()) {
      output->Set(Executive::TIME_STEPS(), times.data(), static_cast<int>(times.size()));
      output->Set(Executive::TIME_RANGE(), std::array{times.front(), times.back()}.data(), 2);
    }
    describe_grid(*Current->early->data, output);
  }
  if (Current->job.inputs.empty() || !is_grid || !changes_extent(Current->job)) return 1;
  // Only running the job tells the extent.
  return reporting_errors(this, [&] {
    for (int port = 0; port < std::ssize(Current->job.inputs); ++port) {
      int upstream = 0;
      GetInputAlgorithm(port, 0, upstream)->Update(upstream);
    }
    Current->connect(inputs);
    describe_grid(*run(this, Current->job).data, output);
    Current->disconnect();
  });
}

int vtkSluiceAlgorithm::RequestUpdateExtent(vtkInformation* /*request*/,
                                            vtkInformationVector** inputs,
                                            vtkInformationVector* outputs) {
  vtkInformation* output = outputs->GetInformationObject(0);
  const bool is_split = output->Get(Executive::UPDATE_NUMBER_OF_PIECES()) > 1;
  for (std::size_t port = 0; port < Current->job.inputs.size(); ++port) {
    vtkInformation* input = inputs[port]->GetInformationObject(0);
    if (input->Has(Executive::WHOLE_EXTENT()) != 0)
      input->Set(Executive::UPDATE_EXTENT(), input->Get(Executive::WHOLE_EXTENT()), 6);
    if (!is_split) continue;
    auto* const levels = Executive::UPDATE_NUMBER_OF_GHOST_LEVELS();
    input->Set(levels, output->Get(levels) + ghost_layers_of(Current->job));
  }
  return 1;
}

int vtkSluiceAlgorithm::RequestData(vtkInformation* /*request*/, vtkInformationVector** inputs,
                                    vtkInformationVector* outputs) {
  vtkInformation* output = outputs->GetInformationObject(0);
  const int status = reporting_errors(this, [&] {
    if (Current->failure) std::rethrow_exception(Current->failure);
    std::optional<Outcome> outcome = std::exchange(Current->early, {});
    Current->connect(inputs);
    Job job = Current->job;
    if (job.inputs.empty() && output->Has(Executive::TIME_STEPS()) != 0 &&
        output->Has(Executive::UPDATE_TIME_STEP()) != 0) {
      job.options.step.reset();
      job.options.time = output->Get(Executive::UPDATE_TIME_STEP());
    }
    if (!outcome || job.options.time || !job.options.targets.empty()) outcome = run(this, job);
    const auto result = object_of(*outcome->data, Current->output_type);
    provide_output(output, result->GetDataObjectType());
    vtkDataObject::GetData(output)->ShallowCopy(result);
  });
  Current->disconnect();
  return status;
}

vtkStandardNewMacro(vtkSluicePipeline);
vtkStandardNewMacro(vtkSluiceFilter);

Job vtkSluicePipeline::DescribeJob() {
  if (FileName.empty()) throw UsageError("no pipeline file has been set");
  PipelineFile file(FileName);
  for (const auto& [key, value] : GetParameters()) file.set(key + "=" + to_text(value));
  std::vector<Node>& nodes = file.pipeline.graph.nodes;
  // By name, since a build for ParaView has neither of the two.
  const auto writes = [](const Node& node) { return node.type == "write"; };
  const auto is_source = [](const Node& node) {
    const NodeType* type = find_node_type(node.type);
    return node.type == "read" || (type != nullptr && type->inputs.empty());
  };
  Job job{.output = OutputNode};
  if (GetNumberOfInputConnections(0) > 0) {
    const auto first = std::ranges::find_if(nodes, is_source);
    job.inputs = {InputNode.empty() && first != nodes.end() ? first->name : InputNode};
    stand_for_input(file.pipeline.graph.node(job.inputs[0]));
  }
  const auto first_write = std::ranges::find_if(nodes, writes);
  if (job.output.empty() && first_write != nodes.end() && first_write->settings.contains("input")) {
    job.output = to_text(first_write->settings.at("input"));
  }
  if (job.output.empty() && !nodes.empty()) job.output = nodes.back().name;
  if (!WriteFiles) std::erase_if(nodes, writes);
  for (const auto& [line, message] : file.mistakes()) {
    throw UsageError(FileName + (line > 0 ? ":" + std::to_string(line) : "") + ": " + message);
  }
  job.options = to_run_options(file.pipeline.run);
  for (const Node& node : nodes) {
    if (writes(node)) job.options.targets.push_back(node.name);
  }
  job.graph = file.pipeline.graph;
  if (writes(job.graph.node(job.output)))
    throw UsageError(job.output + " writes a file, and has no result");
  return job;
}

Job vtkSluiceFilter::DescribeJob() {
  Job job{.output = Filter};
  Node node{Filter, Filter, GetParameters()};
  if (const auto device = node.settings.extract("device"))
    job.options = to_run_options({{"device", device.mapped()}});
  const NodeType* type = find_node_type(Filter);
  if (type != nullptr && !type->output) throw UsageError(Filter + " has no result");
  for (int port = 0; type != nullptr && port < std::min<Id>(std::ssize(type->inputs), 2); ++port) {
    if (GetNumberOfInputConnections(port) == 0) break;
    job.inputs.push_back("port" + std::to_string(port));
    stand_for_input(job.graph.nodes.emplace_back(Node{job.inputs.back()}));
    node.settings[type->inputs[port].name] = job.inputs.back();
  }
  job.graph.nodes.push_back(node);
  check_graph(job.graph);
  return job;
}
