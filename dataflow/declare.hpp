#pragma once

#include <sluice/dataflow/member_codec.hpp>
#include <sluice/dataflow/node_type.hpp>

namespace sluice {

/// Declares a kind of node, once, for every front. Defaults are those of the options struct.
///
///   const Registration node = Declare<ShrinkOptions>("shrink", "Pulls each cell toward its
///   centre")
///       .parameter("factor", &ShrinkOptions::factor, "How much of its size a cell keeps")
///       .at_least(0)
///       .maps(shrink);
///
/// A declaration ends with one of maps, tabulates, makes, computes, reads and writes.
template <class Options>
class Declare {
 public:
  Declare(std::string name, std::string summary) {
    type_.name = std::move(name);
    type_.summary = std::move(summary);
    type_.defaults = Options{};
  }

  /// A bool, a number or a string; or an optional, vector or array of those. A `Number` is a value
  /// of the node's field.
  template <class T>
  Declare& parameter(const std::string& name, T Options::* member, const std::string& help) {
    return add({.name = name, .help = help}, member);
  }

  /// An enum, with a name for each of its values in their order.
  template <class T>
  Declare& choice(const std::string& name, T Options::* member,
                  const std::vector<std::string>& names, const std::string& help) {
    return add({.name = name, .help = help, .choices = names}, member);
  }

  /// The field that the filter looks at. Blocks that lack it are left out.
  Declare& field(std::string Options::* member) {
    return add({.name = "field",
                .help = "NAME, point:NAME or cell:NAME; by default the active scalars, or the only "
                        "field",
                .kind = ParameterKind::field},
               member);
  }

  /// For a filter that needs its `field` with some options only.
  Declare& uses_field_if(bool (*uses)(const Options&)) {
    return set(type_.uses_field, [uses](const std::any& options) { return uses(typed(options)); });
  }

  Declare& component(Component Options::* member,
                     const std::vector<std::string>& names = {"magnitude"}) {
    return add({.name = "component",
                .help = "The part of a tuple to look at; by default a vector's magnitude",
                .choices = names},
               member);
  }

  Declare& input_path(std::string Options::* member, const std::string& help) {
    return path(ParameterKind::input_path, member, help);
  }

  Declare& output_path(std::string Options::* member, const std::string& help) {
    return path(ParameterKind::output_path, member, help);
  }

  /// These three apply to the parameter that was declared last.
  Declare& at_least(Number least) { return set(type_.parameters.back().least, least); }
  Declare& at_most(Number most) { return set(type_.parameters.back().most, most); }
  Declare& required() { return set(type_.parameters.back().is_required, true); }

  /// Runs before any data is read, and throws UsageError.
  Declare& checked_by(void (*check)(const Options&)) {
    return set(type_.check, [check](const std::any& options) { check(typed(options)); });
  }

  // Every field is read for a node, unless it calls one of the next three.

  /// The fields that reach the output, which the engine narrows to those that are wanted there.
  Declare& carry(FieldNames Options::* member) {
    return add({.name = "carry", .help = "The fields that reach the output: names, all or none"},
               member)
        .carries_all();
  }

  /// Fields pass through, and only the named ones matter otherwise.
  Declare& carries_all() { return set(type_.field_use, FieldUse::carried); }

  /// Only the named fields matter.
  Declare& carries_nothing() { return set(type_.field_use, FieldUse::named); }

  /// Names fields beyond `field`: those in a formula, say.
  Declare& also_uses(std::set<std::string> (*names)(const Options&)) {
    return set(type_.further_fields,
               [names](const std::any& options) { return names(typed(options)); });
  }

  /// Tells the user why nothing came of these blocks.
  Declare& explains_empty(std::string (*explain)(Datasets, const Options&, const Device&)) {
    return set(type_.explain_empty, untyped(explain));
  }

  /// Where data comes in parts, `settle` fixes the defaults that depend on it, from the parts'
  /// summaries combined, before the filter sees any part. Where the options leave nothing to
  /// settle, `summarise` returns an empty summary without a look at the data, which spares a pass.
  Declare& settles(Summary (*summarise)(const Dataset&, const Options&, const Device&),
                   void (*settle)(Options&, const Summary&)) {
    type_.summarise = untyped(summarise);
    return set(type_.settle, [settle](std::any& options, const Summary& summary) {
      settle(std::any_cast<Options&>(options), summary);
    });
  }

  /// Makes one table of the tables of two parts, so that parts can be tabulated one by one.
  Declare& combines(Table (*combine)(const Table&, const Table&)) {
    return set(type_.combine, combine);
  }

  /// The layers of neighbouring cells that a piece needs for its own result to be right.
  Declare& needs_ghost_layers(int layers) {
    return set(type_.ghost_layers, [layers](const std::any&) { return layers; });
  }

