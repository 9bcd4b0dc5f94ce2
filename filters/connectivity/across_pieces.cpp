#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/filters/common/grid.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/connectivity/across_pieces.hpp>
#include <sluice/filters/connectivity/connectivity_kernels.hpp>
#include <sluice/filters/pieces/zones.hpp>

#include <algorithm>
#include <numeric>

namespace sluice {
namespace {

/// Cells that follow each other in a zone, and lie in one region.
struct Run {
  /// The zone's key, plus how many of its cells come before.
  Id first;
  Id count;
  Id region;
  /// A number, so that a run has no padding.
  Id is_own;
};

/// The places in a piece's findings.
enum : std::uint8_t { own_sizes, first_own_cells, runs_at_seams, is_a_mesh };
/// And in its verdict.
enum : std::uint8_t { final_numbers, kept_count, must_be_a_mesh };

const AnyArray& regions_of(const Dataset& block) {
  return find_field(block.cell_fields, "region")->values;
}

Array<Id> single(Id value) {
  return Array<Id>::copy_of({value});
}

Block with_own_regions(const PieceCall& call, const FieldNames& carry) {
  const Join join = std::any_cast<const ConnectivityOptions&>(call.options).join;
  return connectivity(call.input, {.join = join, .carry = carry}, call.device);
}

class Survey {
 public:
  explicit Survey(const Halo* halo)
      : zones_(halo != nullptr ? dynamic_cast<const ZonedHalo&>(*halo).zones()
                               : std::vector<Zone>(1)),
        cells_so_far_(zones_.size()) {}

  void add(const Dataset& block) {
    const IdView regions(regions_of(block));
    const MarkReader marks(block);
    const std::uint8_t* flags = ghost::flags(block.cell_fields).read(cpu());
    for (Id cell = 0, count = block.cell_count(); cell < count; ++cell, ++cells_) {
      const Id region = regions[cell];
      if (region >= std::ssize(sizes_)) sizes_.resize(region + 1), firsts_.resize(region + 1, -1);
      const Zone& zone = zones_[marks[cell]];
      if (zone.key >= 0) add_to_runs(zone, zone.key + cells_so_far_[marks[cell]]++, region);
      if (zone.depth > 0) continue;
      if (firsts_[region] < 0) firsts_[region] = cells_;
      if (flags == nullptr || (flags[cell] & ghost::duplicate) == 0) ++sizes_[region];
    }
    has_mesh_ = has_mesh_ || extent_of(block.geometry) == nullptr;
  }

  Findings findings() const {
    return {Array<Id>::copy_of(sizes_), Array<Id>::copy_of(firsts_),
            Array<Id>(Array<Run>::copy_of(runs_).buffer()), single(has_mesh_ ? 1 : 0)};
  }

 private:
  void add_to_runs(const Zone& zone, Id place, Id region) {
    if (!runs_.empty() && runs_.back().region == region &&
        runs_.back().first + runs_.back().count == place) {
      ++runs_.back().count;
    } else {
      runs_.push_back({place, 1, region, zone.depth == 0 ? 1 : 0});
    }
  }

  std::vector<Zone> zones_;
  std::vector<Id> cells_so_far_;
  std::vector<Id> sizes_;
  std::vector<Id> firsts_;
  std::vector<Run> runs_;
  Id cells_ = 0;
  bool has_mesh_ = false;
};

Findings survey(const PieceCall& call) {
  const Block labelled = with_own_regions(call, FieldNames::none());
  Survey found(call.halo);
  for (const Dataset* block : labelled.leaves()) found.add(*block);
  return found.findings();
}

/// The regions of all pieces, one after another, as sets.
class PieceRegions {
 public:
  explicit PieceRegions(const std::vector<Findings>& pieces) {
    for (const Findings& piece : pieces)
      starts_.push_back(starts_.back() + piece[own_sizes].size());
    parents_.resize(starts_.back());
    std::iota(parents_.begin(), parents_.end(), 0);
    std::vector<Run> own;
    std::vector<Run> ghosts;
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
      const Array<Run> runs(pieces[piece][runs_at_seams].buffer());
      for (Run run : runs.host()) {
        run.region += starts_[piece];
        (run.is_own != 0 ? own : ghosts).push_back(run);
      }
    }
    std::ranges::sort(own, {}, &Run::first);
    for (const Run& copy : ghosts) {
      auto original = std::ranges::upper_bound(
          own, copy.first, {}, [](const Run& run) { return run.first + run.count; });
      for (; original != own.end() && original->first < copy.first + copy.count; ++original) {
        const Id root = root_of(original->region);
        parents_[root_of(copy.region)] = root;
      }
    }
  }

