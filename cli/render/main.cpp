// sluice-render, which `sluice render` starts.

#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/run_settings.hpp>
#include <sluice/dataflow/text_file.hpp>
#include <sluice/dataflow/wording.hpp>
#include <sluice/render/canvas.hpp>
#include <sluice/render/flow.hpp>

#include "../console.hpp"
#include "../option_parser.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sluice::cli {
namespace {

using namespace render;
namespace fs = std::filesystem;

const Parameter size_parameter{.name = "size",
                               .help = "The picture's width and height in pixels",
                               .kind = ParameterKind::integer,
                               .is_list = true,
                               .length = 2,
                               .default_value = Value::List{1280, 960},
                               .least = 16,
                               .most = 8192};

const Parameter side_parameter{.name = "from",
                               .help = "The direction to look from, as in 0,0,1 for above",
                               .kind = ParameterKind::real,
                               .is_list = true,
                               .length = 3};

struct Request {
  std::vector<std::string> inputs;
  std::string output;
  Settings picture;
  Settings stage;
  Settings look;
  Settings run;
  std::vector<std::string> assignments;
  bool quiet = false;
};

Request parse_request(const std::vector<std::string>& words) {
  Request request;
  OptionParser parser("sluice render", "FILE... | PIPELINE.toml -o PICTURE.png [OPTION]...",
                      "Draws what the viewer would show, with no display. A series gives "
                      "PICTURE_0000.png and so on");
  parser.add("-o,--output", request.output, "FILE.png", "The picture to write");
  parser.add(size_parameter, request.picture);
  parser.add(side_parameter, request.picture);
  for (const Parameter& parameter : stage_parameters()) {
    if (parameter.name != "step") parser.add(parameter, request.stage);
  }
  parser.begin_group("For every node that is drawn");
  for (const Parameter& parameter : look_parameters()) {
    if (parameter.name != "visible") parser.add(parameter, request.look);
  }
  parser.begin_group("General options");
  for (const Parameter& parameter : run_parameters()) {
    if (parameter.name != "memory_limit") parser.add(parameter, request.run);
  }
  parser.add("--set", request.assignments, "NODE.KEY=VALUE", "Overrides a parameter");
  parser.add("-q,--quiet", request.quiet, "Prints only errors");
  request.inputs = parser.parse(words);
  if (request.inputs.empty()) throw UsageError("render needs a file or a pipeline to draw");
  if (!lower_case(request.output).ends_with(".png")) {
    throw UsageError("render needs -o and the name of a .png file");
  }
  return request;
}

Pipeline load_pipeline(const Request& request) {
  const bool has_file = std::ranges::any_of(request.inputs, is_pipeline_path);
  if (has_file && request.inputs.size() > 1) throw UsageError("a pipeline file is drawn alone");
  PipelineFile file = has_file ? PipelineFile(request.inputs.front()) : PipelineFile(Pipeline{});
  Pipeline& pipeline = file.pipeline;
  for (const std::string& path : request.inputs) {
    if (!has_file) pipeline.graph.nodes.push_back(reader_of(path, pipeline.graph));
  }
  for (const std::string& assignment : request.assignments) file.set(assignment);
  for (const auto& [line, message] : file.mistakes()) {
    throw UsageError(line > 0 ? fmt::format("{}:{}: {}", request.inputs.front(), line, message)
                              : message);
  }
  if (request.run.contains("step") || request.run.contains("time")) {
    pipeline.run.erase("step");
    pipeline.run.erase("time");
  }
  for (const auto& [key, value] : request.run) pipeline.run[key] = value;
  return pipeline;
}

/// The file's view under the command line's settings. Leaves only the nodes that a picture needs.
View settle_view(const Request& request, Pipeline& pipeline) {
  View view(pipeline.view);
  for (const auto& [key, value] : request.stage) view.stage_settings[key] = value;
  if (!view.stage().mistake.empty()) throw UsageError(view.stage().mistake);
  for (const auto& [name, settings] : view.looks) pipeline.graph.node(name);
  std::set<std::string> needed;
  for (const Node& node : pipeline.graph.nodes) {
    const bool is_drawn = is_visible(pipeline.graph, view, node.name);
    for (const auto& [key, value] : is_drawn ? request.look : Settings{})
      view.looks[node.name][key] = value;
    const std::string mistake = view.look(node.name).mistake;
    if (!mistake.empty()) throw UsageError(node.name + ": " + mistake);
    view.looks[node.name]["visible"] = is_drawn;
    if (!is_drawn) continue;
    for (const Node& other : upstream_of(pipeline.graph, node.name).nodes)
      needed.insert(other.name);
  }
  if (needed.empty()) throw UsageError("there is nothing to draw: no mesh is visible");
  std::erase_if(pipeline.graph.nodes,
                [&](const Node& node) { return !needed.contains(node.name); });
  return view;
}

/// Makes the scene of one step after another, and takes nothing less than what was asked for.
class Steps {
 public:
  Steps(const Graph& graph, const View& view, Console& console)
      : graph_(graph), view_(view), console_(console) {}

  std::shared_ptr<const Scene> scene_at(const RunOptions& options) {
    const Evaluation evaluation = evaluator_.evaluate(
        graph_, options, [](const std::string&, double) { return Verdict::go_on; });
    times = evaluation.times;
    for (const auto& [name, outcome] : evaluation.outcomes) {
      if (!outcome.error.empty()) throw NodeError(name, outcome.error, false);
      for (const std::string& note : outcome.report.notes) {
        const std::string remark = fmt::format("{}: {}", name, note);
        if (remarks_.insert(remark).second) console_.remark(remark);
      }
    }
    auto scene = std::make_shared<const Scene>(builder_.build(evaluation, view_));
    for (const auto& [name, appearance] : scene->appearances) {
      if (!appearance.problem.empty()) throw NodeError(name, appearance.problem, false);
    }
    return scene;
  }

