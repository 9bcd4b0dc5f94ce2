#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/dataflow/block_fields.hpp>
#include <sluice/dataflow/field_ranges.hpp>
#include <sluice/dataflow/field_requests.hpp>
#include <sluice/dataflow/pieces/stream.hpp>

#include <algorithm>
#include <cstdlib>

namespace sluice::detail {
namespace {

using Kind = Stop::Kind;

Feed::Settings feed_settings(const Stream::Setting& at, const Route& route) {
  return {.rank = at.team.rank(),
          .ranks = at.team.size(),
          .pieces = at.options.pieces.value_or(at.team.size()),
          .room = at.is_short_of_memory ? std::optional(at.budget.room()) : std::nullopt,
          .ghost_layers = route.ghost_layers(),
          .reads_ahead = thread_count() > 1};
}

}  // namespace

std::filesystem::path spill_folder(const Plan& plan, NodeId id) {
  std::vector<NodeId> nodes = plan[id].consumers;
  nodes.push_back(id);
  for (const NodeId node : nodes) {
    if (const Parameter* path = parameter_of_kind(*plan[node].type, ParameterKind::output_path)) {
      return std::filesystem::absolute(to_text(*plan[node].value_of(*path))).parent_path();
    }
  }
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr ? folder : "/var/tmp";
}

Stream::Stream(const Setting& setting, Division& division, const Route& route)
    : at_(setting),
      division_(division),
      route_(route),
      feed_(division, feed_settings(setting, route)) {
  for (const Stop& stop : route.stops) {
    states_.push_back({.planned = at_.plan[stop.id],
                       .wanted = at_.requests[stop.id],
                       .parts = {spill_folder(at_.plan, stop.id), !at_.team.leads()}});
  }
}

std::optional<std::vector<Result>> Stream::run() {
  try {
    return run_passes();
  } catch (const NodeOutOfMemory& error) {
    throw NodeError(error.node(), error.cause(), false);  // There is nothing left to try.
  }
}

std::optional<std::vector<Result>> Stream::run_passes() {
  at_.runner.attend(route_.stops[0].id, [&] {
    division_.prepare({feed_.share(), route_.ghost_layers(), states_[0].wanted}, at_.team);
  });
  std::vector<Result> results(states_.size());
  for (std::size_t pass = 0; pass < route_.passes.size(); ++pass) {
    go_through_pieces(pass);
    if (!pool_harvests()) return std::nullopt;
    for (std::size_t index = 0; index < states_.size(); ++index) {
      const Stop& stop = route_.stops[index];
      const Duty& duty = route_.passes[pass][index];
      if (at_.team.leads()) tell_what_was_noticed(index);
      if (duty.surveys) conclude_survey(index);
      if (duty.yields && stop.kind == Kind::sink) finish_sink(index);
      if (duty.yields && stop.is_joined) results[index] = finish_join(index);
      if (duty.yields && stop.kind == Kind::table && at_.team.leads()) {
        results[index].data =
            std::make_shared<const Data>(states_[index].harvest.table.value_or(Table{}));
      }
      states_[index].harvest = {};
    }
  }
  at_.runner.count_pieces(std::ssize(feed_.spans()));
  return results;
}

Piece Stream::read(Span span, int ghost_layers, const FieldNames& fields, bool is_ahead) const {
  const NodeId id = route_.stops[0].id;
  const bool is_computed = at_.plan[id].type->nanoseconds_per_point.has_value();
  const Device& device = at_.runner.named_device();
  Piece piece;
  const auto work = [&] {
    const NoteSink note = [&](const std::string& text) { at_.runner.note(id, text); };
    piece = division_.read({span, ghost_layers, fields, note, &device});
    if (is_computed) at_.runner.record_device(id, device);
    if (!is_ahead) return;
    // It goes up to a GPU while that works on the piece before.
    for (const Buffer* buffer : buffers_of(piece.data)) {
      const_cast<Buffer*>(buffer)->read(device.memory());
    }
    device.synchronize();
  };
  run_with_threads(is_ahead ? at_.options.threads : 0,
                   [&] { at_.runner.attend(id, work, is_ahead); });
  return piece;
}

void Stream::go_through_pieces(std::size_t pass) {
  for (std::size_t index = 0; index < feed_.spans().size(); ++index) {
    at_.team.check();
    const double of_pass = static_cast<double>(index) / static_cast<double>(feed_.spans().size());
    at_.state.set_share_of_pieces((pass + of_pass) / route_.passes.size());
    std::vector<Yield> yields = try_piece(pass, index);
    for (std::size_t stop = 0; stop < yields.size(); ++stop) {
      keep(stop, std::move(yields[stop]), feed_.spans()[index].begin);
    }
  }
}

std::vector<Yield> Stream::try_piece(std::size_t pass, std::size_t index) {
  std::optional<SpillScope> last_resort;
  while (true) {
    const bool is_only = feed_.spans().size() == 1;
    const int layers = is_only ? route_.ghost_layers() : route_.passes[pass][0].output_layers;
    const FieldNames fields =
        !is_only && surveys_geometry_alone(pass) ? FieldNames::none() : states_[0].wanted;
    const Feed::Read reader = [this, layers, fields](Span span, bool is_ahead) {
      return read(span, layers, fields, is_ahead);
    };
    try {
      Piece piece = only_piece_ ? *std::exchange(only_piece_, {}) : feed_.take(index, reader);
      if (is_only && pass + 1 < route_.passes.size()) only_piece_ = piece;
      const Id left = std::ssize(feed_.spans()) - static_cast<Id>(index);
      return Passage({at_.runner, division_, route_, route_.passes[pass], states_,
                      feed_.spans()[index].begin, left})
          .follow(std::move(piece), layers);
    } catch (const NeedsEveryField&) {
      feed_.drop();
      for (StopState& state : states_) state.wanted = FieldNames::all();
    } catch (const NodeOutOfMemory&) {
      feed_.drop();
      if (!make_room(index)) {
        if (!are_pieces_fixed_ || last_resort) throw;
        last_resort.emplace(states_.back().parts.folder(), at_.budget.room() / 2);
      }
    }
    only_piece_.reset();
  }
}

bool Stream::surveys_geometry_alone(std::size_t pass) const {
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const Duty& duty = route_.passes[pass][index];
    const PlannedNode& planned = states_[index].planned;
    const bool may_use_fields = route_.stops[index].rule.survey || field_of(planned) ||
                                carry_of(planned).names || planned.type->further_fields ||
                                planned.type->field_use == FieldUse::unknown;
    if (duty.yields || (index > 0 && duty.works) || (duty.surveys && may_use_fields)) return false;
  }
  return true;
}

