#include <sluice/algorithms/classify.hpp>
#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/common/query.hpp>

#include <utility>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Past this share of the bricks, reading them one by one is slower than reading everything.
constexpr double most_bricks_worth_picking = 0.3;

std::vector<BitField> unfilled_bits(std::size_t count, Id words) {
  std::vector<BitField> fields;
  fields.reserve(count);
  while (fields.size() < count) fields.emplace_back(words);
  return fields;
}

void classify_words(const AnyArray& scalars, const RowLayout& layout, std::span<const Bounds> tests,
                    std::span<BitField> results, const Array<Id>& only_words) {
  with_value_type(scalars.type(), [&]<class T>() {
    std::vector<Interval<T>> intervals;
    for (const Bounds& bounds : tests) intervals.push_back(bounds.as<T>());
    classify<T>(scalars.as<T>(), layout, intervals, results, only_words);
  });
}

/// The groups of an index that can matter to a query. `found(test)` gives the groups
/// that hold what the query seeks of that test.
BitField candidate_groups(const Query& query, FunctionRef<BitField(int)> found) {
  const int group_size = query.seeks_failures ? 1 : query.group_size;
  BitField candidates;
  for (int first = 0; first < std::ssize(query.tests); first += group_size) {
    BitField group;
    for (int test = first; test < first + group_size; ++test) {
      group = combine_bits(group, BitOperation::both, found(test));
    }
    candidates = combine_bits(candidates, BitOperation::either, group);
  }
  return candidates;
}

const BitField& sought(const Query& query, const Coverage& covered) {
  return query.seeks_failures ? covered.has_value_outside : covered.has_value_inside;
}

/// The bricks with a set bit among the eight from themselves onward (1) or backward (-1). Wrapping
/// around a row or slab only adds bricks, which costs a little time and changes no result.
BitField spread(const Bricks& bricks, const BitField& bits, int direction) {
  BitField result(bits.size());
  const Word* in = read(bits);
  Word* out = write(result);
  const Id words = bits.size();
  for_each("spread bricks", words, [=] SLUICE_WORKLET(Id index) {
    Word any = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Id step = bricks.at(corner & 1, corner >> 1 & 1, corner >> 2);
      any |= bits_from(in, words, index * word_bits + direction * step);
    }
    out[index] = any & first_bits(bricks.count() - index * word_bits);
  });
  return result;
}

/// Calls `visit(word)` for each of a brick's words.
template <class Visit>
SLUICE_FUNCTION void for_words_of(const Bricks& bricks, Id brick, const Lattice& lattice,
                                  const Visit& visit) {
  const auto [x, y, z] = bricks.locate(brick);
  for (Id k = z * Bricks::side; k < std::min(lattice.size()[2], (z + 1) * Bricks::side); ++k) {
    for (Id j = y * Bricks::side; j < std::min(lattice.size()[1], (y + 1) * Bricks::side); ++j) {
      visit(lattice.word_at(x * word_bits, j, k));
    }
  }
}

/// Gives the bricks' words the bits that their range foretells, if all their values pass or none.
void fill_bricks(const Lattice& lattice, const Array<Id>& listed, const Coverage& covered,
                 BitField& bits) {
  const Bricks bricks(lattice);
  const Id* list = read(listed);
  const Word* inside = read(covered.has_value_inside);
  Word* out = write(bits);
  for_each({"fill bricks", 128}, listed.size(), [=] SLUICE_WORKLET(Id i) {
    const Id length = lattice.size()[0] - bricks.locate(list[i]).x * word_bits;
    const Word word_value = test_bit(inside, list[i]) ? first_bits(length) : 0;
    for_words_of(bricks, list[i], lattice, [&](Id word) { out[word] = word_value; });
  });
}

Array<Id> list_words(const Lattice& lattice, const Array<Id>& listed) {
  const Bricks bricks(lattice);
  const Id* list = read(listed);
  const Offsets offsets = count_and_scan("count words", listed.size(), [=] SLUICE_WORKLET(Id i) {
    Id count = 0;
    for_words_of(bricks, list[i], lattice, [&](Id) { ++count; });
    return count;
  });
  Array<Id> words(offsets.total);
  const Offsets::View first = read(offsets);
  Id* out = write(words);
  for_each({"list words", 128}, listed.size(), [=] SLUICE_WORKLET(Id i) {
    Id* next = out + first[i];
    for_words_of(bricks, list[i], lattice, [&](Id word) { *next++ = word; });
  });
  return words;
}

