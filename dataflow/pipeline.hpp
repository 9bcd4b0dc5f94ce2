#pragma once

#include <sluice/dataflow/graph.hpp>
#include <sluice/dataflow/run.hpp>

#include <filesystem>

namespace sluice {

/// The version of the format that is written, and the latest that is read.
inline constexpr int pipeline_version = 1;

/// What a pipeline file holds. Paths in it are relative to the working folder, not to the file.
struct Pipeline {
  Graph graph;
  /// The table [run]: see run_parameters and expand_sweeps.
  Settings run;
  std::vector<std::string> sweeps;
  /// The table [view], as TOML. It is the viewer's, and is only kept here.
  std::string view;
};

struct PipelineMistake {
  /// 0 if it is on no line of the file.
  int line = 0;
  std::string message;
};

/// A pipeline that was read from a file, and remembers where each setting stood.
class PipelineFile {
 public:
  /// Throws Error if the file cannot be read, and UsageError if it is not TOML or is of a later
  /// version. Other mistakes are left for `mistakes`, so that an editor can still open it.
  explicit PipelineFile(const std::filesystem::path& path);
  /// One that is not saved yet.
  explicit PipelineFile(Pipeline unsaved) : pipeline(std::move(unsaved)) {}

  Pipeline pipeline;

  /// Carries out NODE.KEY=VALUE, as Graph::set does.
  void set(std::string_view assignment);

  /// Every mistake in the pipeline as it is now, sweeps included, in order of line.
  std::vector<PipelineMistake> mistakes() const;

 private:
  friend class PipelineReader;

  /// By node and key; an empty key is the node's heading.
  std::map<std::pair<std::string, std::string>, int> lines_;
  int sweep_line_ = 0;
  std::vector<PipelineMistake> mistakes_of_form_;
};

/// The text of a pipeline file that is to lie in `folder`. Throws UsageError for a node whose data
/// the caller supplied.
std::string to_toml(const Pipeline& pipeline, const std::filesystem::path& folder);

/// Replaces the file in one step, or leaves it as it was. Throws Error.
void save_pipeline(const Pipeline& pipeline, const std::filesystem::path& path);

}  // namespace sluice
