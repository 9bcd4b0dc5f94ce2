#include <sluice/dataflow/run_settings.hpp>
#include <sluice/gui/model/offers.hpp>
#include <sluice/gui/session.hpp>
#include <sluice/render/flow.hpp>

namespace sluice::gui {
namespace {

/// Points, and cells.
std::pair<Id, Id> counts_at(const render::Evaluation& evaluation, const render::Pick& pick) {
  const std::vector<const Dataset*> leaves = evaluation.outcome(pick.node).datasets();
  if (pick.block >= leaves.size()) return {};
  return {leaves[pick.block]->point_count(), leaves[pick.block]->cell_count()};
}

}  // namespace

Session::Session() {
  notifier_.setSingleShot(true);
  notifier_.callOnTimeout(this, [this] {
    for (const auto& listener : listeners_) {
      // Data that one panel cannot show must not end the program, and the work in it.
      try {
        listener();
      } catch (const std::exception& error) {
        complain(error.what());
      }
    }
  });
  // OpenGL starts while the window is built.
  paint("", [](render::Canvas&) { return Finish(); });
}

Session::~Session() {
  painter_.post("frame", [this] { canvas_.reset(); });
}

const Node* Session::selected_node() const {
  return render::find_node(graph(), selected());
}

const render::Outcome& Session::selected_input() const {
  const Node* node = selected_node();
  return outcome(node == nullptr ? "" : render::first_input_of(*node));
}

const render::Appearance* Session::appearance(std::string_view node) const {
  const auto found = results_->scene.appearances.find(node);
  return found == results_->scene.appearances.end() ? nullptr : &found->second;
}

Pipeline Session::pipeline() const {
  Pipeline saved = document_.draft().pipeline;
  render::View seen = view();
  if (camera) seen.set_camera(*camera);
  put(seen.stage_settings, "step", step() > 0 ? std::optional<Value>(step()) : std::nullopt);
  saved.view = seen.to_toml();
  return saved;
}

void Session::replace(Document document) {
  document_ = std::move(document);
  ++generation_;
  const render::Stage stage = view().stage();
  const RunOptions saved = to_run_options(document_.draft().pipeline.run);
  moment_ = stage.step ? RunOptions{.step = stage.step}
                       : RunOptions{.step = saved.step, .time = saved.time};
  camera = stage.camera();
  pick_.reset();
  awaited_source_.clear();
  computer_.discard(std::exchange(results_, std::make_shared<Results>()));
  computer_.start_afresh();
  compute();
}

void Session::mark_saved(const std::filesystem::path& path) {
  document_.mark_saved(path);
  changed();
}

void Session::edit(const std::string& label, FunctionRef<void(Draft&)> change, Gesture gesture) {
  is_dragging_ = gesture == Gesture::dragging;
  try {
    if (document_.edit(label, change, gesture)) compute();
  } catch (const Error& error) {
    complain(error.what());
  }
  changed();
}

void Session::end_gesture() {
  document_.end_gesture();
  is_dragging_ = false;
  changed();
}

void Session::undo() {
  document_.undo();
  compute();
}

void Session::redo() {
  document_.redo();
  compute();
}

void Session::select(const std::string& node) {
  document_.select(node);
  changed();
}

void Session::add_source(Node node) {
  const auto is_source = [](const Node& other) { return other.type == "read"; };
  // Files that were only opened are no work to lose.
  const bool stays_saved = is_source(node) && !document_.is_modified() &&
                           document_.path().empty() &&
                           std::ranges::all_of(graph().nodes, is_source);
  edit("add " + node.name, [&](Draft& draft) { draft.add(node); });
  if (stays_saved) document_.mark_saved({});
  awaited_source_ = selected();
}

void Session::set(const std::string& node, const std::string& key,
                  const std::optional<Value>& value, Gesture gesture) {
  // An editor commits its text as it goes, which may be because its node has.
  if (render::find_node(graph(), node) == nullptr) return;
  const auto change = [&](Draft& draft) {
    Node& target = draft.pipeline.graph.node(node);
    put(target.settings, key, value);
    if (value) drop_rivals(target, key);
    if (key == "field") target.settings.erase("component");
  };
  edit("change " + key, change, gesture);
}

void Session::set_look(const std::string& node, const std::string& key,
                       const std::optional<Value>& value, Gesture gesture) {
  if (render::find_node(graph(), node) == nullptr) return;
  const auto change = [&](Draft& draft) {
    Settings& look = draft.view.looks[node];
    put(look, key, value);
    // These were chosen for other values.
    if (key == "colour_by" || key == "component") look.erase("range");
    if (key == "colour_by") look.erase("component");
  };
  edit("change " + key, change, gesture);
}

std::size_t Session::step() const {
  const auto count = std::ssize(results_->evaluation.times);
  const Id wanted = moment_.step.value_or(-1);
  return wanted >= 0 && (wanted < count || count == 0) ? wanted : results_->evaluation.step;
}

void Session::go_to_step(std::size_t step) {
  moment_ = {.step = step};
  compute();
}

void Session::reload() {
  computer_.reload();
  compute();
}

void Session::set_pick(std::optional<render::Pick> pick) {
  pick_ = std::move(pick);
  changed();
}

void Session::compute() {
  RunOptions options = to_run_options(document_.draft().pipeline.run);
  options.step = moment_.step;
  options.time = moment_.time;
  const auto deliver = [this, generation = generation_](std::shared_ptr<const Results> results,
                                                        const std::string& error) {
    hand_back([this, generation, error, results = std::move(results)] {
      if (generation != generation_) return;
      results == nullptr ? complain(error) : take(results);
    });
  };
  computer_.order({graph(), view(), std::move(options), deliver});
  changed();
}

void Session::take(const std::shared_ptr<const Results>& results) {
  if (pick_ && counts_at(results->evaluation, *pick_) != counts_at(results_->evaluation, *pick_)) {
    pick_.reset();
  }
  computer_.discard(std::exchange(results_, results));
  if (outcome(awaited_source_).data != nullptr) {
    camera.reset();
    awaited_source_.clear();
  }
  changed();
}

void Session::hand_back(Finish finish) {
  if (!finish) return;
  ++in_transit_;
  const auto arrive = [this, finish = std::move(finish)] {
    finish();
    --in_transit_;
  };
  QMetaObject::invokeMethod(this, arrive, Qt::QueuedConnection);
}

void Session::post(Worker& worker, const std::string& topic, std::function<Finish()> job) {
  worker.post(topic, [this, job = std::move(job)] {
    try {
      hand_back(job());
    } catch (const std::exception& error) {
      hand_back([this, message = std::string(error.what())] { complain(message); });
    }
  });
}

void Session::inspect(const std::string& topic, std::function<Finish()> job) {
  post(inspector_, topic, std::move(job));
}

void Session::paint(const std::string& topic, std::function<Finish(render::Canvas&)> job) {
  post(painter_, topic, [this, job = std::move(job)] {
    if (canvas_ == nullptr) canvas_ = std::make_unique<render::Canvas>();
    return job(*canvas_);
  });
}

void Session::write(Graph graph, RunOptions options, const std::string& what) {
  stops_writing_ = false;
  post(writer_, "",
       [this, what, graph = std::move(graph), options = std::move(options)]() -> Finish {
         share_written_ = 0;
         Run run = Engine({.cache_bytes = 0}).start(graph, options);
         while (!run.wait_for(std::chrono::milliseconds(20))) {
           share_written_ = run.progress().fraction;
           if (stops_writing_) run.cancel();
         }
         std::string notes;
         for (const NodeReport& node : run.report().nodes) {
           if (node.type != "write") continue;
           for (const std::string& note : node.notes) notes.append("; ").append(note);
         }
         // What a format left out must not go by unseen.
         return [this, what, notes] {
           (notes.empty() ? announce : complain)("Wrote " + what + notes);
         };
       });
  changed();
}

std::optional<Activity> Session::activity() const {
  if (!writer_.is_idle()) return Activity{"Writing", share_written_};
  return computer_.activity();
}

void Session::cancel() {
  stops_writing_ = true;
  if (writer_.is_idle()) computer_.cancel();
}

bool Session::is_idle() const {
  return computer_.is_idle() && inspector_.is_idle() && painter_.is_idle() && writer_.is_idle() &&
         in_transit_ == 0 && !notifier_.isActive();
}

}  // namespace sluice::gui
