#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/dataflow/device_choice.hpp>

#include <algorithm>
#include <cmath>

namespace sluice::detail {
namespace {

/// Shorter times are mostly overhead, and say little about longer ones.
constexpr double least_telling_seconds = 1e-3;
constexpr double assumed_output_bytes_per_point = 4;
constexpr Id least_uses_for_trial = 6;

/// The filters are bound by memory, so 16 threads do the work of about 8 single cores.
double effective_cores() {
  return std::pow(thread_count(), 0.75);
}

double declared_seconds(double nanoseconds_per_point, double points) {
  return nanoseconds_per_point * 1e-9 * points / effective_cores();
}

bool is_long(const Workload& work) {
  return declared_seconds(*work.type.nanoseconds_per_point, work.points) >= least_telling_seconds;
}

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

const DeviceChooser::Experience* DeviceChooser::experience_of(const Workload& work) const {
  const auto found = experience_.find(&work.type);
  const bool is_alike = found != experience_.end() && work.points < 8 * found->second.points &&
                        found->second.points < 8 * work.points;
  return is_alike ? &found->second : nullptr;
}

const Device& DeviceChooser::choose(const Workload& work) {
  const std::scoped_lock lock(mutex_);
  if (gpu_is_missing_) return cpu();
  // What is on the GPU stays there to the end of its chain, so that it comes down once.
  if (gpu_ != nullptr && bytes_missing_from(&host_memory(), work.inputs) > 0) return *gpu_;

  const GpuModel& model = options_.gpu;
  const Experience* known = experience_of(work);
  const double on_host =
      declared_seconds(work.nanoseconds_downstream, work.points) +
      (known != nullptr ? known->seconds_per_point * work.points
                        : declared_seconds(*work.type.nanoseconds_per_point, work.points));
  const double output_bytes = work.points * (known != nullptr ? known->output_bytes_per_point
                                                              : assumed_output_bytes_per_point);
  const double on_gpu = on_host * effective_cores() / model.cores +
                        work.blocks * model.least_seconds +
                        (work.comes_down ? output_bytes / model.bytes_per_second : 0);
  if (on_gpu >= on_host) return cpu();

  const SharedData input = work.inputs.empty() ? nullptr : work.inputs.front().data;
  if (input == nullptr || last_input_.lock() != input) seconds_forgone_ = 0;
  last_input_ = input;
  const double upload =
      bytes_missing_from(gpu_ != nullptr ? &gpu_->memory() : nullptr, work.inputs) /
      model.bytes_per_second;
  const double gain =
      ((on_host - on_gpu) * work.uses_of_input - upload) * work.steps_left + seconds_forgone_;
  if (work.uses_of_input == 1) seconds_forgone_ += on_host - on_gpu;
  if (gpu_ != nullptr) return gain > 0 ? *gpu_ : cpu();
  return gain > model.start_seconds ? start_gpu() : cpu();
}

/// Other nodes wait meanwhile. Working on at the same time was measured to take longer in all.
const Device& DeviceChooser::start_gpu() {
  try {
    gpu_ = &options_.find_device(options_.gpu.name);
    return *gpu_;
  } catch (const Error&) {
    gpu_is_missing_ = true;
    return cpu();
  }
}

bool DeviceChooser::wants_trial(const Workload& work) {
  if (work.uses_of_input < least_uses_for_trial || !is_long(work)) return false;
  const std::scoped_lock lock(mutex_);
  return gpu_ == nullptr && !gpu_is_missing_ && experience_of(work) == nullptr;
}

void DeviceChooser::learn(const Workload& work, double seconds, const Data& output) {
  if (work.points == 0 || (seconds < least_telling_seconds && !is_long(work))) return;
  double output_bytes = 0;
  for (const Buffer* buffer : buffers_of(output)) output_bytes += buffer->bytes();
  const std::scoped_lock lock(mutex_);
  double rate = seconds / work.points;
  // One slow run, such as the one that builds an index, should not tip the choice.
  if (const Experience* known = experience_of(work)) {
    rate = std::min(rate, (rate + known->seconds_per_point) / 2);
  }
  experience_[&work.type] = {work.points, rate, output_bytes / work.points};
}

}  // namespace sluice::detail