  std::vector<double> times;

 private:
  const Graph& graph_;
  const View& view_;
  Console& console_;
  Evaluator evaluator_{0};
  SceneBuilder builder_;
  std::set<std::string> remarks_;
};

/// The evaluator takes the nearest step, as suits a slider.
void check_step(const RunOptions& options, const std::vector<double>& times) {
  const Id count = std::max<Id>(std::ssize(times), 1);
  if (options.step && options.time) throw UsageError("pick a step or a time, not both");
  if (options.step && (*options.step >= count || *options.step < -count)) {
    throw Error(fmt::format("there is no step {}; the last is {}", *options.step, count - 1));
  }
  if (!options.time) return;
  const double slack = 1e-6 * std::abs(*options.time);
  if (times.empty() || *options.time < times.front() - slack ||
      *options.time > times.back() + slack) {
    throw Error(fmt::format("the data does not reach the time {}", *options.time));
  }
}

std::vector<double> numbers_of(const Parameter& parameter, const Settings& settings) {
  const auto given = settings.find(parameter.name);
  if (given == settings.end() && !parameter.default_value) return {};
  const Value list =
      parameter.convert(given == settings.end() ? *parameter.default_value : given->second);
  std::vector<double> numbers;
  for (const Value& item : list.as<Value::List>())
    numbers.push_back(static_cast<double>(item.as<Number>()));
  return numbers;
}

Camera choose_camera(const Shot& shot, const std::vector<double>& side) {
  if (side.empty() && shot.stage.camera()) return *shot.stage.camera();
  const Box& bounds = shot.scene->bounds;
  const Vector direction = side.empty() ? best_side(bounds) : Vector{side[0], side[1], side[2]};
  if (!std::isnormal(length_of(direction))) throw UsageError("from needs a direction, as in 0,0,1");
  Camera camera{.is_parallel = shot.stage.parallel};
  camera.look_from(direction);
  if (shot.stage.up) camera.up = to_vector(*shot.stage.up);
  // Other steps of a series, and a grid, reach beyond this shape.
  const bool needs_room = shot.scene->time || shot.stage.grid;
  camera.frame(
      needs_room ? bounds.grown(shot.stage.grid ? 0.05 : 0).corners() : shot.scene->landmarks,
      1.0 * shot.width / shot.height);
  return camera;
}

std::string frame_path(const fs::path& path, std::size_t step) {
  return path.parent_path() /
         fmt::format("{}_{:04}{}", path.stem().string(), step, path.extension().string());
}

void draw_pictures(const Request& request) {
  Pipeline pipeline = load_pipeline(request);
  const View view = settle_view(request, pipeline);
  RunOptions options = to_run_options(pipeline.run);
  const std::vector<double> size = numbers_of(size_parameter, request.picture);
  const std::vector<double> side = numbers_of(side_parameter, request.picture);
  const fs::path folder = fs::absolute(request.output).parent_path();
  if (fs::exists(folder)) check_can_write(request.output);

  Console console(request.quiet);
  Steps steps(pipeline.graph, view, console);
  Shot shot{.scene = steps.scene_at(options),
            .stage = view.stage(),
            .width = static_cast<int>(size[0]),
            .height = static_cast<int>(size[1]),
            .pixel_ratio = std::max(1.0, std::min(size[0] / 1000, size[1] / 750))};
  check_step(options, steps.times);
  const std::size_t count =
      options.step || options.time ? 1 : std::max<std::size_t>(steps.times.size(), 1);
  Canvas canvas;
  std::error_code told_by_the_write;
  fs::create_directories(folder, told_by_the_write);
  // The camera stands still from the first step on that has something to see.
  bool is_aimed = false;
  for (std::size_t step = 0; step < count; ++step) {
    options.step = step;
    if (step > 0) shot.scene = steps.scene_at(options);
    if (!is_aimed) shot.camera = choose_camera(shot, side);
    is_aimed = is_aimed || !shot.scene->bounds.empty();
    write_text_file(count == 1 ? request.output : frame_path(request.output, step),
                    to_png(canvas.draw(shot)));
    if (step + 1 < count)
      console.show({.fraction = (step + 1.0) / count, .step = step, .step_count = count});
  }
  console.clear_progress();
  if (request.quiet) return;
  print(count == 1 ? fmt::format("wrote {}\n", request.output)
                   : fmt::format("wrote {} to {}: {}\n", frame_path(request.output, 0),
                                 frame_path(request.output, count - 1), counted(count, "step")));
}

int run_renderer(const std::vector<std::string>& words) {
  Console console(false);
  try {
    for (const std::string& problem : load_plugins()) console.remark(problem);
    draw_pictures(parse_request(words));
    return 0;
  } catch (const TextRequested& request) {
    std::fputs(request.text.c_str(), stdout);
    return 0;
  } catch (const UsageError& error) {
    console.remark(error.what());
    return 2;
  } catch (const std::exception& error) {
    console.remark(error.what());
    return 1;
  }
}

}  // namespace
}  // namespace sluice::cli

int main(int argc, char** argv) {
  return sluice::cli::run_renderer({argv + 1, argv + argc});
}
