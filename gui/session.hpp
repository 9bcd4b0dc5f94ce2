#pragma once

#include <sluice/gui/model/computer.hpp>
#include <sluice/gui/model/document.hpp>
#include <sluice/render/canvas.hpp>

#include <QObject>
#include <QTimer>
#include <atomic>

namespace sluice::gui {

/// The state behind a window, and the threads that work for it. Panels change it through these
/// functions, and are told afterwards; none talks to another. It outlives the window.
class Session : public QObject {
 public:
  Session();
  ~Session() override;

  /// Is called soon after anything has changed, once for a burst of changes.
  void listen(std::function<void()> listener) { listeners_.push_back(std::move(listener)); }
  void changed() { notifier_.start(); }
  /// Shows a failure that belongs to no node.
  std::function<void(const std::string&)> complain;
  /// Says in passing that something is done.
  std::function<void(const std::string&)> announce;

  const Document& document() const { return document_; }
  const Graph& graph() const { return document_.draft().pipeline.graph; }
  const render::View& view() const { return document_.draft().view; }
  const std::string& selected() const { return document_.draft().selected; }
  /// Null if nothing is selected.
  const Node* selected_node() const;
  /// As it is saved: with the view, the camera and the step.
  Pipeline pipeline() const;

  void replace(Document document);
  void mark_saved(const std::filesystem::path& path);
  void edit(const std::string& label, FunctionRef<void(Draft&)> change,
            Gesture gesture = Gesture::once);
  void end_gesture();
  void undo();
  void redo();
  void select(const std::string& node);

  /// Adds a node with no input, and frames its data when that comes.
  void add_source(Node node);
  void set(const std::string& node, const std::string& key, const std::optional<Value>& value,
           Gesture gesture = Gesture::once);
  void set_look(const std::string& node, const std::string& key, const std::optional<Value>& value,
                Gesture gesture = Gesture::once);

  /// The latest, which may lag behind the document. Never null.
  const std::shared_ptr<const Results>& results() const { return results_; }
  const render::Outcome& outcome(std::string_view node) const {
    return results_->evaluation.outcome(node);
  }
  /// Of the selected node's first input.
  const render::Outcome& selected_input() const;
  /// Null for a node without a mesh.
  const render::Appearance* appearance(std::string_view node) const;

  std::size_t step() const;
  void go_to_step(std::size_t step);
  void reload();

  /// No value until something has been framed. Whoever changes it draws the picture.
  std::optional<render::Camera> camera;
  bool is_dragging() const { return is_dragging_; }
  /// No value once the node has lost the point or cell.
  const std::optional<render::Pick>& pick() const { return pick_; }
  void set_pick(std::optional<render::Pick> pick);

  /// A job runs off the interface thread, and returns what is then to be done on it. What it throws
  /// goes to `complain`. A job that has not begun is dropped for a later one of the same topic.
  using Finish = std::function<void()>;
  void inspect(const std::string& topic, std::function<Finish()> job);
  void paint(const std::string& topic, std::function<Finish(render::Canvas&)> job);
  /// Runs nodes that write. The work is finished even if the window closes.
  void write(Graph graph, RunOptions options, const std::string& what);

  std::optional<Activity> activity() const;
  void cancel();
  /// Whether all work is done, and every panel has been told of it.
  bool is_idle() const;

 private:
  void compute();
  void take(const std::shared_ptr<const Results>& results);
  void post(Worker& worker, const std::string& topic, std::function<Finish()> job);
  void hand_back(Finish finish);

  Document document_;
  std::shared_ptr<const Results> results_ = std::make_shared<Results>();
  std::optional<render::Pick> pick_;
  RunOptions moment_;
  std::string awaited_source_;
  bool is_dragging_ = false;
  /// Tells this document's results from an earlier one's.
  int generation_ = 0;

  std::vector<std::function<void()>> listeners_;
  QTimer notifier_;
  std::atomic<int> in_transit_ = 0;
  std::atomic<double> share_written_ = 0;
  std::atomic<bool> stops_writing_ = false;
  std::unique_ptr<render::Canvas> canvas_;

  // Last, so that the threads end before what they use.
  Computer computer_;
  Worker inspector_;
  Worker painter_;
  Worker writer_;
};

}  // namespace sluice::gui
