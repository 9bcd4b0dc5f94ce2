#include "job.hpp"

#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/pieces/packing.hpp>
#include <sluice/dataflow/pipeline.hpp>
#include <sluice/dataflow/run_settings.hpp>
#include <sluice/dataflow/sweep.hpp>
#include <sluice/dataflow/text_file.hpp>

#include "foreground.hpp"
#include "json.hpp"
#include "text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace sluice::cli {
namespace {

struct CheckedPipeline {
  Pipeline pipeline;
  std::vector<std::string> mistakes;
};

/// The command line's settings replace the file's.
void override_run(const Invocation& invocation, Pipeline& pipeline) {
  if (invocation.run.contains("step") || invocation.run.contains("time")) {
    pipeline.run.erase("step");
    pipeline.run.erase("time");
  }
  for (const auto& [key, value] : invocation.run) pipeline.run[key] = value;
  if (!invocation.sweeps.empty()) pipeline.sweeps = invocation.sweeps;
}

CheckedPipeline load_pipeline(const Invocation& invocation) {
  const bool has_file = invocation.command == Command::run;
  PipelineFile file =
      has_file ? PipelineFile(invocation.operand) : PipelineFile(Pipeline{invocation.graph});
  for (const std::string& assignment : invocation.assignments) file.set(assignment);
  override_run(invocation, file.pipeline);
  CheckedPipeline checked{file.pipeline};
  for (const auto& [line, message] : file.mistakes()) {
    checked.mistakes.push_back(!has_file ? message
                               : line > 0
                                   ? fmt::format("{}:{}: {}", invocation.operand, line, message)
                                   : fmt::format("{}: {}", invocation.operand, message));
  }
  return checked;
}

std::vector<std::string> paths_of(const Plan& plan, ParameterKind kind) {
  std::vector<std::string> paths;
  for (const PlannedNode& planned : plan) {
    for (const auto& [key, value] : planned.values) {
      if (planned.type->find_parameter(key)->kind == kind) paths.push_back(to_text(value));
    }
  }
  return paths;
}

/// The report and the saved pipeline replace nothing that the run reads or writes.
void check_side_files(const Invocation& invocation, const Plan& plan) {
  std::vector<std::string> taken = paths_of(plan, ParameterKind::input_path);
  std::ranges::move(paths_of(plan, ParameterKind::output_path), std::back_inserter(taken));
  if (invocation.command == Command::run) taken.push_back(invocation.operand);
  const auto check = [&](const std::string& path, const char* option, const char* extension) {
    if (path.empty()) return;
    if (std::ranges::count(taken, file_identity(path), file_identity) > 0) {
      throw UsageError(fmt::format("{} would replace {}, which the run uses", option, path));
    }
    // A forgotten name would otherwise make the next word, which may be a data file, the target.
    std::error_code missing;
    if (std::filesystem::is_regular_file(path, missing) && !path.starts_with("/dev/") &&
        std::filesystem::file_size(path, missing) > 0 && !lower_case(path).ends_with(extension)) {
      throw UsageError(
          fmt::format("{} would replace {}, which is no {} file", option, path, extension));
    }
    check_can_write(path);
    taken.push_back(path);
  };
  check(invocation.report_path, "--report", ".json");
  check(invocation.pipeline_path, "--save-pipeline", ".toml");
}

/// Collects what is to be printed of the results that nothing consumes.
class Results {
 public:
  Results(const Invocation& invocation, const Plan& plan) : invocation_(invocation), plan_(plan) {}

  void take(const Node& node, const Data& data, std::optional<double> time) {
    if (invocation_.command == Command::info) {
      contents_ = contents_of(std::get<Block>(data));
      return;
    }
    std::string& text = texts_[node.name];
    if (time) text += fmt::format("{}time {}\n", text.empty() ? "" : "\n", *time);
    const auto* table = std::get_if<Table>(&data);
    text += table != nullptr ? to_text(*table) : to_text(contents_of(std::get<Block>(data)));
  }

