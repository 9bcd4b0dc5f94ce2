#include "command_line.hpp"

#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/node_type.hpp>
#include <sluice/dataflow/run_settings.hpp>

#include "option_parser.hpp"
#include "reference.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace sluice::cli {
namespace {

using Words = std::span<const std::string>;

struct Builtin {
  std::string_view name;
  const char* operands;
  const char* summary;
};

constexpr std::array builtins{
    Builtin{"run", "PIPELINE.toml [OPTION]...", "Runs a pipeline file"},
    Builtin{"convert", "INPUT -o OUTPUT [OPTION]...", "Writes a file in another format"},
    Builtin{"info", "INPUT [OPTION]...", "Says what a file holds"},
    Builtin{"view", "", "Opens files, or a pipeline, in the desktop application"},
    Builtin{"render", "", "Draws a file or a pipeline as a picture"},
    Builtin{"filters", "[NAME]", "Lists the filters, or describes one"},
    Builtin{"devices", "", "Lists the devices, and says which of them work here"}};

constexpr const char* examples = R"(Examples:
  sluice contour head.vti --values 500 -o skin.stl
  sluice threshold can.vtu --field EQPS --min 0.5 ! merge-points -o hot.vtu
  sluice generate --size 128 ! histogram --bins 20
  sluice run job.toml --set skin.values=700

'sluice COMMAND --help' describes a command's options.)";

std::vector<std::string> filter_commands() {
  std::vector<std::string> names = node_type_names();
  std::erase(names, "read");
  std::erase(names, "write");
  return names;
}

std::string overview() {
  std::string text = "Commands:\n";
  for (const Builtin& builtin : builtins) {
    text += fmt::format("  {:<14} {}\n", builtin.name, builtin.summary);
  }
  return fmt::format("{}\nFilters, which are commands too:\n{}\n{}", text,
                     list_filters(filter_commands()), examples);
}

const char* hint_for_stray(const std::string& word) {
  if (parse_number(word) || word.starts_with(',')) return "a list has commas, and no spaces";
  return "an output is named by -o, and a series by a pattern in quotes, as in 'step_*.vtu'";
}

std::string only_operand(const std::string& command, std::string_view what,
                         const std::vector<std::string>& operands) {
  if (operands.size() == 1) return operands.front();
  if (operands.empty()) throw UsageError(fmt::format("{} needs {}", command, what));
  throw UsageError(fmt::format("{} takes {}, but {} follows {}; {}", command, what,
                               in_quotes(operands[1]), in_quotes(operands[0]),
                               hint_for_stray(operands[1])));
}

class Parser {
 public:
  Invocation parse(Words words) {
    const std::vector<std::string> rest = parse_leading_options(words);
    const std::string& command = rest.front();
    const auto builtin = std::ranges::find(builtins, command, &Builtin::name);
    if (command == "view" || command == "render") {
      invocation_.command = Command::companion;
      invocation_.operand = command;
      invocation_.arguments.assign(words.begin(), words.end() - std::ssize(rest));
      invocation_.arguments.insert(invocation_.arguments.end(), rest.begin() + 1, rest.end());
    } else if (builtin != builtins.end() && command != "convert") {
      parse_builtin(*builtin, Words(rest).subspan(1));
    } else {
      parse_chain(rest);
    }
    return std::move(invocation_);
  }

 private:
  /// Returns the words from the command on.
  std::vector<std::string> parse_leading_options(Words words) {
    OptionParser parser("sluice",
                        "COMMAND [INPUT] [OPTION]... [! FILTER [OPTION]...]... [-o OUTPUT]",
                        "Fast visualization filters");
    bool wants_version = false;
    add_general_options(parser);
    parser.add("--version", wants_version, "Shows the version");
    parser.set_footer(overview());
    std::vector<std::string> rest = parser.parse(words, true);
    if (wants_version) throw TextRequested{"sluice " SLUICE_VERSION "\n"};
    if (rest.empty()) {
      throw UsageError(fmt::format("a command is needed: {}; sluice --help says more",
                                   fmt::join(all_commands(), ", ")));
    }
    if (rest.front() != "help") return rest;
    if (rest.size() == 1) throw TextRequested{parser.help()};
    return {rest[1], "--help"};
  }

  static std::vector<std::string> all_commands() {
    std::vector<std::string> names = filter_commands();
    for (const Builtin& builtin : builtins) names.emplace_back(builtin.name);
    return names;
  }

  void add_general_options(OptionParser& parser) {
    parser.begin_group("General options");
    for (const Parameter& parameter : run_parameters()) parser.add(parameter, invocation_.run);
    parser.add("--set", invocation_.assignments, "NODE.KEY=VALUE", "Overrides a parameter");
    parser.add("--sweep", invocation_.sweeps, "NODE.KEY=A,B,...",
               "Runs once for each value, on one read of the data; {value} in an output's path "
               "stands for it");
    parser.add("--check", invocation_.check, "Reports every mistake, and runs nothing");
    parser.add("--report", invocation_.report_path, "FILE.json",
               "Writes each node's time, device and bytes moved");
    parser.add("--save-pipeline", invocation_.pipeline_path, "FILE.toml",
               "Writes a pipeline file that does the same as this command");
    parser.add("-q,--quiet", invocation_.quiet, "Prints only results and errors");
    parser.add("-v,--verbose", invocation_.verbose, "Also shows each kernel, and each node's time");
  }

