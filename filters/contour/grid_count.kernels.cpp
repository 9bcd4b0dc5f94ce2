#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/contour/grid_walk.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

SLUICE_FUNCTION void raise(std::uint8_t& flag) {
  if (atomic_load(flag) == 0) atomic_store(flag, 1);
}

using Survey = GridWalk::Survey;

/// Which words are crossed follows no pattern, so a pass of its own finds them without a branch.
Array<Survey> survey_segments(const GridWalk& walk, const BitField& candidate_words,
                              std::uint8_t* special_seen) {
  const Segments segments(walk.lattice());
  Array<Survey> result(segments.count());
  const Word* candidates = read(candidate_words);
  const Id candidate_size = candidate_words.size();
  Survey* out = write(result);
  for_each({"find crossed words", 1024}, result.size(), [=] SLUICE_WORKLET(Id index) {
    const Segments::Segment segment = segments[index];
    Word words = segments.words_of(segment);
    if (candidates != nullptr) words &= bits_from(candidates, candidate_size, segment.start.word);
    const Survey survey = words == 0 ? Survey{} : walk.survey(segment, words);
    out[index] = survey;
    if (survey.special != 0) raise(*special_seen);
  });
  return result;
}

/// The words of a segment whose cells can have such a sample at a corner.
SLUICE_FUNCTION unsigned words_near_special(const Lattice& lattice, const Segments& segments,
                                            Id index, const Lattice::Place& start,
                                            const Survey* surveys) {
  const Id row = start.j + 1 < lattice.size()[1] ? segments.per_row() : 0;
  const Id slab = start.k + 1 < lattice.size()[2] ? segments.per_row() * lattice.size()[1] : 0;
  const auto in_four_rows = [&](const Survey* first) {
    return first[0].special | first[row].special | first[slab].special | first[row + slab].special;
  };
  unsigned words = in_four_rows(surveys + index);
  if (start.i + Segments::most_words * word_bits < lattice.size()[0]) {
    words |= in_four_rows(surveys + index + 1) << Segments::most_words;
  }
  return words | words >> 1;
}

struct SegmentCounts {
  std::array<int, 3> edge_points{};
  int primitives = 0;
  GridCounts::Summary summary{};

  SLUICE_FUNCTION void add_edges(const GridWalk::Step& step, const GridWalk::Corners& corners) {
    const Word points = step.edges << 1 | 1;
    edge_points[0] += count_bits(corners.points_in(0) & step.edges);
    edge_points[1] += count_bits(corners.points_in(4) & points);
    edge_points[2] += count_bits(corners.points_in(6) & points);
  }
};

/// Counts cells that have a tied corner. Such a sample is a point of the contour only if a triangle
/// at it survives, in any of its cells, so each cell marks those that it uses.
SLUICE_FUNCTION int count_tied(const GridWalk& walk, const GridWalk::Step& step,
                               const GridWalk::Corners& found, Word cells, Word* tied_points) {
  const auto mark = [&](Id word, Word bits) {
    if ((bits & ~atomic_load(tied_points[word])) != 0) atomic_or(tied_points[word], bits);
  };
  int count = 0;
  std::array<Word, 4> used{};
  for (const auto entry : SetBits(cells, 0)) {
    const GridCase& cell = walk.case_of(walk.state(found, entry.bit));
    count += cell.count;
    for (int row = 0; row < 4; ++row) {
      const Word pair = cell.used_ties >> 2 * row & 3;
      used[row] |= pair << entry.bit;
      if (entry.bit == word_bits - 1) [[unlikely]]
        mark(step.rows[row] + 1, pair >> 1);
    }
  }
  for (int row = 0; row < 4; ++row) mark(step.rows[row], used[row]);
  return count;
}

SLUICE_FUNCTION SegmentCounts count_segment(const GridWalk& walk, const Segments::Segment& segment,
                                            Word words, unsigned near_special, Word* tied_points,
                                            std::uint8_t& hole_seen) {
  SegmentCounts counts{.summary = {.crossed = static_cast<std::uint8_t>(words)}};
  const Word has_cells = walk.lattice().has_cells(segment.start) ? ~Word{0} : 0;
  walk.for_each_word(segment, words, [&](int word, const GridWalk::Step& step) SLUICE_INLINED {
    if ((near_special >> word & 1) == 0 && !walk.has_hidden_cell(step)) [[likely]] {
      const CornerBits high = walk.inner_high_corners(step);
      counts.add_edges(step, {high});
      counts.primitives += walk.count_untied(high, step.edges & has_cells);
      return;
    }
    counts.summary.irregular |= 1 << word;
    const Word cells = walk.crossed_cells(step) & step.edges & has_cells;
    const GridWalk::Corners found = walk.all_corners(step);
    const Word tied = cells & ~found.holes & found.special.any();
    counts.add_edges(step, found);
    counts.primitives += walk.count_untied(found.high, cells & ~found.holes & ~tied);
    if (tied != 0) counts.primitives += count_tied(walk, step, found, tied, tied_points);
    if ((cells & found.holes) != 0) raise(hole_seen);
  });
  return counts;
}

}  // namespace

GridCounts count_grid_contour(const GridWalk& walk, const BitField& candidate_words) {
  const Segments segments(walk.lattice());
  GridCounts result{Array<GridCounts::Summary>(segments.count())};
  Array<std::uint16_t> counter_array(3 * segments.count());
  Array<std::uint8_t> flags = filled<std::uint8_t>(2, 0);
  std::uint8_t* special_seen = write(flags);
  std::uint8_t* hole_seen = special_seen + 1;

  const Array<Survey> survey_array = survey_segments(walk, candidate_words, special_seen);
  const bool has_special = flags.value_at(0) != 0;
  BitField tied = filled<Word>(has_special ? walk.lattice().word_count() : 0, 0);
  Word* tied_points = write(tied);
  const Survey* surveys = read(survey_array);
  GridCounts::Summary* summaries = write(result.summaries);
  std::uint16_t* counters = write(counter_array);
  result.primitives =
      count_and_scan({"count triangles", 512}, segments.count(), [=] SLUICE_WORKLET(Id index) {
        const Segments::Segment segment = segments[index];
        const Word words = surveys[index].crossed;
        SegmentCounts counts;
        if (words != 0) {
          const unsigned near_special =
              words_near_special(walk.lattice(), segments, index, segment.start, surveys);
          counts = count_segment(walk, segment, words, near_special, tied_points, *hole_seen);
        }
        summaries[index] = counts.summary;
        for (int axis = 0; axis < 3; ++axis) {
          counters[segment.first_counter + axis * segments.per_row()] =
              static_cast<std::uint16_t>(counts.edge_points[axis]);
        }
        return counts.primitives;
      });
  result.edge_points =
      count_and_scan({"count points", 8 * Kernel::default_grain}, counter_array.size(),
                     [=] SLUICE_WORKLET(Id counter) { return counters[counter]; });

  result.has_holes = (has_special || walk.may_hide_cells()) && flags.value_at(1) != 0;
  if (has_special) result.tied_points = rank_bits(tied);
  return result;
}

}  // namespace sluice::SLUICE_DEVICE
