#include <sluice/data/piece_marks.hpp>
#include <sluice/dataflow/block_fields.hpp>
#include <sluice/dataflow/field_ranges.hpp>
#include <sluice/dataflow/field_requests.hpp>
#include <sluice/dataflow/pieces/passage.hpp>

#include <algorithm>

namespace sluice::detail {
namespace {

using Kind = Stop::Kind;

bool has_points(const Block& tree) {
  return std::ranges::any_of(tree.leaves(), [](auto* leaf) { return leaf->point_count() > 0; });
}

Block outline_of(const Dataset& block) {
  Dataset outline{Image{{{std::min<Id>(block.point_count(), 1), 1, 1}}}, block.point_fields,
                  block.cell_fields};
  for (Fields* fields : {&outline.point_fields, &outline.cell_fields}) {
    for (Field& field : *fields) field.values = AnyArray(field.values.type(), 0);
  }
  return {.dataset = outline};
}

/// Without the marks there would be no telling a piece's own cells from its neighbours'.
void check_marks_survive(const Dataset& input, const Dataset& output) {
  const Extent* before = extent_of(input.geometry);
  const Extent* after = extent_of(output.geometry);
  const bool is_sound = after != nullptr
                            ? before != nullptr && *before == *after
                            : output.cell_count() == 0 ||
                                  find_field(input.cell_fields, piece_marks) == nullptr ||
                                  find_field(output.cell_fields, piece_marks) != nullptr;
  if (is_sound) return;
  throw Error(
      "it cannot work on a piece, since its cells do not say where they came from; its "
      "declaration lacks needs_whole_dataset");
}

}  // namespace

Passage::Passage(const Setting& setting)
    : at_(setting), flows_(setting.duties.size()), yields_(setting.duties.size()) {
  for (const Stop& stop : at_.route.stops) {
    notes_.emplace_back(
        [this, id = stop.id](const std::string& text) { at_.runner.note(id, text); });
  }
}

std::vector<Yield> Passage::follow(Piece piece, int ghost_layers) && {
  const std::vector<Stop>& stops = at_.route.stops;
  yields_[0].harvest.made_output = has_points(piece.data);
  // Programs write pieces without points with no fields either.
  if (!yields_[0].harvest.made_output && stops[0].cut != Cut::blocks) return std::move(yields_);
  flows_[0] = {std::move(piece), ghost_layers};
  for (std::size_t index = 0; index < stops.size(); ++index) {
    const Duty& duty = at_.duties[index];
    if (index > 0 && (duty.works || duty.surveys)) visit(index);
    if (duty.yields && stops[index].is_joined) {
      at_.runner.attend(stops[index].id,
                        [&] { yields_[index].part = part_of(flows_[index], true); });
    }
    // A stop's consumers stand together.
    const bool is_last_consumer =
        index + 1 == stops.size() || stops[index + 1].from != stops[index].from;
    if (index > 0 && is_last_consumer) flows_[stops[index].from] = {};
  }
  return std::move(yields_);
}

void Passage::visit(std::size_t index) {
  const Stop& stop = at_.route.stops[index];
  const Flow& input = input_of(index);
  if (stop.kind == Kind::sink) {
    return at_.runner.attend(stop.id, [&] { yields_[index].part = part_of(input, false); });
  }
  const StopState& state = at_.states[index];
  const std::array inputs{Input{.data = std::make_shared<const Data>(input.piece.data)}};
  const bool may_lack_fields = at_.states[stop.from].wanted.names.has_value();
  const Task task{stop.id, inputs, state.wanted, may_lack_fields, 1, at_.pieces_left};
  at_.runner.work_on_piece(task, [&](const Device& device) {
    if (at_.duties[index].surveys) return survey(index, device);
    if (stop.kind == Kind::table) return tabulate(index, device);
    flows_[index] = map(index, device);
    watch_for_empty_result(index, device);
  });
  if (stop.cut != Cut::blocks || state.planned.type->compute) return;
  for (const Dataset* block : input.piece.data.leaves()) {
    yields_[index].harvest.outlines.push_back(outline_of(*block));
  }
}

Block Passage::trimmed_input(std::size_t index) const {
  const auto& [piece, ghost_layers, device] = input_of(index);
  const int needed = at_.duties[index].input_layers;
  if (piece.halo == nullptr || ghost_layers == needed) return piece.data;
  return {.dataset = piece.halo->within(*piece.data.dataset, needed)};
}

FilterCall Passage::call_for(std::size_t index, const Block& input, const Device& device) const {
  const Stop& stop = at_.route.stops[index];
  return {.planned = at_.states[index].planned,
          .input = input,
          .device = device,
          .wanted = at_.states[index].wanted,
          .may_lack_fields = at_.states[stop.from].wanted.names.has_value(),
          .note = notes_[index],
          .share = stop.cut == Cut::blocks ? Share::some_blocks : Share::piece};
}

Data Passage::apply(std::size_t index, const Block& input, const Device& device) const {
  const PlannedNode& planned = at_.states[index].planned;
  if (!planned.type->compute) return apply_over_blocks(call_for(index, input, device));
  const std::array inputs{
      Input{.port = planned.inputs[0].port->name, .data = std::make_shared<const Data>(input)}};
  return planned.type->compute(inputs, planned.options, device);
}

void Passage::survey(std::size_t index, const Device& device) {
  const PieceRule& rule = at_.route.stops[index].rule;
  const Halo* halo = input_of(index).piece.halo.get();
  Harvest& harvest = yields_[index].harvest;
  Block input = trimmed_input(index);
  if (!rule.survey) {
    harvest.summary = summarise_blocks(call_for(index, input, device));
    return;
  }
  if (halo != nullptr) input.dataset = halo->marked(*input.dataset);
  harvest.findings = {rule.survey({input, halo, at_.states[index].planned.options, device})};
  harvest.surveyed_units = {at_.first_unit};
}

Passage::Flow Passage::map(std::size_t index, const Device& device) const {
  const PieceRule& rule = at_.route.stops[index].rule;
  const StopState& state = at_.states[index];
  Flow flow = input_of(index);
  flow.device = &device;
  auto& [data, halo] = flow.piece;
  if (rule.apply || rule.select) {
    data = trimmed_input(index);
    flow.ghost_layers = at_.duties[index].input_layers;
  }
  const PieceCall call{data, halo.get(), state.planned.options, device};
  std::optional<Field> marks;
  if (halo != nullptr && rule.select) {
    data.dataset = rule.select(call);
    take_marks(*data.dataset);
    halo = nullptr;
  } else if (halo != nullptr && rule.keeps_cells && !rule.apply) {
    marks = take_marks(*data.dataset);
  } else if (halo != nullptr && !rule.ends_pieces) {
    data.dataset = halo->marked(std::move(*data.dataset));
  }

  Block output =
      rule.apply ? rule.apply(call, rule.survey ? state.verdicts.at(at_.first_unit) : Findings())
                 : std::get<Block>(apply(index, data, device));
  if (marks) output.dataset->cell_fields.push_back(*marks);
  if (rule.ends_pieces) halo = nullptr;
  if (halo != nullptr) check_marks_survive(*data.dataset, *output.dataset);
  data = std::move(output);
  return flow;
}

void Passage::tabulate(std::size_t index, const Device& device) {
  const PieceRule& rule = at_.route.stops[index].rule;
  const Halo* halo = input_of(index).piece.halo.get();
  Block input = input_of(index).piece.data;
  if (halo != nullptr) {
    input.dataset = rule.select
                        ? rule.select({input, halo, at_.states[index].planned.options, device})
                        : halo->flagged(*input.dataset, rule.ghost_layers);
    take_marks(*input.dataset);
  }
  Table table = std::get<Table>(apply(index, input, device));
  if (!table.columns.empty()) yields_[index].harvest.table = std::move(table);
}

void Passage::watch_for_empty_result(std::size_t index, const Device& device) {
  const StopState& state = at_.states[index];
  Harvest& harvest = yields_[index].harvest;
  harvest.had_input = has_points(input_of(index).piece.data);
  harvest.made_output = has_points(flows_[index].piece.data);
  const std::optional<std::string> name = field_of(state.planned);
  if (harvest.made_output || state.harvest.made_output || !state.planned.type->explain_empty ||
      !name) {
    return;
  }
  const Parameter* parameter = parameter_of_kind(*state.planned.type, ParameterKind::component);
  const Value* component = parameter != nullptr ? state.planned.value_of(*parameter) : nullptr;
  for (const Dataset* block : input_of(index).piece.data.leaves()) {
    if (!has_field(*block, *name)) continue;
    const ChosenField chosen =
        choose_field(*block, *name, component != nullptr ? to_component(*component) : Component{});
    for (const Number value : at_.division.extremes(*block, chosen, device)) {
      harvest.range.include({value, value});
    }
    harvest.range_of = describe(chosen);
    harvest.range_type = chosen.field.values.type();
  }
}

Part Passage::part_of(const Flow& flow, bool is_to_be_joined) const {
  const auto& [data, halo] = flow.piece;
  Part part{data};
  if (halo != nullptr && is_to_be_joined) {
    part = halo->part(*data.dataset);
  } else if (halo != nullptr) {
    part.data.dataset = halo->within(*data.dataset, 0);
  }
  if (halo != nullptr) take_marks(*part.data.dataset);
  // A copy leaves nothing behind on a GPU.
  const bool is_on_host = &flow.device->memory() == &host_memory();
  return is_on_host || !is_to_be_joined ? part : unpacked<Part>(pack(part));
}

}  // namespace sluice::detail
