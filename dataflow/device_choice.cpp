#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/dataflow/device_choice.hpp>

#include <algorithm>

namespace sluice::detail {
namespace {

/// Shorter times are mostly overhead, and say little about longer ones.
constexpr double least_telling_seconds = 1e-3;
constexpr double assumed_output_bytes_per_point = 4;

double bytes_missing_from(const Memory* memory, std::span<const Input> inputs) {
  double bytes = 0;
  for (const Input& input : inputs) {
    for (const Buffer* buffer : buffers_of(*input.data)) {
      if (memory == nullptr || !buffer->is_current_in(*memory)) bytes += buffer->bytes();
    }
  }
  return bytes;
}

}  // namespace

DeviceChooser::Experience DeviceChooser::expected(const Workload& work) const {
  const auto found = experience_.find(&work.type);
  if (found != experience_.end() && work.points < 8 * found->second.points &&
      found->second.points < 8 * work.points) {
    return found->second;
  }
  return {work.points, *work.type.nanoseconds_per_point * 1e-9 / thread_count(),
          assumed_output_bytes_per_point};
}

const Device* DeviceChooser::gpu_if_started() const {
  const bool has_answer =
      gpu_.valid() && gpu_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  return has_answer ? gpu_.get() : nullptr;
}

const Device& DeviceChooser::choose(const Workload& work) {
  std::unique_lock lock(mutex_);
  const GpuModel& model = options_.gpu;
  const Device* gpu = gpu_if_started();
  const Experience rate = expected(work);
  const double on_host = work.points * rate.seconds_per_point;
  const double output_bytes = work.comes_down ? work.points * rate.output_bytes_per_point : 0;
  const double on_gpu = on_host * thread_count() / model.cores + work.blocks * model.least_seconds +
                        output_bytes / model.bytes_per_second;
  if (gpu == nullptr && on_gpu >= on_host) return cpu();

  const double up = bytes_missing_from(gpu != nullptr ? &gpu->memory() : nullptr, work.inputs);
  const double down = gpu != nullptr ? bytes_missing_from(&host_memory(), work.inputs) : 0;
  // What is on the GPU stays there to the end of its chain, so that it comes down once.
  if (down > 0) return *gpu;

  const SharedData input = work.inputs.empty() ? nullptr : work.inputs.front().data;
  if (input == nullptr || last_input_.lock() != input) seconds_forgone_ = 0;
  last_input_ = input;
  const double gain = (on_host - on_gpu) * work.uses_of_input - up / model.bytes_per_second;
  const double gain_in_sight = gain * work.steps_left + seconds_forgone_;
  if (work.uses_of_input == 1) seconds_forgone_ += std::max(0.0, on_host - on_gpu);
  if (gpu != nullptr) return gain_in_sight > 0 && on_gpu < on_host ? *gpu : cpu();
  if (gain_in_sight < model.start_seconds) return cpu();

  if (!gpu_.valid()) {
    gpu_ = std::async(std::launch::async, [this]() -> const Device* {
      try {
        return &options_.find_device(options_.gpu.name);
      } catch (const Error&) {
        return nullptr;
      }
    });
  }
  // The host works on while the GPU starts, unless this node alone is worth the wait.
  if (on_host - on_gpu - up / model.bytes_per_second < model.start_seconds) return cpu();
  const std::shared_future<const Device*> starting = gpu_;
  lock.unlock();
  return starting.get() != nullptr ? *starting.get() : cpu();
}

void DeviceChooser::learn(const Workload& work, double seconds, const Data& output) {
  if (seconds < least_telling_seconds || work.points == 0) return;
  double output_bytes = 0;
  for (const Buffer* buffer : buffers_of(output)) output_bytes += buffer->bytes();
  const std::scoped_lock lock(mutex_);
  // One slow run, such as the one that builds an index, should not tip the choice.
  const double measured = seconds / work.points;
  const double before = expected(work).seconds_per_point;
  experience_[&work.type] = {work.points, std::min(measured, (measured + before) / 2),
                             output_bytes / work.points};
}

}  // namespace sluice::detail
