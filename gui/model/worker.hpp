#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace sluice::gui {

/// A thread that does jobs in turn. It does all that are waiting before it ends.
class Worker {
 public:
  Worker() = default;
  ~Worker();

  /// Replaces the waiting job of the same topic, if there is one. An empty topic is like no other.
  void post(const std::string& topic, std::function<void()> job);
  bool is_idle() const;

 private:
  struct Job {
    std::string topic;
    std::function<void()> work;
  };

  void work();

  mutable std::mutex mutex_;
  std::condition_variable wakeup_;
  std::deque<Job> waiting_;
  bool is_working_ = false;
  bool is_ending_ = false;
  std::thread thread_{[this] { work(); }};
};

}  // namespace sluice::gui