/// A bit per word of `lattice`, from a bit per brick.
BitField words_of_bricks(const Lattice& lattice, const Bricks& bricks, const BitField& brick_bits) {
  const Word* in = read(brick_bits);
  const Id in_size = brick_bits.size();
  BitField result(words_for(lattice.word_count()));
  Word* out = write(result);
  for_each({"words of bricks", 512}, result.size(), [=] SLUICE_WORKLET(Id index) {
    const Lattice::Place start = lattice.locate(index * word_bits);
    Id x = start.i / word_bits;
    Id j = start.j;
    Id k = start.k;
    Word word = 0;
    // A row at a time. Bricks of cells may end one word, row or slab before the points do.
    for (Id bit = 0; bit < word_bits && k < lattice.size()[2];) {
      const Id y = j / Bricks::side;
      const Id z = k / Bricks::side;
      if (y < bricks.size().y && z < bricks.size().z) {
        word |= (bits_from(in, in_size, bricks.at(x, y, z)) & first_bits(bricks.size().x - x))
                << bit;
      }
      bit += lattice.rows().words_per_row() - std::exchange(x, 0);
      if (++j == lattice.size()[1]) {
        j = 0;
        ++k;
      }
    }
    out[index] = word;
  });
  return result;
}

}  // namespace

std::vector<BitField> classify_all(const AnyArray& scalars, const RowLayout& layout,
                                   std::span<const Bounds> tests) {
  std::vector<BitField> results = unfilled_bits(tests.size(), layout.word_count());
  classify_words(scalars, layout, tests, results, {});
  return results;
}

Classified classify_grid(const ChosenField& chosen, const AnyArray& scalars, const Lattice& points,
                         const Query& query, IndexUse use) {
  const Lattice lattice = chosen.association == Association::point ? points : points.of_cells();
  const RangeIndex index = index_of_bricks(chosen, scalars, lattice, use);
  if (index.empty()) return {classify_all(scalars, lattice.rows(), query.tests)};

  // Only bricks with values on both sides of a bound have to be read.
  std::vector<Coverage> covered;
  BitField mixed;
  for (const Bounds& bounds : query.tests) {
    const auto& [inside, outside] = covered.emplace_back(coverage(index, bounds));
    mixed = combine_bits(mixed, BitOperation::either,
                         combine_bits(inside, BitOperation::both, outside));
  }
  const RankedBits unsettled = rank_bits(mixed);
  const Bricks bricks(lattice);
  if (static_cast<double>(unsettled.count()) >
      most_bricks_worth_picking * static_cast<double>(bricks.count())) {
    return {classify_all(scalars, lattice.rows(), query.tests)};
  }

  // A brick's last cells have corners in the bricks that follow it.
  const BitField candidates = candidate_groups(
      query, [&](int test) { return spread(bricks, sought(query, covered[test]), 1); });
  const BitField settled =
      combine_bits(spread(bricks, candidates, -1), BitOperation::first_only, mixed);
  const Array<Id> settled_bricks = list_set_bits(rank_bits(settled));

  Classified result{unfilled_bits(query.tests.size(), lattice.word_count()),
                    words_of_bricks(points, bricks, candidates)};
  for (std::size_t test = 0; test < covered.size(); ++test) {
    fill_bricks(lattice, settled_bricks, covered[test], result.passing[test]);
  }
  if (unsettled.count() > 0) {
    classify_words(scalars, lattice.rows(), query.tests, result.passing,
                   list_words(lattice, list_set_bits(unsettled)));
  }
  return result;
}

Classified classify_mesh(const ChosenField& chosen, const AnyArray& scalars, const Cells& cells,
                         const Query& query, IndexUse use) {
  Classified result{classify_all(scalars, RowLayout(scalars.size()), query.tests)};
  const RangeIndex index = index_of_runs(chosen, scalars, cells, use);
  if (!index.empty()) {
    result.candidates = candidate_groups(
        query, [&](int test) { return runs_with_value_inside(index, query.tests[test]); });
  }
  return result;
}

}  // namespace sluice::SLUICE_DEVICE
