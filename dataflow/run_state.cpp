#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/run_state.hpp>

#include <algorithm>

namespace sluice::detail {

bool RunState::cancel() {
  Phase before = Phase::working;
  return phase_.compare_exchange_strong(before, Phase::cancelled) || before == Phase::cancelled;
}

bool RunState::is_cancelled() const {
  const Phase phase = phase_;
  return phase == Phase::working ? caller_ != nullptr && caller_->cancelled()
                                 : phase == Phase::cancelled;
}

void RunState::begin_commit() {
  Phase before = Phase::working;
  if (is_cancelled() || !phase_.compare_exchange_strong(before, Phase::committing))
    throw Cancelled();
}

void RunState::begin_step(std::size_t step, std::size_t step_count, std::size_t nodes_due) {
  const std::scoped_lock lock(mutex_);
  progress_.step = step;
  progress_.step_count = step_count;
  nodes_due_ = nodes_due;
  nodes_done_ = 0;
  share_of_pieces_.reset();
}

void RunState::node_done() {
  const std::scoped_lock lock(mutex_);
  ++nodes_done_;
}

void RunState::set_share_of_pieces(double share) {
  const std::scoped_lock lock(mutex_);
  share_of_pieces_ = share;
}

Progress RunState::progress() {
  const std::scoped_lock lock(mutex_);
  auto nodes = static_cast<double>(nodes_done_);
  for (const NodeMonitor* monitor : at_work_) nodes += monitor->fraction();
  const double of_step =
      share_of_pieces_.value_or(std::min(1.0, nodes / std::max<double>(nodes_due_, 1)));
  progress_.fraction =
      std::max(progress_.fraction, (progress_.step + of_step) / progress_.step_count);
  progress_.node = at_work_.empty() ? "" : at_work_.front()->node_.name;
  progress_.kernel = at_work_.empty() ? "" : at_work_.front()->kernel_;
  return progress_;
}

NodeMonitor::NodeMonitor(RunState& run, const Node& node, KernelSink on_kernel, bool is_ahead)
    : run_(run), node_(node), on_kernel_(std::move(on_kernel)) {
  const std::scoped_lock lock(run_.mutex_);
  if (!is_ahead) run_.at_work_.push_back(this);
}

NodeMonitor::~NodeMonitor() {
  const std::scoped_lock lock(run_.mutex_);
  std::erase(run_.at_work_, this);
}

void NodeMonitor::step_started(std::string_view name, std::size_t size) {
  if (on_kernel_) on_kernel_(name, size);
  const std::scoped_lock lock(run_.mutex_);
  fraction_before_kernel_ = fraction();
  kernel_ = name;
  items_ = size;
  items_done_ = 0;
}

double NodeMonitor::fraction() const {
  constexpr double share = 1.0 / 3;
  const double of_kernel = std::min(1.0, items_done_ / std::max<double>(items_, 1));
  return fraction_before_kernel_ + (1 - fraction_before_kernel_) * share * of_kernel;
}

}  // namespace sluice::detail
