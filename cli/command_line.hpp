#pragma once

#include <sluice/dataflow/graph.hpp>

#include <span>
#include <string>
#include <vector>

namespace sluice::cli {

enum class Command : std::uint8_t { chain, run, info, filters, devices, companion };

/// What the command line asks for.
struct Invocation {
  Command command = Command::chain;
  /// For `chain` and `info`.
  Graph graph;
  /// The pipeline file of `run`, the name that `filters` is asked about, or a companion's command.
  std::string operand;
  /// For a companion, which is a program of its own and parses them itself.
  std::vector<std::string> arguments;

  Settings run;
  std::vector<std::string> assignments;
  std::vector<std::string> sweeps;
  std::string report_path;
  std::string pipeline_path;
  bool check = false;
  bool quiet = false;
  bool verbose = false;
  bool json = false;
  bool markdown = false;
};

/// Throws UsageError, or TextRequested for --help and --version.
Invocation parse_command_line(std::span<const std::string> words);

}  // namespace sluice::cli
