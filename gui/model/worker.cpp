#include <sluice/gui/model/worker.hpp>

#include <utility>

namespace sluice::gui {

Worker::~Worker() {
  {
    const std::scoped_lock lock(mutex_);
    is_ending_ = true;
  }
  wakeup_.notify_one();
  thread_.join();
}

void Worker::post(const std::string& topic, std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  if (!topic.empty()) std::erase_if(waiting_, [&](const Job& old) { return old.topic == topic; });
  waiting_.push_back({topic, std::move(job)});
  wakeup_.notify_one();
}

bool Worker::is_idle() const {
  const std::scoped_lock lock(mutex_);
  return !is_working_ && waiting_.empty();
}

void Worker::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    wakeup_.wait(lock, [&] { return is_ending_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    std::function<void()> job = std::move(waiting_.front().work);
    waiting_.pop_front();
    is_working_ = true;
    lock.unlock();
    std::exchange(job, {})();
    lock.lock();
    is_working_ = false;
  }
}

}  // namespace sluice::gui
