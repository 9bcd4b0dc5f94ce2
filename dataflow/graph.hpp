#pragma once

#include <sluice/dataflow/source.hpp>
#include <sluice/dataflow/value.hpp>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace sluice {

using Settings = std::map<std::string, Value, std::less<>>;

struct Node {
  std::string name;
  /// The name of a NodeType.
  std::string type;
  /// Its parameters, as they were given; and under each port's name, the nodes that feed it.
  Settings settings;
  /// Instead of a type: data that the caller supplies.
  std::shared_ptr<const Source> source;
  /// In one of the copies that a sweep makes, the values that it stands for.
  std::string variant;
};

/// A plain description of nodes and their connections, which may be wrong: see find_mistakes. A
/// copy is a snapshot, for undo or for a run in the background.
struct Graph {
  std::vector<Node> nodes;

  /// Throws UsageError, with the choices, if there is none.
  Node& node(std::string_view name);
  const Node& node(std::string_view name) const;

  /// `stem`, or else the first of stem2, stem3... that no node has.
  std::string unused_name(const std::string& stem) const;

  /// Carries out NODE.KEY=VALUE. Throws UsageError if that names no node.
  void set(std::string_view assignment);
};

/// NODE.KEY=VALUE taken apart.
struct Assignment {
  /// Throws UsageError for text of another form.
  explicit Assignment(std::string_view text);

  std::string node;
  std::string key;
  std::string value;
};

struct Mistake {
  /// Empty for a mistake in no one node.
  std::string node;
  /// The setting that is wrong; empty if it is no one of them.
  std::string key;
  std::string message;
};

/// Everything that is wrong whatever the data, which is not touched.
std::vector<Mistake> find_mistakes(const Graph& graph);

/// The nodes that a port's setting names, be it one name or a list.
Value::List names_in(const Value& setting);

/// What users call a node: a sweep's copy `skin[300]` is `skin`.
std::string_view name_without_variant(const Node& node);

}  // namespace sluice
