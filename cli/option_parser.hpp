#pragma once

#include <sluice/dataflow/graph.hpp>
#include <sluice/dataflow/parameter.hpp>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace sluice::cli {

/// Not an error: the command line asks for this text, and for nothing else.
struct TextRequested {
  std::string text;
};

/// `--min-cells` for `min_cells`.
std::string option_name(const Parameter& parameter);

/// The options of one command. It keeps CLI11, which is slow to compile, in one file.
class OptionParser {
 public:
  OptionParser(const std::string& command, const std::string& operands, const std::string& summary);
  ~OptionParser();

  /// The heading under which help shows the options that are added from now on.
  void begin_group(std::string heading) { group_ = std::move(heading); }

  /// Its text goes into `settings` as it is, to be checked with the rest of the graph.
  void add(const Parameter& parameter, Settings& settings);
  void add(const std::string& names, bool& flag, const std::string& help);
  void add(const std::string& names, std::string& text, const std::string& shape,
           const std::string& help);
  /// An option that may be given several times.
  void add(const std::string& names, std::vector<std::string>& texts, const std::string& shape,
           const std::string& help);

  /// Returns the words that are no options; with `up_to_operand`, all from the first of them on.
  /// Throws UsageError, or TextRequested for --help.
  std::vector<std::string> parse(std::span<const std::string> words, bool up_to_operand = false);

  void set_footer(const std::string& text);
  std::string help() const;

 private:
  [[noreturn]] void refuse_option(const std::string& word) const;

  std::unique_ptr<CLI::App> app_;
  std::string command_;
  std::string group_ = "Options";
};

}  // namespace sluice::cli
