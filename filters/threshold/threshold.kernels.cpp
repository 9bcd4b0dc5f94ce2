// The field becomes a bit per value, the cells' bits follow from their corners', and the ranks of
// those bits number the output.

#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/common/grid.hpp>
#include <sluice/filters/common/query.hpp>
#include <sluice/filters/common/scalars.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/common/visibility.hpp>
#include <sluice/filters/threshold/threshold_kernels.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Values span a range if one reaches its minimum and one stays within its maximum.
Query query_for(const ChosenField& chosen, const ThresholdOptions& options) {
  const Bounds range{options.min.value_or(Bounds{}.low), options.max.value_or(Bounds{}.high)};
  if (options.keep == Keep::span && chosen.association == Association::point) {
    return {{{.low = range.low}, {.high = range.high}}, 2, options.invert};
  }
  return {{range}, 1, options.invert};
}

bool tests_each_component(const ChosenField& chosen) {
  return chosen.component.kind == Component::Kind::all ||
         chosen.component.kind == Component::Kind::any;
}

/// Runs `keep(ChosenField)` on the one component that was chosen, or on each and combines the bits.
BitField over_components(const ChosenField& chosen,
                         FunctionRef<BitField(const ChosenField&)> keep) {
  if (!tests_each_component(chosen)) return keep(chosen);
  const BitOperation operation =
      chosen.component.kind == Component::Kind::all ? BitOperation::both : BitOperation::either;
  BitField result;
  for (int index = 0; index < chosen.field.components; ++index) {
    result = combine_bits(result, operation,
                          keep({chosen.field, chosen.association, Component::at(index)}));
  }
  return result;
}

/// The tuples that pass.
BitField passing_tuples(const ChosenField& chosen, const Query& query, const RowLayout& layout) {
  return over_components(chosen, [&](const ChosenField& one) {
    return classify_all(scalars_of(one.field, one.component), layout, query.tests).front();
  });
}

Dataset threshold_points(const Dataset& input, const ChosenField& chosen,
                         const ThresholdOptions& options) {
  const RowLayout layout = point_rows(input);
  BitField kept = passing_tuples(chosen, query_for(chosen, options), layout);
  const BitField hidden = flagged(ghost::flags(input.point_fields), ghost::hidden_point, layout);
  const Word* hidden_bits = read(hidden);
  const Word flip = options.invert ? ~Word{0} : 0;
  Word* bits = write(kept);
  for_each("kept points", kept.size(), [=] SLUICE_WORKLET(Id word) {
    const Word visible = first_bits(layout.run(word).size) & ~(hidden_bits ? hidden_bits[word] : 0);
    bits[word] = (bits[word] ^ flip) & visible;
  });
  return extract_points(input, kept);
}

BitField passing_cells(const Cells& cells, const ChosenField& chosen,
                       const ThresholdOptions& options) {
  Query query = query_for(chosen, options);
  if (chosen.association == Association::cell)
    return passing_tuples(chosen, query, RowLayout(cells.count));

  const Marked wanted = options.keep == Keep::all ? Marked::all : Marked::any;
  if (tests_each_component(chosen) && options.keep != Keep::span) {
    return cells_with(wanted, cells,
                      passing_tuples(chosen, query, RowLayout(chosen.field.tuple_count())));
  }
  query.seeks_failures = false;  // The caller inverts the result.
  return over_components(chosen, [&](const ChosenField& one) {
    const Classified points =
        classify_mesh(one, scalars_of(one.field, one.component), cells, query, options.index);
    BitField passing;
    for (const BitField& marked : points.passing) {
      passing = combine_bits(passing, BitOperation::both,
                             cells_with(wanted, cells, marked, points.candidates));
    }
    return passing;
  });
}

