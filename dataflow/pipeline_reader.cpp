#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/node_error.hpp>
#include <sluice/dataflow/node_type.hpp>
#include <sluice/dataflow/pipeline.hpp>
#include <sluice/dataflow/run_settings.hpp>
#include <sluice/dataflow/sweep.hpp>
#include <sluice/dataflow/text_file.hpp>
#include <sluice/dataflow/toml_text.hpp>

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace sluice {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_bytes = std::size_t{4} << 20;
constexpr std::size_t most_nodes = 10'000;
constexpr int most_key_parts = 32;

int line_of(const toml::key& key) {
  return static_cast<int>(key.source().begin.line);
}

/// The length of the string or comment that `text` begins with.
std::size_t length_of_literal(std::string_view text) {
  const char quote = text.front();
  if (quote == '#') return std::min(text.find('\n'), text.size());
  const std::string mark(text.starts_with(std::string(3, quote)) ? 3 : 1, quote);
  std::size_t end = mark.size();
  while (end < text.size() && !text.substr(end).starts_with(mark)) {
    end += quote == '"' && text[end] == '\\' ? 2 : 1;
  }
  // A long string may have quotes of its own just before those that close it.
  return std::min(mark.size() == 1 ? end + 1 : text.find_first_not_of(quote, end), text.size());
}

/// toml++ limits the nesting of values but not that of dotted keys, through which it recurses.
void refuse_deep_keys(std::string_view text, const fs::path& path) {
  int dots = 0;
  for (std::size_t i = 0; i < text.size();) {
    const char letter = text[i];
    if (letter == ',' || letter == '=' || letter == '\n') dots = 0;
    if (letter == '.' && ++dots == most_key_parts) {
      throw UsageError(fmt::format("{}:{}: a key has more than {} parts", path.string(),
                                   1 + std::ranges::count(text.substr(0, i), '\n'),
                                   most_key_parts));
    }
    i += letter == '"' || letter == '\'' || letter == '#' ? length_of_literal(text.substr(i)) : 1;
  }
}

toml::table parse(const fs::path& path) {
  const std::string text = read_text_file(path, most_bytes);
  if (text.find('\0') != std::string::npos) {
    throw UsageError(fmt::format("{} is no pipeline file, which is text in UTF-8", path.string()));
  }
  refuse_deep_keys(text, path);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw UsageError(fmt::format("{}:{}: this is not TOML: {}", path.string(),
                                 error.source().begin.line, error.description()));
  }
}

/// No value for a table or a date, nor for a list that holds one or holds a list.
std::optional<Value> to_value(const toml::node& node) {
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* integer = node.as_integer()) return integer->get();
  if (const auto* real = node.as_floating_point()) return real->get();
  if (const auto* text = node.as_string()) return text->get();
  if (!node.is_array()) return std::nullopt;
  Value::List items;
  for (const toml::node& item : *node.as_array()) {
    std::optional<Value> value = item.is_array() ? std::nullopt : to_value(item);
    if (!value) return std::nullopt;
    items.push_back(std::move(*value));
  }
  return items;
}

void collect_tables(const toml::table& table, std::vector<std::string>& keys, TomlTables& tables) {
  Settings settings;
  for (const auto& [key, node] : table) {
    keys.emplace_back(key.str());
    if (node.is_table()) collect_tables(*node.as_table(), keys, tables);
    if (const std::optional<Value> value = to_value(node)) settings.emplace(key.str(), *value);
    keys.pop_back();
  }
  if (!settings.empty()) tables[keys] = std::move(settings);
}

}  // namespace

TomlTables read_toml_tables(std::string_view text) {
  TomlTables tables;
  std::vector<std::string> keys;
  collect_tables(toml::parse(text), keys, tables);
  return tables;
}

class PipelineReader {
 public:
  PipelineReader(PipelineFile& file, const fs::path& path) : file_(file), path_(path) {}

  void read() {
    const toml::table root = parse(path_);
    if (const auto version = root.find("version"); version != root.end()) {
      read_version(line_of(version->first), version->second);
    }
    for (const auto& [key, node] : root) read_section(key, node);
    for (std::string& sweep : file_.pipeline.sweeps) {
      sweep = with_swept_paths(file_.pipeline.graph, sweep,
                               [&](const std::string& path) { return beside_file(path); });
    }
    if (file_.pipeline.graph.nodes.empty()) {
      note(0, "the pipeline has no nodes; each begins with a line such as [nodes.head]");
    }
  }

 private:
  void note(int line, std::string message) {
    file_.mistakes_of_form_.push_back({line, std::move(message)});
  }

  std::string beside_file(const std::string& path) const { return path_.parent_path() / path; }

  void read_version(int line, const toml::node& node) {
    const std::string text = to_text(to_value(node).value_or(""));
    const Number version = parse_number(text).value_or(0);
    if (version > pipeline_version) {
      throw UsageError(fmt::format(
          "{}:{}: this pipeline is of version {}, and this Sluice reads up to version {}; a later "
          "release is needed",
          path_.string(), line, text, pipeline_version));
    }
    if (version != 1) note(line, fmt::format("version must be 1, not {}", in_quotes(text)));
  }

