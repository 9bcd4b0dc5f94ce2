#pragma once

#include <sluice/gui/model/worker.hpp>
#include <sluice/render/scene.hpp>

namespace sluice::gui {

/// What the window shows of a pipeline.
struct Results {
  render::Evaluation evaluation;
  render::Scene scene;
};

/// What is under way.
struct Activity {
  std::string text;
  double fraction = 0;
};

/// Turns pipelines into results on a thread of its own. A newer order overtakes an older one.
class Computer {
 public:
  struct Order {
    Graph graph;
    render::View view;
    RunOptions options;
    /// Is called on the computer's thread, unless the order is overtaken. No results come with an
    /// error.
    std::function<void(std::shared_ptr<const Results>, const std::string& error)> deliver;
  };

  Computer() = default;
  ~Computer();

  void order(Order next);
  /// As Evaluator's functions of these names, before the next order.
  void reload();
  void start_afresh();
  /// Gives up on the node that is running.
  void cancel();
  /// Frees large data off the caller's thread.
  void discard(std::shared_ptr<const void> data);

  bool is_idle() const { return worker_.is_idle(); }
  std::optional<Activity> activity() const;

 private:
  class Watch;

  void carry_out(const std::shared_ptr<const Order>& order);

  render::Evaluator evaluator_{EngineOptions{}.cache_bytes};
  render::SceneBuilder builder_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Order> latest_;
  std::optional<Activity> activity_;
  bool is_cancelled_ = false;
  Worker worker_;
};

}  // namespace sluice::gui