  Declare& needs_ghost_layers(int (*layers)(const Options&)) {
    return set(type_.ghost_layers,
               [layers](const std::any& options) { return layers(typed(options)); });
  }

  /// The output has the input's points and cells, in their order: only fields or positions change.
  /// Any other filter of a piece has to give each cell the cell fields of the one it came from.
  Declare& keeps_cells() { return set(type_.keeps_cells, true); }

  /// For what the others cannot say: `describe` amends the rule that follows from them.
  Declare& in_pieces(void (*describe)(const Options&, PieceRule&)) {
    return set(type_.describe_pieces, [describe](const std::any& options, PieceRule& rule) {
      describe(typed(options), rule);
    });
  }

  /// A dataset cannot be cut into pieces for this filter.
  Declare& needs_whole_dataset() { return set(type_.needs_whole_dataset, true); }

  /// Roughly what one core takes per point, by which `auto` chooses a device until it has timed
  /// the node. A node without inputs says how many points it will make.
  Declare& costs(double nanoseconds, double (*points_made)(const Options&) = nullptr) {
    if (points_made != nullptr) {
      type_.points_made = [=](const std::any& options) { return points_made(typed(options)); };
    }
    return set(type_.nanoseconds_per_point, nanoseconds);
  }

  /// The node has no kernels, and stays on the host whichever device is asked for.
  Declare& runs_on_host() { return set(type_.nanoseconds_per_point, std::nullopt); }

  /// A filter of one dataset, which is applied to each block.
  Registration maps(Dataset (*filter)(const Dataset&, const Options&, const Device&)) {
    type_.map = untyped(filter);
    return finish({Port{}}, PortType::mesh);
  }

  /// One table of all blocks together. If `input` accepts a table, the filter gets its columns as
  /// the point fields of a dataset.
  Registration tabulates(Table (*filter)(Datasets, const Options&, const Device&),
                         const Port& input = {}) {
    type_.tabulate = untyped(filter);
    if (!type_.combine) needs_whole_dataset();
    return finish({input}, PortType::table);
  }

  /// A dataset that follows from the options alone.
  Registration makes(Dataset (*make)(const Options&, const Device&)) {
    type_.compute = [make](std::span<const Input>, const std::any& options, const Device& device) {
      return Data(Block{.dataset = make(typed(options), device)});
    };
    return finish({}, PortType::mesh);
  }

  /// Anything else that follows from inputs and options. The inputs come in the order of the ports.
  Registration computes(std::vector<Port> inputs, PortType output,
                        Data (*compute)(std::span<const Input>, const Options&, const Device&)) {
    type_.compute = untyped(compute);
    return finish(std::move(inputs), output);
  }

  Registration reads(std::shared_ptr<const Source> (*open)(const Options&)) {
    type_.open_source = [open](const std::any& options) { return open(typed(options)); };
    return runs_on_host().finish({}, PortType::mesh);
  }

  /// `check_input` throws UsageError if these options cannot serve that type of data.
  Registration writes(std::unique_ptr<Sink> (*open)(const Options&, const SinkContext&),
                      void (*check_input)(const Options&, PortType) = nullptr) {
    type_.open_sink = [open](const std::any& options, const SinkContext& context) {
      return open(typed(options), context);
    };
    if (check_input != nullptr) {
      type_.check_input = [=](const std::any& options, PortType type) {
        check_input(typed(options), type);
      };
    }
    return runs_on_host().finish({Port{.accepts = {PortType::mesh, PortType::table}}}, {});
  }

 private:
  static const Options& typed(const std::any& options) {
    return std::any_cast<const Options&>(options);
  }

  template <class Result, class First>
  static auto untyped(Result (*function)(First, const Options&, const Device&)) {
    return [function](First first, const std::any& options, const Device& device) {
      return function(first, typed(options), device);
    };
  }

  template <class Member, class T>
  Declare& set(Member& member, T value) {
    member = std::move(value);
    return *this;
  }

  template <class T>
  Declare& add(Parameter parameter, T Options::* member) {
    using Codec = detail::MemberCodec<T>;
    Codec::describe(parameter);
    parameter.default_value = Codec::show(parameter, typed(type_.defaults).*member);
    parameter.assign = [parameter, member](std::any& options, const Value& value) {
      std::any_cast<Options&>(options).*member = Codec::read(parameter, value);
    };
    type_.parameters.push_back(std::move(parameter));
    return *this;
  }

  Declare& path(ParameterKind kind, std::string Options::* member, const std::string& help) {
    return add({.name = "path", .help = help, .kind = kind}, member).required();
  }

  Registration finish(std::vector<Port> inputs, std::optional<PortType> output) {
    type_.inputs = std::move(inputs);
    type_.output = output;
    return Registration(type_);
  }

  NodeType type_{.nanoseconds_per_point = 1};
};

}  // namespace sluice
