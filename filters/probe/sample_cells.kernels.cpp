#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/launch_shape.hpp>
#include <sluice/filters/common/cell_reader.hpp>
#include <sluice/filters/common/hidden_cell_bits.hpp>
#include <sluice/filters/probe/place_in_cell.hpp>
#include <sluice/filters/probe/sample_cells.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

// Each cell bids for the samples in it, and the lowest bid wins. A bid is the cell's id, with these
// added.
constexpr Id bid_from_bulge = Id{1} << 59;
constexpr Id bid_of_duplicate = Id{1} << 60;
constexpr Id bid_from_near = Id{1} << 61;
constexpr Id no_bid = Id{1} << 62;

struct Locator {
  CellReader cells;
  CellInterpolation interpolation;

  SLUICE_FUNCTION const CellBasis& basis_of(const Cell& cell) const {
    return *interpolation.bases.find(cell.type(), cell.size(), cell.id());
  }

  SLUICE_OUT_OF_LINE PlaceInCell locate(const Cell& cell, const Vector& position) const {
    return interpolation.locate(basis_of(cell), cell, position);
  }
};

SLUICE_FUNCTION SampleBox box_of(const Cell& cell, const PointReader& points) {
  SampleBox box;
  for (Id node = 0; node < cell.size(); ++node) {
    const Vector point = points[cell[node]];
    box.include({point, point});
  }
  return box;
}

/// A curved cell may bulge past the box of its nodes, by a part of that box. Few samples are in a
/// bulge, so those are searched in a second round, which passes over the samples that are settled.
void bid(const Locator& locator, Id cell_count, HiddenCellBits hidden, const SampleBins::View& bins,
         const Sampling& sampling, double bulge, Id* lowest) {
  // A few cells with many samples are shared among threads.
  const Id samples_per_cell = sampling.count / cell_count;
  const Id slices =
      std::max<Id>(std::min(samples_per_cell / 8, 16 * resident_threads() / cell_count), 1);
  const Divider by_slices(slices);
  const Id grain = divide_rounding_up(512, samples_per_cell + 1);
  for_each({"find samples", grain}, cell_count * slices, [=] SLUICE_WORKLET(Id item) {
    const Divider::Result place = by_slices(item);
    const Id id = place.quotient;
    const Cell cell = locator.cells[id];
    if (hidden[id] || (bulge > 0 && locator.basis_of(cell).degree == 1)) return;
    const SampleBox box = box_of(cell, locator.interpolation.points);
    const double size = largest_of(box.high - box.low);
    const double slack = sampling.slack.at(size, largest_of(box.low));
    const double margin = std::max(slack, Slack::rounding * size);
    const Vector padding = Vector{margin, margin, margin} + (box.high - box.low) * bulge;
    const auto bid_for = [&](Id sample, const Vector& position) SLUICE_INLINED {
      const bool is_duplicate = sampling.is_duplicate(id);
      const Id own = id + (is_duplicate ? bid_of_duplicate : 0) + (bulge > 0 ? bid_from_bulge : 0);
      if (atomic_load(lowest[sample]) < own) return;
      const double miss = locator.locate(cell, position).miss;
      const Placed placed = Slack::judge(miss, slack, size, is_duplicate);
      if (placed == Placed::outside) return;
      atomic_min(lowest[sample], own + (placed == Placed::near ? bid_from_near : 0));
    };
    bins.for_each_in({box.low - padding, box.high + padding}, place.remainder, slices, bid_for);
  });
}

/// Those of all but the largest cells are worked out once, and kept for all fields.
class CellWeights {
 public:
  Id nearest = 0;

  SLUICE_FUNCTION CellWeights(const Locator& locator, const Cell& cell, const Vector& position)
      : locator_(locator), cell_(cell), place_(locator.locate(cell, position)) {
    double heaviest = -HUGE_VAL;
    work_out([&](Id point, double weight) SLUICE_INLINED {
      if (weight > heaviest || (weight == heaviest && point < nearest)) nearest = point;
      heaviest = std::max(heaviest, weight);
      if (count_ < most_kept) kept_[count_] = {point, weight};
      ++count_;
    });
  }

  template <class Visit>
  SLUICE_FUNCTION void for_each(const Visit& visit) const {
    if (count_ > most_kept) return work_out(visit);
    for (int index = 0; index < count_; ++index) visit(kept_[index].point, kept_[index].weight);
  }

 private:
  static constexpr int most_kept = 32;

  struct Term {
    Id point;
    double weight;
  };

  template <class Visit>
  SLUICE_FUNCTION void work_out(const Visit& visit) const {
    locator_.interpolation.for_each_weight(locator_.basis_of(cell_), cell_, place_, visit);
  }

  const Locator& locator_;
  const Cell& cell_;
  PlaceInCell place_;
  Id count_ = 0;
  Term kept_[most_kept];
};

}  // namespace

void sample_cells(const Dataset& block, const SampleBins& bins, const Sampling& sampling) {
  const auto* mesh = std::get_if<Mesh>(&block.geometry);
  const AnyArray& points =
      mesh != nullptr ? mesh->points : std::get<CurvilinearGrid>(block.geometry).points;
  const CellBases bases = bases_of(block);
  const Locator locator{
      CellReader(block.geometry, this_device()),
      {read(bases), PointReader(points, this_device()),
       IrregularFaces(mesh != nullptr ? mesh->cells.faces : PolyhedronFaces(), this_device())}};
  const BitField hidden = hidden_cell_bits(block);
  Array<Id> bids = filled(sampling.count, no_bid);
  Id* lowest = write(bids);
  bid(locator, block.cell_count(), {read(hidden)}, read(bins), sampling, 0, lowest);
  if (std::ranges::max(bases.bases(), {}, &CellBasis::degree).degree > 1) {
    bid(locator, block.cell_count(), {read(hidden)}, read(bins), sampling, 0.25, lowest);
  }
  for_each({"sample cells", 256}, sampling.count, [=] SLUICE_WORKLET(Id sample) {
    const Id winner = lowest[sample];
    if (winner == no_bid) return;
    const Cell cell = locator.cells[winner % bid_from_bulge];
    sampling.write(sample, winner < bid_from_near ? Placed::inside : Placed::near, cell.id(),
                   CellWeights(locator, cell, sampling.positions[sample]));
  });
}

}  // namespace sluice::SLUICE_DEVICE
