#pragma once

#include <sluice/algorithms/hints.hpp>
#include <sluice/filters/measure/totals.hpp>

#include <cmath>

namespace sluice {

/// One component of a field, on the device.
struct TallyChannel {
  /// Of the first tuple's component.
  const void* first_value;
  int stride;
  ValueType type;
};

/// Some points of a cell, each with its share of the cell's size.
template <int Count>
struct Shares {
  std::array<Id, Count> ids;
  std::array<double, Count> weights;
};

/// Adds fields' values to one row of totals.
class Tally {
 public:
  struct Channels {
    /// Those of point fields come first.
    const TallyChannel* all;
    int of_points;
    int count;
  };

  /// Only what has `dimension` is integrated.
  SLUICE_FUNCTION Tally(const Channels& channels, double* row, int dimension)
      : channels_(channels), totals_(row + total::fixed_count), dimension_(dimension) {
    for (int channel = 0; channel < channels.count; ++channel) {
      double* own = totals_ + channel * total::per_component;
      own[total::integral] = 0;
      own[total::min] = HUGE_VAL;
      own[total::max] = -HUGE_VAL;
    }
  }

  SLUICE_FUNCTION bool has_point_fields() const { return channels_.of_points > 0; }

  template <int Count>
  SLUICE_FUNCTION void add_points(int dimension, const Shares<Count>& points) const {
    if (has_point_fields()) add(0, channels_.of_points, dimension, points);
  }
  SLUICE_FUNCTION void add_point(int dimension, Id point, double weight) const {
    add_points<1>(dimension, {{point}, {weight}});
  }
  SLUICE_FUNCTION void add_cell(int dimension, Id cell, double weight) const {
    if (channels_.count > channels_.of_points)
      add<1>(channels_.of_points, channels_.count, dimension, {{cell}, {weight}});
  }

 private:
  template <class T, int Count>
  SLUICE_FUNCTION static std::array<double, Count> load(const TallyChannel& channel,
                                                        const Shares<Count>& shares) {
    std::array<double, Count> values;
    for (int n = 0; n < Count; ++n) {
      values[n] = static_cast<double>(
          static_cast<const T*>(channel.first_value)[shares.ids[n] * channel.stride]);
    }
    return values;
  }

  template <int Count>
  SLUICE_OUT_OF_LINE void add(int begin, int end, int dimension,
                              const Shares<Count>& shares) const {
    for (int index = begin; index < end; ++index) {
      const TallyChannel channel = channels_.all[index];
      const std::array<double, Count> values =
          with_value_type(channel.type, [&]<class T>() { return load<T>(channel, shares); });
      // The cell's own first, so that it need not wait for the cell before. NaN fails each test.
      double sum = 0;
      double min = HUGE_VAL;
      double max = -HUGE_VAL;
      for (int n = 0; n < Count; ++n) {
        sum += values[n] * shares.weights[n];
        min = values[n] < min ? values[n] : min;
        max = values[n] > max ? values[n] : max;
      }
      double* own = totals_ + index * total::per_component;
      if (dimension == dimension_) own[total::integral] += sum;
      own[total::min] = min < own[total::min] ? min : own[total::min];
      own[total::max] = max > own[total::max] ? max : own[total::max];
    }
  }

  Channels channels_;
  double* totals_;
  int dimension_;
};

/// What a cell adds to its row, apart from its fields.
struct CellSize {
  int dimension = 0;
  double size = 0;
  /// The signed volume of a 2D cell's cone to the origin.
  double cone = 0;

  SLUICE_FUNCTION void include(const CellSize& piece) {
    size += piece.size;
    cone += piece.cone;
  }
};

}  // namespace sluice
