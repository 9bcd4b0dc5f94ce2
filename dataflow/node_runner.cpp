#include <sluice/dataflow/block_fields.hpp>
#include <sluice/dataflow/node_runner.hpp>
#include <sluice/dataflow/over_blocks.hpp>

#include <algorithm>

namespace sluice::detail {
namespace {

using Clock = std::chrono::steady_clock;

/// A GPU's driver takes hundreds of MiB of the host's memory.
constexpr std::size_t least_limit_for_gpu = std::size_t{4} << 30;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Call this in a catch block. What is no std::exception, such as NeedsEveryField, passes as it is.
[[noreturn]] void rethrow_naming(const std::string& node) {
  try {
    throw;
  } catch (const Cancelled&) {
    throw;
  } catch (const UsageError& error) {
    throw NodeError(node, error.what(), true);
  } catch (const std::bad_alloc&) {
    throw NodeOutOfMemory(node, "out of memory");
  } catch (const OutOfMemory& error) {
    throw NodeOutOfMemory(node, error.what());
  } catch (const NodeError&) {
    throw;
  } catch (const std::exception& error) {
    throw NodeError(node, error.what(), false);
  }
}

/// Whether the node makes a mesh that is wanted on the host. A table is too small to matter.
bool comes_down(const Plan& plan, NodeId id) {
  const auto is_on_host = [&](NodeId other) { return !plan[other].type->nanoseconds_per_point; };
  return plan[id].type->output == PortType::mesh &&
         (plan[id].is_target || std::ranges::any_of(plan[id].consumers, is_on_host));
}

/// A table becomes a row of points, with its columns as their fields.
SharedData as_mesh(const SharedData& data) {
  const Table* table = std::get_if<Table>(data.get());
  if (table == nullptr) return data;
  const Dataset rows{Image{Extent{{table->row_count(), 1, 1}}}, table->columns};
  return std::make_shared<const Data>(Block{.dataset = rows});
}

class Presence {
 public:
  explicit Presence(std::atomic<int>& count) : count_(count) { ++count_; }
  ~Presence() { --count_; }