bool Stream::make_room(std::size_t index) {
  bool has_stowed = false;
  for (std::size_t stop = 0; stop < states_.size(); ++stop) {
    PartStore& parts = states_[stop].parts;
    const bool is_worthwhile = parts.bytes_in_memory() > at_.budget.room() / 8;
    if (is_worthwhile && !route_.stops[stop].joined_for) has_stowed = parts.stow() || has_stowed;
  }
  return has_stowed || (!are_pieces_fixed_ && feed_.shrink(index)) || feed_.stop_reading_ahead();
}

void Stream::keep(std::size_t stop, Yield yield, Id first_unit) {
  const Stop& at_stop = route_.stops[stop];
  StopState& state = states_[stop];
  at_.runner.attend(at_stop.id, [&] {
    const SpillScope spill = at_.budget.spill(state.parts.folder());
    const bool is_sink = at_stop.kind == Kind::sink;
    if (yield.part && is_sink) yield.harvest.size = size_of(yield.part->data);
    if (yield.part && is_sink && (at_.team.leads() || sink_at(stop).is_shared())) {
      yield.harvest.receipts = {sink_at(stop).put(yield.part->data, place_at(stop, first_unit))};
    } else if (yield.part) {
      state.parts.add(std::move(*yield.part));
    }
    state.harvest.include(std::move(yield.harvest), at_stop.rule);
  });
  if (state.parts.bytes_in_memory() <= at_.budget.room() / 2) return;
  if (at_stop.joined_for) throw too_large_for(*at_stop.joined_for);
  state.parts.overflow();
}

bool Stream::pool_harvests() {
  std::vector<Bytes> messages;
  if (!at_.team.leads()) {
    std::vector<Harvest> mine;
    mine.reserve(states_.size());
    for (StopState& state : states_) mine.push_back(std::move(state.harvest));
    messages.push_back(pack(mine));
  }
  at_.team.collect(std::move(messages), [&](const Bytes& message) {
    auto theirs = unpacked<std::vector<Harvest>>(message);
    for (std::size_t stop = 0; stop < states_.size(); ++stop) {
      at_.runner.attend(route_.stops[stop].id, [&] {
        states_[stop].harvest.include(std::move(theirs[stop]), route_.stops[stop].rule);
      });
    }
  });
  return unpacked<bool>(at_.team.broadcast(pack(states_[0].harvest.made_output)));
}