  /// In the order of the nodes, whichever finished first.
  std::string text(const Report& report) {
    if (invocation_.command == Command::info) {
      contents_.times = report.times;
      return invocation_.json ? to_json(contents_) : to_text(contents_);
    }
    std::string text;
    for (const PlannedNode& planned : plan_) {
      const auto found = texts_.find(planned.node->name);
      if (found == texts_.end()) continue;
      if (!text.empty()) text += '\n';
      if (texts_.size() > 1) text += printable(found->first) + ":\n";
      text += found->second;
    }
    return text;
  }

 private:
  const Invocation& invocation_;
  const Plan& plan_;
  Contents contents_;
  std::map<std::string, std::string> texts_;
};

Report run_graph(const Invocation& invocation, const Graph& graph, RunOptions options,
                 Results& results) {
  Console console(invocation.quiet || !options.team->leads());
  if (invocation.command == Command::info && !options.step && !options.time) options.step = 0;
  options.on_result = [&](const Node& node, const SharedData& data, std::optional<double> time) {
    results.take(node, *data, time);
  };
  options.on_note = [&](const Node& node, const std::string& text) {
    console.remark(fmt::format("{}: {}", node.name, text));
  };
  if (invocation.verbose) {
    options.on_kernel = [&](const Node& node, std::string_view kernel, std::size_t size) {
      console.remark(fmt::format("{}: {}, over {}", node.name, kernel, size));
    };
  }
  return run_in_foreground(graph, options, console);
}

/// On the leader, an entry per rank.
std::vector<RankReport> gather_ranks(Team& team) {
  std::vector<RankReport> ranks;
  for (const Bytes& message : team.gather(pack(report_of_rank(team)))) {
    ranks.push_back(unpacked<RankReport>(message));
  }
  return ranks;
}

void tell_what_was_done(const Invocation& invocation, const Report& report, const Plan& plan) {
  if (invocation.quiet) return;
  if (invocation.command == Command::run) {
    print(account_of_nodes(report, plan));
  } else if (invocation.verbose) {
    std::fputs(account_of_nodes(report, plan).c_str(), stderr);
  }
  print(account_of_files(report, plan));
}

void tell_of_check(const Invocation& invocation, const Plan& plan) {
  Console console(invocation.quiet);
  for (const std::string& path : paths_of(plan, ParameterKind::input_path)) {
    std::error_code missing;
    const bool is_pattern = path.find_first_of("*?") != std::string::npos;
    if (!is_pattern && !std::filesystem::exists(path, missing)) {
      console.remark("there is no file " + path + " now");
    }
  }
  if (!invocation.quiet) print(fmt::format("no mistakes in {} nodes\n", plan.size()));
}

}  // namespace

int run_job(const Invocation& invocation, Team& team) {
  if (invocation.check && !team.leads()) return 0;
  const auto [pipeline, mistakes] = load_pipeline(invocation);
  if (invocation.check && !mistakes.empty()) {
    for (const std::string& mistake : mistakes) fmt::print(stderr, "{}\n", printable(mistake));
    return 2;
  }
  if (mistakes.size() == 1) throw UsageError(mistakes.front());
  if (mistakes.size() > 1) {
    throw UsageError(
        fmt::format("{} (--check shows {} more)", mistakes.front(), mistakes.size() - 1));
  }
  RunOptions options = to_run_options(pipeline.run);
  options.team = &team;
  const Graph graph = expand_sweeps(pipeline.graph, pipeline.sweeps);
  const Plan plan = make_plan(graph);
  if (team.leads()) check_side_files(invocation, plan);

  Results results(invocation, plan);
  std::optional<Report> report;
  if (!invocation.check) report = run_graph(invocation, graph, options, results);
  // Files come first: printing ends the program if its reader has gone, as `head` does.
  if (report && !invocation.report_path.empty()) {
    const std::vector<RankReport> ranks = gather_ranks(team);
    if (team.leads()) write_text_file(invocation.report_path, to_json(*report, plan, ranks));
  }
  if (!team.leads()) return 0;
  if (!invocation.pipeline_path.empty()) save_pipeline(pipeline, invocation.pipeline_path);
  if (report) {
    print(results.text(*report));
    tell_what_was_done(invocation, *report, plan);
  } else {
    tell_of_check(invocation, plan);
  }
  return 0;
}

}  // namespace sluice::cli