Dataset threshold_mesh(const Dataset& input, const ChosenField& chosen,
                       const ThresholdOptions& options) {
  const Cells& cells = std::get<Mesh>(input.geometry).cells;
  BitField kept = passing_cells(cells, chosen, options);
  if (options.invert) kept = invert_bits(kept, cells.count);
  return extract_cells(
      input, rank_bits(combine_bits(kept, BitOperation::first_only, hidden_cells(input))));
}

/// Works out the kept cells of a word from the bits of the values.
struct KeptGridCells {
  enum class Rule : std::uint8_t { own_value, all_corners, any_corner, span };

  Lattice lattice;
  Lattice cell_lattice;
  Rule rule;
  const Word* passing;
  const Word* passing_second_test;
  Word flip;
  HiddenGridCells::View hidden;

  SLUICE_FUNCTION Word operator()(Id word) const {
    const Lattice::Place place = lattice.locate(word);
    const Word cells = lattice.cell_bits(place);
    if (cells == 0) return 0;
    const Word kept = (passing_at(place) ^ flip) & cells;
    return kept == 0 ? 0 : kept & ~hidden.at(lattice, place);
  }

  SLUICE_FUNCTION Word passing_at(const Lattice::Place& place) const {
    if (rule == Rule::own_value) return passing[cell_lattice.word_at(place.i, place.j, place.k)];
    if (rule == Rule::all_corners)
      return passing[place.word] == 0 ? 0 : lattice.corners(passing, place).all();
    const Word any = lattice.corners(passing, place).any();
    return rule == Rule::span ? any & lattice.corners(passing_second_test, place).any() : any;
  }
};

KeptGridCells::Rule rule_for(const ChosenField& chosen, Keep keep) {
  using Rule = KeptGridCells::Rule;
  if (chosen.association == Association::cell) return Rule::own_value;
  return keep == Keep::all ? Rule::all_corners : keep == Keep::any ? Rule::any_corner : Rule::span;
}

Dataset threshold_grid(const Dataset& input, const ChosenField& chosen,
                       const ThresholdOptions& options) {
  const Lattice lattice(*extent_of(input.geometry));
  const Lattice of_values = chosen.association == Association::point ? lattice : lattice.of_cells();
  const Query query = query_for(chosen, options);
  Classified values = tests_each_component(chosen)
                          ? Classified{{passing_tuples(chosen, query, of_values.rows())}}
                          : classify_grid(chosen, scalars_of(chosen.field, chosen.component),
                                          lattice, query, options.index);
  const HiddenGridCells hidden(input);
  const KeptGridCells kept_at{lattice,
                              lattice.of_cells(),
                              rule_for(chosen, options.keep),
                              read(values.passing.front()),
                              read(values.passing.back()),
                              options.invert ? ~Word{0} : 0,
                              read(hidden)};

  SparseBits kept;
  kept.stored = rank_bits(pack_bits(
      "find kept words", lattice.word_count(),
      [=] SLUICE_WORKLET(Id word) { return kept_at(word) != 0; }, values.candidates));
  kept.words = list_set_bits(kept.stored);
  const Id* words = read(kept.words);
  kept.bits = make_ranked_bits({"kept cells", 1024}, kept.words.size(),
                               [=] SLUICE_WORKLET(Id slot) { return kept_at(words[slot]); });
  values = {};
  return extract_cells(input, kept);
}

Dataset threshold(const Dataset& input, const ChosenField& chosen,
                  const ThresholdOptions& options) {
  if (options.keep == Keep::points) return threshold_points(input, chosen, options);
  // A span of each component is a bit per cell for each, which only the mesh's way can combine.
  const Extent* extent = extent_of(input.geometry);
  const bool spans_components = options.keep == Keep::span && tests_each_component(chosen);
  if (extent == nullptr || extent->point_count() <= 1 || spans_components) {
    return threshold_mesh(as_mesh(input), chosen, options);
  }
  return threshold_grid(input, chosen, options);
}

SLUICE_IMPLEMENT(threshold_on, threshold);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
