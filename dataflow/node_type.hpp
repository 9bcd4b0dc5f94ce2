#pragma once

#include <sluice/dataflow/parameter.hpp>
#include <sluice/dataflow/port.hpp>
#include <sluice/dataflow/sink.hpp>
#include <sluice/dataflow/source.hpp>

#include <any>
#include <functional>
#include <limits>
#include <span>

namespace sluice {

using Datasets = std::span<const Dataset* const>;

/// One connection's data, as a node receives it.
struct Input {
  std::string_view port;
  /// The name of the node that it comes from.
  std::string_view node;
  SharedData data;
};

/// The lowest and highest of some quantity; empty until it has seen one.
struct Extremes {
  Number min = std::numeric_limits<Number>::infinity();
  Number max = -std::numeric_limits<Number>::infinity();

  bool empty() const { return min > max; }
  void include(const Extremes& other) {
    min = std::min(min, other.min);
    max = std::max(max, other.max);
  }
};

/// What a filter has to know of the whole dataset before it can work on a part: a field's range,
/// say, or the three of the coordinates. The parts' summaries combine entry by entry.
using Summary = std::vector<Extremes>;

/// Which fields of its input a node depends on.
enum class FieldUse : std::uint8_t {
  /// Any of them, for all that the engine knows.
  unknown,
  /// Those that its parameters name.
  named,
  /// Those, and the ones that are wanted of its output.
  carried
};

struct PieceRule;

/// A kind of node, with its options struct hidden in std::any. Made by `declare`, whose functions
/// of like names say what each member is for.
struct NodeType {
  using Options = std::any;

  std::string name;
  std::string summary;
  std::vector<Port> inputs;
  /// No value for a sink.
  std::optional<PortType> output;
  std::vector<Parameter> parameters;
  Options defaults;
  std::function<void(const Options&)> check;

  // A node does its work through exactly one of these five.
  std::function<Dataset(const Dataset&, const Options&, const Device&)> map;
  std::function<Table(Datasets, const Options&, const Device&)> tabulate;
  std::function<Data(std::span<const Input>, const Options&, const Device&)> compute;
  std::function<std::shared_ptr<const Source>(const Options&)> open_source;
  std::function<std::unique_ptr<Sink>(const Options&, const SinkContext&)> open_sink;

  FieldUse field_use = FieldUse::unknown;
  std::function<bool(const Options&)> uses_field;
  std::function<std::set<std::string>(const Options&)> further_fields;
  std::function<void(const Options&, PortType)> check_input;
  std::function<std::string(Datasets, const Options&, const Device&)> explain_empty;

  std::function<Summary(const Dataset&, const Options&, const Device&)> summarise;
  std::function<void(Options&, const Summary&)> settle;
  std::function<Table(const Table&, const Table&)> combine;
  std::function<int(const Options&)> ghost_layers;
  bool needs_whole_dataset = false;
  bool keeps_cells = false;
  std::function<void(const Options&, PieceRule&)> describe_pieces;

  /// No value for a node that runs on the host alone.
  std::optional<double> nanoseconds_per_point;
  std::function<double(const Options&)> points_made;

  /// Null if there is none.
  const Parameter* find_parameter(std::string_view key) const;
  const Port* find_port(std::string_view key) const;
};

/// Adds a type to the process's registry. Made at namespace scope, it does so when its library is
/// loaded. A name that is taken is reported by the next call to load_plugins.
struct Registration {
  explicit Registration(const NodeType& type);
};

/// Null if there is none. Types live as long as the process.
const NodeType* find_node_type(std::string_view name);

/// In order of name.
std::vector<const NodeType*> node_types();
std::vector<std::string> node_type_names();

/// Loads the shared libraries that `search_path` lists, between colons, and those in the folders
/// that it lists. Returns a message for each thing that went wrong.
std::vector<std::string> load_plugins(std::string_view search_path);

/// The same for the variable SLUICE_PLUGIN_PATH.
std::vector<std::string> load_plugins();

}  // namespace sluice