  void parse_builtin(const Builtin& builtin, Words words) {
    const std::string name(builtin.name);
    OptionParser parser("sluice " + name, builtin.operands, builtin.summary);
    if (name == "info") parser.add("--json", invocation_.json, "Prints one JSON object");
    if (name == "filters") {
      parser.add("--markdown", invocation_.markdown, "Prints the whole reference as Markdown");
    }
    add_general_options(parser);
    const std::vector<std::string> operands = parser.parse(words);
    if (std::ranges::count(operands, "!") > 0) {
      throw UsageError(fmt::format("{} cannot begin a chain; a filter or convert can", name));
    }
    if (name == "run") {
      invocation_.command = Command::run;
      invocation_.operand = only_operand(name, "one pipeline file", operands);
    } else if (name == "info") {
      invocation_.command = Command::info;
      add_reader("read", only_operand(name, "one file", operands));
    } else if (name == "filters") {
      invocation_.command = Command::filters;
      if (!operands.empty()) invocation_.operand = only_operand(name, "one name", operands);
    } else {
      invocation_.command = Command::devices;
      if (!operands.empty()) throw UsageError("devices takes no " + in_quotes(operands.front()));
    }
  }

  void parse_chain(Words words) {
    for (auto begin = words.begin();; ++begin) {
      const auto end = std::find(begin, words.end(), "!");
      if (begin == end) throw UsageError("a filter is needed on each side of '!'");
      if (*begin == "convert" && last_node_.empty()) {
        parse_convert({begin + 1, end}, end == words.end());
      } else {
        parse_filter(find_filter(*begin), {begin + 1, end});
      }
      if (end == words.end()) return;
      begin = end;
    }
  }

  const NodeType& find_filter(const std::string& name) const {
    const std::vector<std::string> filters = filter_commands();
    if (std::ranges::count(filters, name) > 0) return *find_node_type(name);
    throw UsageError(last_node_.empty() ? unknown_name("command", name, all_commands())
                                        : unknown_name("filter", name, filters));
  }

  /// What -o and its companions were given.
  struct Output {
    std::string path;
    Settings settings;
  };

  static void add_output_options(OptionParser& parser, Output& output) {
    parser.begin_group("Output");
    for (const Parameter& parameter : find_node_type("write")->parameters) {
      if (parameter.is_path()) {
        parser.add("-o,--output", output.path, "FILE", parameter.help);
      } else {
        parser.add(parameter, output.settings);
      }
    }
  }

  void parse_convert(Words words, bool is_alone) {
    const Builtin& convert = *std::ranges::find(builtins, "convert", &Builtin::name);
    OptionParser parser("sluice convert", convert.operands, convert.summary);
    Output output;
    add_output_options(parser, output);
    add_general_options(parser);
    last_node_ = add_reader("read", only_operand("convert", "one file", parser.parse(words)));
    if (is_alone && output.path.empty()) throw UsageError("convert needs -o and the file to write");
    add_writer(std::move(output));
  }

  void parse_filter(const NodeType& type, Words words) {
    OptionParser parser("sluice " + type.name,
                        std::string(type.inputs.empty() ? "" : "INPUT ") +
                            "[OPTION]... [! FILTER [OPTION]...]... [-o OUTPUT]",
                        type.summary);
    Node node{.type = type.name};
    std::vector<std::string> further_inputs(type.inputs.size());
    for (std::size_t i = 1; i < type.inputs.size(); ++i) {
      parser.add(option_name({.name = type.inputs[i].name}), further_inputs[i], "FILE",
                 "The file for this input");
    }
    for (const Parameter& parameter : type.parameters) parser.add(parameter, node.settings);
    Output output;
    if (type.output) add_output_options(parser, output);
    add_general_options(parser);

    connect_first_port(type, parser.parse(words), node);
    for (std::size_t i = 1; i < type.inputs.size(); ++i) {
      if (further_inputs[i].empty()) continue;
      node.settings[type.inputs[i].name] = add_reader("read", further_inputs[i]);
    }
    last_node_ = add_node(type.name, std::move(node));
    add_writer(std::move(output));
  }

  void connect_first_port(const NodeType& type, const std::vector<std::string>& files, Node& node) {
    const bool is_first = last_node_.empty();
    if (type.inputs.empty() && !is_first) {
      throw UsageError(fmt::format("{} takes no input, so it must begin the chain", type.name));
    }
    if (!type.inputs.empty() && type.inputs.front().takes_several) {
      Value::List inputs(is_first ? 0 : 1, last_node_);
      for (const std::string& file : files) {
        inputs.emplace_back(add_reader(std::filesystem::path(file).stem(), file));
      }
      node.settings[type.inputs.front().name] = inputs;
    } else if (is_first && !type.inputs.empty()) {
      node.settings[type.inputs.front().name] =
          add_reader("read", only_operand(type.name, "one file to read", files));
    } else if (!files.empty()) {
      throw UsageError(fmt::format("{} takes no {} here; {}", type.name, in_quotes(files.front()),
                                   hint_for_stray(files.front())));
    } else if (!is_first) {
      node.settings[type.inputs.front().name] = last_node_;
    }
  }

  std::string add_node(const std::string& stem, Node node) {
    node.name = invocation_.graph.unused_name(stem);
    return invocation_.graph.nodes.emplace_back(std::move(node)).name;
  }

  std::string add_reader(const std::string& stem, const std::string& path) {
    return add_node(stem, {.type = "read", .settings = {{"path", path}}});
  }

  void add_writer(Output output) {
    if (output.path.empty() && output.settings.empty()) return;
    if (output.path.empty()) {
      throw UsageError(option_name({.name = output.settings.begin()->first}) + " needs -o");
    }
    output.settings["input"] = last_node_;
    output.settings["path"] = output.path;
    add_node("write", {.type = "write", .settings = std::move(output.settings)});
  }

  Invocation invocation_;
  /// The end of the chain so far.
  std::string last_node_;
};

}  // namespace

Invocation parse_command_line(std::span<const std::string> words) {
  return Parser().parse(words);
}

}  // namespace sluice::cli
