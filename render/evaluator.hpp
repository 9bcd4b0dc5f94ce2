#pragma once

#include <sluice/dataflow/engine.hpp>
#include <sluice/filters/common/contents.hpp>
#include <sluice/render/memo.hpp>

namespace sluice::render {

/// What became of one node.
struct Outcome {
  /// If the node failed or is blocked, its last good output, if it ever had one.
  SharedData data;
  /// Of `data`, if that is a mesh.
  std::shared_ptr<const Contents> contents;
  /// Text that is the same for as long as `data` is.
  std::string version;
  NodeReport report;
  /// Among the steps of the series that the node depends on.
  Id step = 0;
  bool is_series = false;

  std::string error;
  /// Whether it did not run, for want of an input.
  bool is_blocked = false;

  bool is_good() const { return error.empty() && !is_blocked; }
  /// Null where the data is not of that type.
  const Block* mesh() const { return std::get_if<Block>(data.get()); }
  const Table* table() const { return std::get_if<Table>(data.get()); }
  std::vector<const Dataset*> datasets() const {
    return mesh() == nullptr ? std::vector<const Dataset*>() : mesh()->leaves();
  }
};

struct Evaluation {
  Graph graph;
  std::map<std::string, Outcome, std::less<>> outcomes;
  /// Of all series together, and the step among them that was evaluated.
  std::vector<double> times;
  std::size_t step = 0;

  /// An empty one for a name that it does not know.
  const Outcome& outcome(std::string_view node) const;
};

enum class Verdict : std::uint8_t { go_on, skip_node, stop };

/// Is asked now and then, with the node at work and how much of it is done.
using Supervisor = FunctionRef<Verdict(const std::string& node, double fraction)>;

/// Runs every node that has an output, and never one that writes. Unlike a run of the engine, a
/// failure stops only what is downstream of it.
class Evaluator {
 public:
  /// The latest output of each node is held whatever its size. `cache_bytes` is for earlier ones,
  /// to which an undo or a step back returns.
  explicit Evaluator(std::size_t cache_bytes) : caching_engine_({.cache_bytes = cache_bytes}) {}

  /// `options` gives the device, the threads, and the step or time, which is brought into range.
  /// Throws Cancelled if told to stop.
  Evaluation evaluate(const Graph& graph, const RunOptions& options, Supervisor supervisor);

  /// The next evaluation opens every file anew, and tries again what failed.
  void reload();
  /// The same, for a graph whose nodes have nothing to do with those of the same names so far.
  void start_afresh();

 private:
  struct OpenSource {
    std::shared_ptr<const Source> source;
    std::optional<std::string> fingerprint;
  };

  /// The graph with sources in place of the nodes that read or have run, and each node's times.
  struct Prepared {
    Graph graph;
    std::map<std::string, std::vector<double>> times;
  };

  Prepared open_sources(Evaluation& evaluation);
  std::shared_ptr<const Source> source_of(const Graph& graph, const Node& node);
  Outcome run_node(const Graph& graph, const std::string& name, RunOptions options,
                   Supervisor supervisor);
  Engine& engine_for(const Node& node);
  void keep_last_good(Evaluation& evaluation);

  Engine caching_engine_;
  Engine plain_engine_{{.cache_bytes = 0}};
  std::map<std::string, OpenSource> sources_;
  Memo<Outcome> outcomes_;
  std::map<std::string, Outcome, std::less<>> last_outcomes_;
};

}  // namespace sluice::render
