#include <sluice/algorithms/hints.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/reduce_groups.hpp>
#include <sluice/filters/common/range_index.hpp>

#include <bit>
#include <mutex>
#include <utility>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Two entries per this many values come to less than 3% of them.
constexpr Id fewest_values_per_group = 68;

/// Values as integers that have the same order. NaNs lie beyond the infinities, so a plain minimum
/// and maximum, which compilers vectorise, notice them too.
template <class T>
struct Order {
  using Key = T;
  SLUICE_FUNCTION static Key key(T value) { return value; }
  SLUICE_FUNCTION static T value(Key key) { return key; }
};

template <std::floating_point T>
struct Order<T> {
  using Key = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  SLUICE_FUNCTION static Key key(T value) { return mirror_negative(std::bit_cast<Key>(value)); }
  SLUICE_FUNCTION static T value(Key key) { return std::bit_cast<T>(mirror_negative(key)); }
  SLUICE_FUNCTION static Key mirror_negative(Key bits) {
    return bits ^ ((bits >> (8 * sizeof(T) - 1)) & std::numeric_limits<Key>::max());
  }
};

template <class T>
struct KeyRange {
  using Key = typename Order<T>::Key;
  Key min = std::numeric_limits<Key>::max();
  Key max = std::numeric_limits<Key>::lowest();

  SLUICE_FUNCTION void include(T value) {
    const Key key = Order<T>::key(value);
    min = key < min ? key : min;
    max = key > max ? key : max;
  }

  SLUICE_FUNCTION bool may_have_inside(Interval<T> interval) const {
    const bool lies_apart =
        Order<T>::value(max) < interval.low || Order<T>::value(min) > interval.high;
    return !lies_apart;  // So a NaN says yes.
  }

  SLUICE_FUNCTION bool may_have_outside(Interval<T> interval) const {
    return !(interval.contains(Order<T>::value(min)) && interval.contains(Order<T>::value(max)));
  }

  struct Combine {
    SLUICE_FUNCTION KeyRange operator()(KeyRange a, KeyRange b) const {
      return {a.min < b.min ? a.min : b.min, a.max > b.max ? a.max : b.max};
    }
  };
};

template <class T, class Worklet>
AnyArray group_ranges(const Kernel& kernel, Id groups, const Worklet& worklet) {
  const auto ranges =
      reduce_groups<KeyRange<T>>(kernel, groups, worklet, typename KeyRange<T>::Combine{});
  return {value_type_of<T>, ranges.buffer()};
}

template <class T>
AnyArray brick_ranges(const Array<T>& scalars, const Lattice& lattice) {
  const Bricks bricks(lattice);
  const T* values = read(scalars);
  return group_ranges<T>(
      {"index bricks", 32}, bricks.count(), [=] SLUICE_WORKLET(Id brick, Share share) {
        const auto [x, y, z] = bricks.locate(brick);
        const auto& size = lattice.size();
        const auto length = static_cast<int>(std::min<Id>(word_bits, size[0] - x * word_bits));
        KeyRange<T> range;
        for (Id k = z * Bricks::side; k < std::min(size[2], (z + 1) * Bricks::side); ++k) {
          for (Id j = y * Bricks::side; j < std::min(size[1], (y + 1) * Bricks::side); ++j) {
            const T* row = values + x * word_bits + size[0] * (j + size[1] * k);
            // Bricks cut across memory, so each fetches its share of the next eight rows, in order.
            const T* ahead = values + size[0] * ((y + 1) * Bricks::side + size[1] * k) +
                             (x * Bricks::side + j % Bricks::side) * word_bits;
            for (int i = 0; i < word_bits; i += 64 / sizeof(T)) prefetch(ahead + i);
            if (length == word_bits) {
              for (int i = share.first; i < word_bits; i += share.stride) range.include(row[i]);
            } else {
              for (int i = share.first; i < length; i += share.stride) range.include(row[i]);
            }
          }
        }
        return range;
      });
}

template <class T, class Index>
AnyArray run_ranges(const Array<T>& scalars, const Cells& cells) {
  constexpr Id run_length = word_bits;
  const auto view = cells.read<Index>(this_device());
  const T* values = read(scalars);
  const Id count = cells.count;
  return group_ranges<T>({"index runs", 64}, divide_rounding_up(count, run_length),
                         [=] SLUICE_WORKLET(Id run, Share share) {
                           const Id end = view.first(std::min(count, (run + 1) * run_length));
                           KeyRange<T> range;
                           for (Id i = view.first(run * run_length) + share.first; i < end;
                                i += share.stride) {
                             range.include(values[view.connectivity[i]]);
                           }
                           return range;
                         });
}

template <class T>
Coverage coverage_of(const RangeIndex& index, Interval<T> interval) {
  const KeyRange<T>* ranges = read(Array<KeyRange<T>>(index.ranges.buffer()));
  const auto inside = [=] SLUICE_WORKLET(Id group) {
    return ranges[group].may_have_inside(interval);
  };
  const auto outside = [=] SLUICE_WORKLET(Id group) {
    return ranges[group].may_have_outside(interval);
  };
  const Kernel kernel("query index", 4 * Kernel::default_grain);
  return {pack_bits(kernel, index.group_count(), inside),
          pack_bits(kernel, index.group_count(), outside)};
}

