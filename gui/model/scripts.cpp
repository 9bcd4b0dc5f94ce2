#include <sluice/dataflow/toml_text.hpp>
#include <sluice/gui/model/document.hpp>
#include <sluice/gui/model/offers.hpp>
#include <sluice/gui/model/scripts.hpp>
#include <sluice/render/flow.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace sluice::gui {
namespace {

bool is_word_letter(char letter) {
  return letter == '_' || (letter >= '0' && letter <= '9') ||
         ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

std::string shell_word(const std::string& text) {
  const auto is_safe = [](char letter) {
    return is_word_letter(letter) ||
           std::string_view("+,-./:").find(letter) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_safe)) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + '\'';
}

std::string shell_option(std::string key, const Value& value) {
  std::ranges::replace(key, '_', '-');
  std::string option = " " + shell_word("--" + key);
  if (value.holds<bool>() && value.as<bool>()) return option;
  // After a space, a value that begins with a minus sign, or is a lone !, would not be a value.
  return option + '=' + shell_word(to_text(value));
}

std::vector<const Node*> ends_of(const Graph& graph) {
  std::vector<const Node*> ends = render::in_flow_order(graph);
  for (const Node& node : graph.nodes) {
    for (const std::string& input : render::inputs_of(node))
      std::erase(ends, render::find_node(graph, input));
  }
  return ends;
}

/// No value for a node that does more than read a file.
std::optional<std::string> file_of(const Node& node) {
  if (node.type != "read" || node.settings.size() != 1) return std::nullopt;
  return shell_word(to_text(node.settings.at("path")));
}

/// The words after `sluice`; no value if a chain cannot say it. The graph has no mistakes.
std::optional<std::string> chain_to(const Graph& graph, const Node& node) {
  if (node.type == "read") {
    return file_of(node) ? std::optional("convert " + *file_of(node)) : std::nullopt;
  }
  const NodeType& type = *find_node_type(node.type);
  std::string words = node.type == "write" ? "" : shell_word(node.type);
  if (!type.inputs.empty()) {
    if (type.inputs.front().takes_several) return std::nullopt;
    const Node& input = graph.node(render::first_input_of(node));
    const std::optional<std::string> before = chain_to(graph, input);
    if (!before) return std::nullopt;
    words = words.empty()    ? *before
            : file_of(input) ? words + ' ' + *file_of(input)
                             : *before + " ! " + words;
  }
  for (const auto& [key, value] : node.settings) {
    const Port* port = type.find_port(key);
    if (port == nullptr) {
      words += node.type == "write" && key == "path" ? " -o " + shell_word(to_text(value))
                                                     : shell_option(key, *value_in(node, key));
    } else if (port != &type.inputs.front()) {
      const Node& input = graph.node(to_text(value));
      if (!file_of(input)) return std::nullopt;
      words += shell_option(key, input.settings.at("path"));
    }
  }
  return words;
}

std::optional<std::string> as_chains(const Pipeline& pipeline) {
  if (!pipeline.sweeps.empty() || !find_mistakes(pipeline.graph).empty()) return std::nullopt;
  std::string text;
  for (const Node* end : ends_of(pipeline.graph)) {
    const auto chain = file_of(*end) ? "info " + *file_of(*end) : chain_to(pipeline.graph, *end);
    if (!chain) return std::nullopt;
    text += "sluice " + *chain;
    for (const auto& [key, value] : pipeline.run) text += shell_option(key, value);
    text += '\n';
  }
  return text;
}

std::string python_value(const Value& value) {
  if (value.holds<bool>()) return value.as<bool>() ? "True" : "False";
  // TOML's escapes are Python's too.
  if (value.holds<std::string>()) return toml_value(value);
  if (value.holds<Number>()) {
    return std::isfinite(value.as<Number>()) ? to_text(value) : "float(\"" + to_text(value) + "\")";
  }
  std::vector<std::string> items;
  for (const Value& item : value.as<Value::List>()) items.push_back(python_value(item));
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string python_name(std::string name) {
  static const std::set<std::string> reserved{
      "False",   "None",   "True",     "and",   "as",     "assert", "async",  "await",
      "break",   "class",  "continue", "def",   "del",    "elif",   "else",   "except",
      "finally", "float",  "for",      "from",  "global", "if",     "import", "in",
      "is",      "lambda", "nonlocal", "not",   "or",     "pass",   "print",  "raise",
      "return",  "sluice", "try",      "while", "with",   "yield"};
  std::ranges::replace_if(name, [](char letter) { return !is_word_letter(letter); }, '_');
  if (name.empty() || (name.front() >= '0' && name.front() <= '9')) name.insert(0, "node_");
  return reserved.contains(name) ? name + '_' : name;
}

class PythonScript {
 public:
  explicit PythonScript(const Pipeline& pipeline) {
    for (const auto& [key, value] : pipeline.run) {
      run_arguments_.push_back(python_name(key) + '=' + python_value(value));
    }
    for (const Node* node : render::in_flow_order(pipeline.graph)) add(*node);
    for (const Node* end : ends_of(pipeline.graph)) {
      if (!render::output_of(*end)) continue;
      text += fmt::format("print({}.compute({}))\n", variable(end->name),
                          fmt::join(run_arguments_, ", "));
    }
  }

  std::string text = "import sluice\n\n";

 private:
  const std::string& variable(const std::string& node) {
    const auto [entry, is_new] = variables_.try_emplace(node, python_name(node));
    while (is_new && !taken_.insert(entry->second).second) entry->second += '_';
    return entry->second;
  }

  void add(const Node& node) {
    const NodeType* type = find_node_type(node.type);
    std::string owner = "sluice";
    std::vector<std::string> positional;
    std::vector<std::string> named;
    for (const auto& [key, given] : node.settings) {
      const Port* port = type == nullptr ? nullptr : type->find_port(key);
      if (port != nullptr && port->takes_several) {
        // Blocks take the names of their nodes.
        for (const Value& name : names_in(given)) {
          positional.push_back(
              fmt::format("{}.named({})", variable(to_text(name)), python_value(name)));
        }
      } else if (port != nullptr && port == &type->inputs.front()) {
        owner = variable(to_text(given));
      } else if (port != nullptr) {
        named.push_back(python_name(key) + '=' + variable(to_text(given)));
      } else if (key == "path") {
        positional.push_back(python_value(given));
      } else {
        named.push_back(python_name(key) + '=' + python_value(value_in(node, key).value_or(given)));
      }
    }
    const bool has_output = render::output_of(node).has_value();
    std::ranges::move(named, std::back_inserter(positional));
    if (!has_output) std::ranges::copy(run_arguments_, std::back_inserter(positional));
    text += fmt::format("{}{}.{}({})\n", has_output ? variable(node.name) + " = " : "", owner,
                        python_name(node.type), fmt::join(positional, ", "));
  }

  std::vector<std::string> run_arguments_;
  std::map<std::string, std::string> variables_;
  std::set<std::string> taken_;
};

}  // namespace

std::string to_command_line(Pipeline pipeline) {
  resolve_paths(pipeline);
  if (const std::optional<std::string> chains = as_chains(pipeline)) return *chains;
  pipeline.view.clear();
  // Seen from /dev, every path stays absolute. No line of TOML is a bare word.
  return "sluice run /dev/stdin <<'END'\n" + to_toml(pipeline, "/dev") + "END\n";
}

std::string to_python(Pipeline pipeline) {
  resolve_paths(pipeline);
  return PythonScript(pipeline).text;
}

}  // namespace sluice::gui