  void read_section(const toml::key& key, const toml::node& node) {
    const std::vector<std::string> sections{"version", "nodes", "run", "view"};
    if (key == "version") return;
    if (std::ranges::count(sections, key.str()) == 0) {
      note(line_of(key), unknown_name("part of a pipeline file", key.str(), sections));
    } else if (!node.is_table()) {
      note(line_of(key), fmt::format("{0} must be a table, as in [{0}{1}]", key.str(),
                                     key == "nodes" ? ".NAME" : ""));
    } else if (key == "nodes") {
      read_nodes(*node.as_table());
    } else if (key == "run") {
      for (const auto& [name, setting] : *node.as_table()) read_run_setting(name, setting);
    } else {
      file_.pipeline.view = (std::ostringstream() << toml::table{{"view", *node.as_table()}}).str();
    }
  }

  void read_nodes(const toml::table& nodes) {
    if (nodes.size() > most_nodes) {
      throw UsageError(fmt::format("{} has {} nodes, and the limit is {}", path_.string(),
                                   nodes.size(), most_nodes));
    }
    std::vector<std::pair<const toml::key*, const toml::node*>> in_order;
    for (const auto& [name, node] : nodes) in_order.emplace_back(&name, &node);
    std::ranges::stable_sort(in_order, {}, [](const auto& entry) { return line_of(*entry.first); });
    for (const auto& [name, node] : in_order) {
      if (node->is_table()) {
        read_node(*name, *node->as_table());
      } else {
        note(line_of(*name), fmt::format("{0} must be a table, as in [nodes.{0}]", name->str()));
      }
    }
  }

  void read_node(const toml::key& name, const toml::table& table) {
    Node& node = file_.pipeline.graph.nodes.emplace_back(Node{.name = std::string(name.str())});
    file_.lines_[{node.name, ""}] = line_of(name);
    for (const auto& [key, setting] : table) {
      file_.lines_[{node.name, std::string(key.str())}] = line_of(key);
      const std::optional<Value> value = read_value(key, setting, node.name + ": ");
      if (value && key == "type") node.type = to_text(*value);
      if (value && key != "type") node.settings.emplace(key.str(), *value);
    }
    const NodeType* type = find_node_type(node.type);
    for (auto& [key, value] : node.settings) {
      const Parameter* parameter = type == nullptr ? nullptr : type->find_parameter(key);
      if (parameter != nullptr && parameter->is_path() && value.holds<std::string>() &&
          value != "") {
        value = beside_file(value.as<std::string>());
      }
    }
  }

  void read_run_setting(const toml::key& key, const toml::node& setting) {
    const std::optional<Value> value = read_value(key, setting, "");
    if (!value) return;
    if (key == "sweep") {
      file_.sweep_line_ = line_of(key);
      for (const Value& sweep : names_in(*value)) file_.pipeline.sweeps.push_back(to_text(sweep));
      return;
    }
    try {
      to_run_options({{std::string(key.str()), *value}});
      file_.pipeline.run.emplace(key.str(), *value);
    } catch (const UsageError& error) {
      note(line_of(key), error.what());
    }
  }

  std::optional<Value> read_value(const toml::key& key, const toml::node& setting,
                                  const std::string& owner) {
    std::optional<Value> value = to_value(setting);
    if (!value) {
      note(line_of(key), fmt::format("{}{} must be a number, text, true, false or a list of those",
                                     owner, key.str()));
    }
    return value;
  }

  PipelineFile& file_;
  const fs::path& path_;
};

PipelineFile::PipelineFile(const fs::path& path) {
  PipelineReader(*this, path).read();
}

void PipelineFile::set(std::string_view assignment) {
  pipeline.graph.set(assignment);
  const Assignment parts(assignment);
  lines_[{parts.node, parts.key}] = 0;
}

std::vector<PipelineMistake> PipelineFile::mistakes() const {
  std::vector<PipelineMistake> found = mistakes_of_form_;
  Graph graph = pipeline.graph;
  try {
    graph = expand_sweeps(graph, pipeline.sweeps);
  } catch (const Error& error) {
    found.push_back({sweep_line_, error.what()});
  }
  std::map<std::string_view, std::string> names;
  for (const Node& node : graph.nodes) names.emplace(node.name, name_without_variant(node));
  // The copies that a sweep makes of a node repeat its mistakes.
  std::set<std::string> seen;
  for (const Mistake& mistake : find_mistakes(graph)) {
    const std::string& name = names.at(mistake.node);
    auto line = lines_.find({name, mistake.key});
    if (line == lines_.end()) line = lines_.find({name, ""});
    std::string message = fmt::format("{}: {}", name, mistake.message);
    if (!seen.insert(message).second) continue;
    found.push_back({line == lines_.end() ? 0 : line->second, std::move(message)});
  }
  std::ranges::stable_sort(found, {}, &PipelineMistake::line);
  return found;
}

}  // namespace sluice