template <class T>
AnyArray coarsened(const AnyArray& run_ranges) {
  const Array<KeyRange<T>> runs(run_ranges.buffer());
  const KeyRange<T>* in = read(runs);
  const Id count = runs.size();
  return group_ranges<T>(
      {"index runs", 256}, words_for(count), [=] SLUICE_WORKLET(Id group, Share share) {
        KeyRange<T> range;
        for (Id run = group * word_bits + share.first;
             run < std::min(count, (group + 1) * word_bits); run += share.stride) {
          range = typename KeyRange<T>::Combine{}(range, in[run]);
        }
        return range;
      });
}

template <class T>
BitField find_runs(const RangeIndex& index, Interval<T> interval) {
  const KeyRange<T>* runs = read(Array<KeyRange<T>>(index.ranges.buffer()));
  const KeyRange<T>* coarse = read(Array<KeyRange<T>>(index.coarse_ranges.buffer()));
  const Id count = index.group_count();
  BitField result(words_for(count));
  Word* out = write(result);
  for_each("query index", result.size(), [=] SLUICE_WORKLET(Id word) {
    Word bits = coarse[word].may_have_inside(interval) ? first_bits(count - word * word_bits) : 0;
    if (coarse[word].may_have_outside(interval)) {
      for (const auto entry : SetBits(bits, 0)) {
        bits ^= Word{!runs[word * word_bits + entry.bit].may_have_inside(interval)} << entry.bit;
      }
    }
    out[word] = bits;
  });
  return result;
}

/// What is kept with a field's array for one component and one way of grouping its values.
struct IndexRecord {
  std::mutex mutex;
  bool was_queried = false;
  RangeIndex index;
};

RangeIndex find_or_build(const ChosenField& chosen, const std::string& grouping, IndexUse use,
                         FunctionRef<RangeIndex()> build) {
  const bool is_magnitude = chosen.component.kind == Component::Kind::magnitude;
  const std::string key = "ranges of " + std::string(name_of(chosen.field.values.type())) + ' ' +
                          (is_magnitude ? "magnitude" : std::to_string(chosen.component.index)) +
                          " in " + grouping;
  const auto record =
      std::static_pointer_cast<IndexRecord>(chosen.field.values.buffer()->attachment(
          key, []() -> std::shared_ptr<void> { return std::make_shared<IndexRecord>(); }));

  const std::scoped_lock lock(record->mutex);
  const bool is_first_query = !std::exchange(record->was_queried, true);
  if (record->index.empty() && (use == IndexUse::on || !is_first_query)) {
    const RangeIndex index = build();
    this_device().synchronize();  // Other threads may use it from now on.
    record->index = index;
  }
  return record->index;
}

}  // namespace

RangeIndex index_of_bricks(const ChosenField& chosen, const AnyArray& scalars,
                           const Lattice& lattice, IndexUse use) {
  if (use == IndexUse::off || scalars.size() < fewest_values_per_group * Bricks(lattice).count())
    return {};
  const std::string grouping =
      "bricks of " + std::to_string(lattice.size()[0]) + " by " + std::to_string(lattice.size()[1]);
  return find_or_build(chosen, grouping, use, [&] {
    return with_value_type(scalars.type(), [&]<class T>() {
      return RangeIndex{brick_ranges(scalars.as<T>(), lattice)};
    });
  });
}

RangeIndex index_of_runs(const ChosenField& chosen, const AnyArray& scalars, const Cells& cells,
                         IndexUse use) {
  const Id data_bytes = scalars.bytes().size() + cells.connectivity.bytes().size();
  const Id values_worth = data_bytes / static_cast<Id>(size_of(scalars.type()));
  if (use == IndexUse::off || cells.connectivity.empty() ||
      values_worth < fewest_values_per_group * words_for(cells.count))
    return {};
  if (use == IndexUse::automatic && cells.connectivity.buffer()->may_change()) return {};
  const std::string grouping =
      "runs of " + std::to_string(cells.connectivity.buffer()->version()) + ' ' +
      std::to_string(cells.is_uniform() ? cells.uniform_size : cells.offsets.buffer()->version());
  const auto build = [&] {
    return with_value_type(scalars.type(), [&]<class T>() {
      const AnyArray runs = with_index_type(cells.index_type(), [&]<class Index>() {
        return run_ranges<T, Index>(scalars.as<T>(), cells);
      });
      return RangeIndex{runs, coarsened<T>(runs)};
    });
  };
  return cells.connectivity.buffer()->may_change() ? build()
                                                   : find_or_build(chosen, grouping, use, build);
}

BitField runs_with_value_inside(const RangeIndex& runs, const Bounds& bounds) {
  return with_value_type(runs.ranges.type(),
                         [&]<class T>() { return find_runs(runs, bounds.as<T>()); });
}

Coverage coverage(const RangeIndex& index, const Bounds& bounds) {
  return with_value_type(index.ranges.type(),
                         [&]<class T>() { return coverage_of(index, bounds.as<T>()); });
}

}  // namespace sluice::SLUICE_DEVICE