  Id count() const { return starts_.back(); }
  Id set_of(std::size_t piece, Id region) { return root_of(starts_[piece] + region); }

 private:
  Id root_of(Id region) {
    while (parents_[region] != region) region = parents_[region] = parents_[parents_[region]];
    return region;
  }

  std::vector<Id> starts_{0};
  std::vector<Id> parents_;
};

std::vector<Findings> conclude(const std::vector<Findings>& pieces,
                               const ConnectivityOptions& options) {
  PieceRegions regions(pieces);
  // The sets get their places in the order of their first cells, by which ties are broken.
  std::vector<Id> places(regions.count(), -1);
  std::vector<Id> sizes;
  Id has_mesh = 0;
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    const IdView size(pieces[piece][own_sizes]);
    const IdView first(pieces[piece][first_own_cells]);
    std::vector<Id> in_order(pieces[piece][own_sizes].size());
    std::iota(in_order.begin(), in_order.end(), 0);
    std::erase_if(in_order, [&](Id region) { return first[region] < 0; });
    std::ranges::sort(in_order, {}, [&](Id region) { return first[region]; });
    for (const Id region : in_order) {
      Id& place = places[regions.set_of(piece, region)];
      if (place < 0) place = std::ssize(sizes), sizes.push_back(0);
      sizes[place] += size[region];
    }
    has_mesh |= IdView(pieces[piece][is_a_mesh])[0];
  }

  const RegionRanking ranking = rank_regions_on(cpu(), Array<Id>::copy_of(sizes), options);
  std::vector<Findings> verdicts;
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    Array<Id> own_places(pieces[piece][own_sizes].size());
    Id region = 0;
    for (Id& place : own_places.host_for_writing()) {
      place = places[regions.set_of(piece, region++)];
      if (place < 0) throw Error("its pieces do not fit together");
    }
    verdicts.push_back({on_cpu::gather_tuples(ranking.numbers, 1, own_places), single(ranking.kept),
                        single(has_mesh)});
  }
  return verdicts;
}

Block apply(const PieceCall& call, const Findings& verdict) {
  using namespace on_cpu;
  Block output =
      with_own_regions(call, std::any_cast<const ConnectivityOptions&>(call.options).carry);
  const Id kept_regions = IdView(verdict[kept_count])[0];
  for (Dataset* block : output.leaves()) {
    const AnyArray numbers = gather_tuples(verdict[final_numbers], 1, regions_of(*block));
    set_field(block->cell_fields, {.name = "region", .values = numbers});
    const IdView number(numbers);
    const RankedBits kept = rank_bits(pack_bits(
        "kept cells", numbers.size(), [=](Id cell) { return number[cell] < kept_regions; }));
    // Cells that are hidden in one slab of a grid make a mesh of all of them.
    if (call.halo != nullptr && IdView(verdict[must_be_a_mesh])[0] != 0) *block = as_mesh(*block);
    if (kept.count() < numbers.size()) *block = extract_cells(as_mesh(*block), kept);
  }
  return output;
}

}  // namespace

void connect_across_pieces(const ConnectivityOptions& options, PieceRule& rule) {
  rule.needs_whole_dataset = false;
  rule.survey = survey;
  rule.conclude = [options](const std::vector<Findings>& pieces) {
    return conclude(pieces, options);
  };
  rule.apply = apply;
}

}  // namespace sluice
