#include <sluice/algorithms/monitor.hpp>
#include <sluice/gui/model/computer.hpp>
#include <sluice/render/flow.hpp>

#include <algorithm>

namespace sluice::gui {

/// Decides whether the work on one order goes on.
class Computer::Watch : public Monitor {
 public:
  Watch(Computer& computer, const Order& order) : computer_(computer), order_(order) {}

  render::Verdict judge(const std::string& node, double fraction) {
    const std::scoped_lock lock(computer_.mutex_);
    node_ = node;
    computer_.activity_ = {node.empty() ? "Preparing the picture" : "Running " + node, fraction};
    if (std::exchange(computer_.is_cancelled_, false)) return render::Verdict::skip_node;
    return is_overtaken() ? render::Verdict::stop : render::Verdict::go_on;
  }

  bool cancelled() const override {
    const std::scoped_lock lock(computer_.mutex_);
    return is_overtaken() || (computer_.is_cancelled_ && node_.empty());
  }

 private:
  /// Quick work is let finish, or a steady drag would show nothing until it stopped.
  static constexpr std::chrono::milliseconds grace{150};

  bool is_overtaken() const {
    const Order* latest = computer_.latest_.get();
    if (latest == &order_) return false;
    return latest == nullptr ||
           (std::chrono::steady_clock::now() - start_ > grace && !needs_this_node(*latest));
  }

  bool needs_this_node(const Order& other) const {
    const auto is_same = [](const Node& a, const Node& b) {
      return render::spelling_of(a) == render::spelling_of(b);
    };
    return !node_.empty() && other.options.step == order_.options.step &&
           other.options.device == order_.options.device &&
           std::ranges::equal(render::upstream_of(other.graph, node_).nodes,
                              render::upstream_of(order_.graph, node_).nodes, is_same);
  }

  Computer& computer_;
  const Order& order_;
  std::string node_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

Computer::~Computer() {
  const std::scoped_lock lock(mutex_);
  latest_ = nullptr;
}

void Computer::order(Order next) {
  const std::scoped_lock lock(mutex_);
  latest_ = std::make_shared<const Order>(std::move(next));
  worker_.post("order", [this, order = latest_] { carry_out(order); });
}

void Computer::carry_out(const std::shared_ptr<const Order>& order) {
  {
    const std::scoped_lock lock(mutex_);
    activity_ = {"Opening"};
    is_cancelled_ = false;
  }
  Watch watch(*this, *order);
  const MonitorScope scope(watch);
  try {
    auto results = std::make_shared<Results>();
    results->evaluation = evaluator_.evaluate(
        order->graph, order->options,
        [&](const std::string& node, double fraction) { return watch.judge(node, fraction); });
    watch.judge("", 1);
    results->scene = builder_.build(results->evaluation, order->view);
    order->deliver(std::move(results), "");
  } catch (const Cancelled&) {
    const std::scoped_lock lock(mutex_);
    if (is_cancelled_) order->deliver(nullptr, "cancelled, so the picture is out of date");
  } catch (const std::exception& error) {
    order->deliver(nullptr, error.what());
  }
  const std::scoped_lock lock(mutex_);
  activity_.reset();
}

void Computer::reload() {
  worker_.post("reload", [this] { evaluator_.reload(); });
}

void Computer::start_afresh() {
  worker_.post("start afresh", [this] { evaluator_.start_afresh(); });
}

void Computer::cancel() {
  const std::scoped_lock lock(mutex_);
  is_cancelled_ = true;
}

void Computer::discard(std::shared_ptr<const void> data) {
  worker_.post("", [held = std::move(data)] {});
}

std::optional<Activity> Computer::activity() const {
  const std::scoped_lock lock(mutex_);
  return activity_;
}

}  // namespace sluice::gui
