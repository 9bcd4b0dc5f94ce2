#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/dataflow/scheduler.hpp>

#include <condition_variable>
#include <mutex>
#include <queue>
#include <thread>

namespace sluice::detail {
namespace {

/// Lanes are threads of their own rather than oneTBB's tasks: a node may wait for a disk or a GPU,
/// and a worker that did so would be lost to the other branches' kernels.
class Scheduler {
 public:
  Scheduler(const Plan& plan, const std::vector<bool>& is_due, int lanes, int threads,
            FunctionRef<void(NodeId)> work)
      : plan_(plan),
        is_due_(is_due),
        lanes_(lanes),
        threads_(threads),
        work_(work),
        inputs_awaited_(plan.size()) {
    for (NodeId id = 0; id < plan.size(); ++id) {
      if (!is_due[id]) continue;
      for (const PlannedNode::Link& input : plan[id].inputs) {
        inputs_awaited_[id] += is_due[input.from] ? 1 : 0;
      }
      if (inputs_awaited_[id] == 0) ready_.push(id);
    }
  }

  void run() {
    serve();
    // No lane is added once nothing is running.
    for (std::thread& helper : helpers_) helper.join();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return !ready_.empty() || running_ == 0; });
      if (ready_.empty()) return changed_.notify_all();
      const NodeId id = ready_.top();
      ready_.pop();
      ++running_;
      if (!ready_.empty()) call_for_help();
      lock.unlock();
      const std::exception_ptr failure = attempt(id);
      lock.lock();
      --running_;
      if (!failure_) failure_ = failure;
      if (failure_) {
        ready_ = {};
      } else {
        release_consumers(id);
      }
    }
  }

  std::exception_ptr attempt(NodeId id) const {
    try {
      work_(id);
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

  void call_for_help() {
    const int lanes_open = static_cast<int>(helpers_.size()) + 1;
    if (running_ < lanes_open) return changed_.notify_one();
    if (lanes_open >= lanes_) return;
    try {
      helpers_.emplace_back([this] { run_with_threads(threads_, [this] { serve(); }); });
    } catch (const std::system_error&) {
      lanes_ = lanes_open;
    }
  }

  void release_consumers(NodeId id) {
    for (const NodeId consumer : plan_[id].consumers) {
      if (is_due_[consumer] && --inputs_awaited_[consumer] == 0) ready_.push(consumer);
    }
  }

  const Plan& plan_;
  const std::vector<bool>& is_due_;
  int lanes_;
  int threads_;
  FunctionRef<void(NodeId)> work_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<int> inputs_awaited_;
  std::priority_queue<NodeId, std::vector<NodeId>, std::greater<>> ready_;
  int running_ = 0;
  std::vector<std::thread> helpers_;
  std::exception_ptr failure_;
};

}  // namespace

void run_in_order(const Plan& plan, const std::vector<bool>& is_due, int lanes, int threads,
                  FunctionRef<void(NodeId)> work) {
  Scheduler(plan, is_due, lanes, threads, work).run();
}

}  // namespace sluice::detail
