#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/pipeline.hpp>
#include <sluice/dataflow/plan.hpp>
#include <sluice/dataflow/run_settings.hpp>
#include <sluice/dataflow/sweep.hpp>
#include <sluice/dataflow/text_file.hpp>
#include <sluice/dataflow/toml_text.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

// toml++ writes keys in alphabetical order. A pipeline reads better in the order of its flow, with
// each node's type first, so the few forms that it needs are written here.

namespace sluice {
namespace {

namespace fs = std::filesystem;

std::string toml_string(std::string_view text) {
  std::string written = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < 0x20 || code == 0x7f) {
      written += fmt::format("\\u{:04x}", code);
    } else {
      written.append(letter == '"' || letter == '\\' ? "\\" : "") += letter;
    }
  }
  return written + '"';
}

}  // namespace

std::string toml_key(std::string_view key) {
  const bool is_bare = !key.empty() && std::ranges::all_of(key, [](unsigned char letter) {
    return (letter < 0x80 && std::isalnum(letter) != 0) || letter == '_' || letter == '-';
  });
  return is_bare ? std::string(key) : toml_string(key);
}

std::string toml_value(const Value& value) {
  if (value.holds<Value::List>()) {
    std::vector<std::string> items;
    for (const Value& item : value.as<Value::List>()) items.push_back(toml_value(item));
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  // TOML's integers end at 2^63, so those beyond are kept exact as text.
  const bool is_huge_integer =
      value.holds<Number>() && value.as<Number>() >= 0x1p63L && value.as<Number>() < 0x1p64L;
  return value.holds<std::string>() || is_huge_integer ? toml_string(to_text(value))
                                                       : to_text(value);
}

namespace {

/// An absolute path stays so unless it leads into the folder.
std::string seen_from(const fs::path& folder, const fs::path& path) {
  const fs::path parent = file_identity(path.has_parent_path() ? path.parent_path() : ".");
  const fs::path relative = (parent / path.filename()).lexically_relative(folder);
  return path.is_absolute() && *relative.begin() == ".." ? path : relative;
}

/// In the parameter's own type if it can be, since a command line gives everything as text.
std::string toml_setting(const Parameter& parameter, Value value, const fs::path& folder) {
  try {
    value = parameter.convert(value);
    if (parameter.is_path()) value = seen_from(folder, value.as<std::string>());
  } catch (const UsageError&) {
    // An editor saves its work with the mistakes in it.
    return fmt::format("{} = {}\n", parameter.name, toml_value(value));
  }
  return fmt::format("{} = {}\n", parameter.name, toml_value(value));
}

std::string toml_settings(Settings settings, const std::vector<Port>& ports,
                          const std::vector<Parameter>& parameters, const fs::path& folder) {
  std::string text;
  for (const Port& port : ports) {
    const auto entry = settings.extract(port.name);
    if (entry) text += fmt::format("{} = {}\n", port.name, toml_value(entry.mapped()));
  }
  for (const Parameter& parameter : parameters) {
    const auto entry = settings.extract(parameter.name);
    if (entry) text += toml_setting(parameter, entry.mapped(), folder);
  }
  for (const auto& [key, value] : settings) {
    text += fmt::format("{} = {}\n", toml_key(key), toml_value(value));
  }
  return text;
}

std::string toml_node(const Node& node, const fs::path& folder) {
  if (node.source) {
    throw UsageError(fmt::format("{} holds data in memory, which a file cannot", node.name));
  }
  static const NodeType unknown;
  const NodeType* known = find_node_type(node.type);
  const NodeType& type = known != nullptr ? *known : unknown;
  return fmt::format("\n[nodes.{}]\ntype = {}\n{}", toml_key(node.name), toml_string(node.type),
                     toml_settings(node.settings, type.inputs, type.parameters, folder));
}

}  // namespace

std::string to_toml(const Pipeline& pipeline, const fs::path& folder) {
  const fs::path place = file_identity(folder.empty() ? "." : folder);
  std::string text = fmt::format("version = {}\n", pipeline_version);
  for (const Node& node : pipeline.graph.nodes) text += toml_node(node, place);
  Settings run = pipeline.run;
  Value::List sweeps;
  for (const std::string& sweep : pipeline.sweeps) {
    sweeps.emplace_back(with_swept_paths(
        pipeline.graph, sweep, [&](const std::string& path) { return seen_from(place, path); }));
  }
  if (!sweeps.empty()) run["sweep"] = sweeps;
  if (!run.empty()) text += "\n[run]\n" + toml_settings(run, {}, run_parameters(), place);
  if (!pipeline.view.empty()) text += '\n' + pipeline.view + '\n';
  return text;
}

void save_pipeline(const Pipeline& pipeline, const fs::path& path) {
  write_text_file(path, to_toml(pipeline, path.parent_path()));
}

}  // namespace sluice