void Stream::conclude_survey(std::size_t stop) {
  const PieceRule& rule = route_.stops[stop].rule;
  StopState& state = states_[stop];
  Harvest& all = state.harvest;
  at_.runner.attend(route_.stops[stop].id, [&] {
    if (rule.survey && at_.team.leads()) all.findings = rule.conclude(all.findings);
    unpack(at_.team.broadcast(pack(all.summary, all.findings, all.surveyed_units)), all.summary,
           all.findings, all.surveyed_units);
    if (!rule.survey) return state.planned.type->settle(state.planned.options, all.summary);
    are_pieces_fixed_ = true;
    for (std::size_t piece = 0; piece < all.findings.size(); ++piece) {
      state.verdicts[all.surveyed_units[piece]] = all.findings[piece];
    }
  });
}

void Stream::tell_what_was_noticed(std::size_t stop) {
  const NodeId id = route_.stops[stop].id;
  const StopState& state = states_[stop];
  const Harvest& all = state.harvest;
  const NoteSink note = [&](const std::string& text) { at_.runner.note(id, text); };
  if (!all.outlines.empty()) {
    at_.runner.attend(id, [&] {
      check_fields({state.planned, {.children = all.outlines}, cpu(), state.wanted, false, note});
    });
  }
  if (!state.planned.type->explain_empty || !all.had_input || all.made_output) return;
  note(all.range_of.empty()
           ? "the result is empty"
           : "the result is empty: " + describe_extremes(all.range_of, all.range, all.range_type));
}

void Stream::finish_sink(std::size_t stop) {
  const Stop& at_stop = route_.stops[stop];
  StopState& state = states_[stop];
  PieceSink& sink = sink_at(stop);
  at_.runner.attend(at_stop.id, [&] {
    const SpillScope spill = at_.budget.spill(state.parts.folder());
    if (!sink.is_shared()) {
      at_.team.collect(state.parts.take_messages(), [&](const Bytes& message) {
        state.harvest.receipts.push_back(sink.put(unpacked<Part>(message).data, place_at(stop, 0)));
      });
    }
    if (at_.team.leads()) sink.end_step(state.harvest.receipts, place_at(stop, 0));
  });
  if (at_stop.cut != Cut::blocks) state.harvest.size.blocks = 1;
  at_.runner.record_size(route_.stops[at_stop.from].id, state.harvest.size);
}

Result Stream::finish_join(std::size_t stop) {
  const Stop& at_stop = route_.stops[stop];
  StopState& state = states_[stop];
  Result result{.fields = at_.requests[at_stop.id]};
  try {
    at_.runner.attend(at_stop.id, [&] {
      std::optional<SpillScope> spill;
      if (!at_stop.joined_for) spill.emplace(state.parts.folder(), at_.budget.spill_threshold());
      std::vector<Part> parts = at_.team.leads() ? state.parts.take_parts() : std::vector<Part>();
      at_.team.collect(state.parts.take_messages(),
                       [&](const Bytes& message) { parts.push_back(unpacked<Part>(message)); });
      if (!at_.team.leads()) return;
      const NoteSink note = [&](const std::string& text) { result.notes.push_back(text); };
      result.data = std::make_shared<const Data>(division_.join(std::move(parts), note));
    });
  } catch (const NodeOutOfMemory&) {
    if (at_stop.joined_for) throw too_large_for(*at_stop.joined_for);
    throw;
  }
  return result;
}

NodeError Stream::too_large_for(NodeId consumer) const {
  return {at_.plan[consumer].node->name,
          "it needs its whole input at once, which would take the run over " + at_.budget.name(),
          false};
}

PieceSink& Stream::sink_at(std::size_t stop) const {
  return *at_.sinks[route_.stops[stop].id]->in_pieces();
}

PiecePlace Stream::place_at(std::size_t stop, Id first_unit) const {
  return {route_.stops[stop].cut, at_.step, at_.time, first_unit};
}

}  // namespace sluice::detail