 private:
  std::atomic<int>& count_;
};

}  // namespace

NodeRunner::NodeRunner(const Plan& plan, const RunOptions& options, EngineState& engine,
                       RunState& state)
    : plan_(plan), options_(options), engine_(engine), state_(state) {
  report_.nodes.reserve(plan.size());
  for (const PlannedNode& planned : plan) {
    report_.nodes.push_back(
        {.name = planned.node->name, .type = planned.type->name, .variant = planned.node->variant});
  }
  if (options.device == "auto") {
    gpu_is_full_ = options.memory_limit.value_or(SIZE_MAX) < least_limit_for_gpu;
    return;
  }
  const auto start = Clock::now();
  named_device_ = &engine.options.find_device(options.device);
  // A device may put off part of its start until its memory is first used.
  Array<char>(1).write(*named_device_);
  named_device_->synchronize();
  report_.device_start_seconds = seconds_since(start);
}

void NodeRunner::attend(NodeId id, FunctionRef<void()> work, bool is_ahead) {
  const Node& node = *plan_[id].node;
  NodeMonitor::KernelSink on_kernel;
  if (options_.on_kernel) {
    on_kernel = [&](std::string_view name, std::size_t size) {
      const std::scoped_lock lock(mutex_);
      options_.on_kernel(node, name, size);
    };
  }
  NodeMonitor monitor(state_, node, std::move(on_kernel), is_ahead);
  const Presence presence(nodes_at_work_);
  const auto start = Clock::now();
  try {
    check_cancelled();
    work();
  } catch (...) {
    rethrow_naming(node.name);
  }
  const double seconds = seconds_since(start);
  const std::scoped_lock lock(mutex_);
  NodeReport& report = report_.nodes[id];
  report.seconds += seconds;
  report.bytes_uploaded += monitor.bytes_uploaded;
  report.bytes_downloaded += monitor.bytes_downloaded;
}

Result NodeRunner::read(NodeId id, const Source& source, ReadRequest request, bool is_ahead) {
  Result result{.fields = request.fields};
  request.note = [&](const std::string& text) {
    const std::scoped_lock lock(mutex_);
    result.notes.push_back(text);
  };
  const auto work = [&] { result.data = std::make_shared<const Data>(source.read(request)); };
  attend(id, work, is_ahead);
  count_execution(id);
  return result;
}

void NodeRunner::feed(NodeId id, Sink& sink, const Data& data, std::optional<double> time) {
  attend(id, [&] { sink.take(data, time); });
  count_execution(id);
}

Workload NodeRunner::workload_of(const Task& task) const {
  const PlannedNode& planned = plan_[task.id];
  Workload work{.type = *planned.type,
                .inputs = task.inputs,
                .uses_of_input = task.uses_of_input,
                .steps_left = task.steps_left};
  if (planned.type->points_made) work.points = planned.type->points_made(planned.options);
  for (const Input& input : task.inputs) {
    const DataSize size = size_of(*input.data);
    work.points += size.points + size.rows;
    work.blocks += size.blocks;
  }
  work.comes_down = comes_down(plan_, task.id);
  for (const NodeId consumer : planned.consumers) {
    if (!task.inputs.empty() || comes_down(plan_, consumer)) continue;
    work.nanoseconds_downstream += plan_[consumer].type->nanoseconds_per_point.value_or(0);
  }
  return work;
}

const Device& NodeRunner::device_for(const Workload& work, std::unique_lock<std::mutex>& trial) {
  if (!work.type.nanoseconds_per_point || gpu_is_full_) return cpu();
  if (named_device_ != nullptr) return *named_device_;
  if (engine_.chooser.wants_trial(work)) trial.lock();
  const Device& device = engine_.chooser.choose(work);
  if (trial && !engine_.chooser.wants_trial(work)) trial.unlock();
  return device;
}

void NodeRunner::on_device(const Task& task,
                           FunctionRef<void(const Workload&, const Device&)> work) {
  const Workload load = workload_of(task);
  std::unique_lock trial(trial_mutex_, std::defer_lock);
  const Device& device = device_for(load, trial);
  std::unique_lock turn(device_mutex_, std::defer_lock);
  if (&device != &cpu()) turn.lock();
  try {
    attend(task.id, [&] { work(load, device); });
  } catch (const NodeOutOfMemory&) {
    throw;
  } catch (const NodeError&) {
    // These nodes look their fields up themselves, and may have listed too few.
    if (task.may_lack_fields && (load.type.compute || load.type.further_fields))
      throw NeedsEveryField{};
    throw;
  }
}

Result NodeRunner::compute(const Task& task) {
  Result result;
  on_device(task, [&](const Workload& work, const Device& device) {
    result = compute_with_room(task, work, device);
  });
  if (task.inputs.empty()) result.fields = FieldNames::all();
  count_execution(task.id);
  return result;
}

void NodeRunner::work_on_piece(const Task& task, FunctionRef<void(const Device&)> work) {
  on_device(task, [&](const Workload&, const Device& device) {
    work(device);
    record_device(task.id, device);
  });
}

Result NodeRunner::compute_with_room(const Task& task, const Workload& work, const Device& device) {
  try {
    return compute_on(task, work, device);
  } catch (const OutOfMemory&) {
    if (engine_.cache.clear()) return compute_with_room(task, work, device);
    if (&device == &cpu() || named_device_ != nullptr) throw;
  }
  gpu_is_full_ = true;
  note(task.id, "the GPU is out of memory, so the run finishes on the CPU");
  return compute_on(task, work, cpu());
}

Result NodeRunner::compute_on(const Task& task, const Workload& work, const Device& device) {
  const PlannedNode& planned = plan_[task.id];
  Result result{.fields = task.wanted, .device = std::string(device.name())};
  const NoteSink keep_note = [&](const std::string& text) { result.notes.push_back(text); };
  const auto start = Clock::now();
  result.data = std::make_shared<const Data>(
      planned.type->compute
          ? planned.type->compute(task.inputs, planned.options, device)
          : apply_over_blocks({planned, std::get<Block>(*as_mesh(task.inputs.front().data)), device,
                               task.wanted, task.may_lack_fields, keep_note}));
  if (type_of(*result.data) != planned.type->output) {
    throw Error("its output is not of the type that it declares");
  }
  if (planned.type->compute && planned.type->explain_empty && size_of(*result.data).points == 0) {
    const SharedData input = as_mesh(task.inputs.front().data);
    if (size_of(*input).points > 0) {
      keep_note(
          "the result is empty: " +
          planned.type->explain_empty(std::get<Block>(*input).leaves(), planned.options, device));
    }
  }
  if (&device == &cpu() && named_device_ == nullptr && work.type.nanoseconds_per_point) {
    engine_.chooser.learn(work, seconds_since(start) / nodes_at_work_, *result.data);
  }
  return result;
}

void NodeRunner::count_execution(NodeId id) {
  const std::scoped_lock lock(mutex_);
  ++report_.nodes[id].executions;
}

void NodeRunner::record_device(NodeId id, const Device& device) {
  const std::scoped_lock lock(mutex_);
  report_.nodes[id].device = device.name();
}

void NodeRunner::record_size(NodeId id, const DataSize& size) {
  const std::scoped_lock lock(mutex_);
  report_.nodes[id].size = size;
}

void NodeRunner::include(const std::vector<NodeReport>& nodes, Id pieces, bool has_last_step) {
  report_.pieces += pieces;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    for (const std::string& text : nodes[id].notes) note(id, text);
    NodeReport& report = report_.nodes[id];
    report.seconds = std::max(report.seconds, nodes[id].seconds);
    report.executions += nodes[id].executions;
    report.bytes_uploaded += nodes[id].bytes_uploaded;
    report.bytes_downloaded += nodes[id].bytes_downloaded;
    if (nodes[id].size && (has_last_step || !report.size)) report.size = nodes[id].size;
  }
}

void NodeRunner::announce(NodeId id, const Result& result) {
  for (const std::string& text : result.notes) note(id, text);
  const DataSize size = size_of(*result.data);
  const std::scoped_lock lock(mutex_);
  report_.nodes[id].device = result.device;
  report_.nodes[id].size = size;
}

void NodeRunner::deliver(NodeId id, const Result& result, std::optional<double> time) {
  const std::scoped_lock lock(mutex_);
  if (options_.on_result) options_.on_result(*plan_[id].node, result.data, time);
}

void NodeRunner::note(NodeId id, const std::string& text) {
  const std::scoped_lock lock(mutex_);
  if (!noted_.emplace(id, text).second) return;
  report_.nodes[id].notes.push_back(text);
  if (options_.on_note) options_.on_note(*plan_[id].node, text);
}

}  // namespace sluice::detail
