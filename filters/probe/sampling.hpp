#pragma once

// What the search in a grid and the search in cells share.

#include <sluice/algorithms/hints.hpp>
#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/dataset.hpp>
#include <sluice/filters/common/real_values.hpp>
#include <sluice/filters/common/vector.hpp>

namespace sluice {

SLUICE_FUNCTION double largest_of(const Vector& v) {
  return std::max(std::max(std::abs(v.x), std::abs(v.y)), std::abs(v.z));
}

/// How well a sample has been placed so far. A later block may better it.
enum class Placed : std::uint8_t { outside, near, inside };

/// How far a sample may lie from a cell.
struct Slack {
  /// Within this part of a cell's size, a sample counts as inside.
  static constexpr double rounding = 1e-9;

  /// Of the cell's size, and of its distance from the origin.
  double of_size;
  double of_distance;
  double fixed;

  SLUICE_FUNCTION double at(double size, double distance) const {
    return of_size * size + of_distance * distance + fixed;
  }

  /// The duplicate of another part's cell leaves the samples beside it to that part.
  SLUICE_FUNCTION static Placed judge(double miss, double slack, double size, bool is_duplicate) {
    if (miss <= rounding * size) return Placed::inside;
    return miss <= slack && !is_duplicate ? Placed::near : Placed::outside;
  }
};

/// One component of a field, on its way from a block into a column.
struct Channel {
  enum class Rule : std::uint8_t { interpolated, rounded, nearest, of_cell };

  /// Null if the block lacks the field.
  const void* source;
  void* target;
  ValueType source_type;
  ValueType target_type;
  Rule rule;
  int components;
  int component;
  /// Where the block's strings begin among the column's.
  int first_string;

  SLUICE_FUNCTION double load(Id tuple) const {
    const Id at = tuple * components + component;
    if (source_type == ValueType::float32) return static_cast<const float*>(source)[at];
    return with_value_type(source_type, [&]<class T>() {
      return static_cast<double>(static_cast<const T*>(source)[at]);
    });
  }

  /// NaN stands for the empty string too.
  SLUICE_FUNCTION void store(Id sample, double value) const {
    const Id at = sample * components + component;
    if (target_type == ValueType::float32) {
      static_cast<float*>(target)[at] = stored_as<float>(value);
    } else if (target_type == ValueType::float64) {
      static_cast<double*>(target)[at] = stored_as<double>(value);
    } else {
      static_cast<std::int32_t*>(target)[at] =
          value >= 0 ? first_string + static_cast<int>(value) : 0;
    }
  }
};

/// The samples, and what one block writes to them.
struct Sampling {
  PointReader positions;
  Id count;
  Placed* placed;
  const Channel* channels;
  int channel_count;
  Slack slack;
  const std::uint8_t* cell_flags;

  SLUICE_FUNCTION bool is_duplicate(Id cell) const {
    return cell_flags != nullptr && (cell_flags[cell] & ghost::duplicate) != 0;
  }

  /// `weights.for_each(visit)` calls `visit(Id point, double weight)` for the cell's points.
  template <class Weights>
  SLUICE_FUNCTION void write(Id sample, Placed how, Id cell, const Weights& weights) const {
    if (how <= placed[sample]) return;
    placed[sample] = how;
    for (const Channel* channel = channels; channel < channels + channel_count; ++channel) {
      const bool is_of_cell = channel->rule == Channel::Rule::of_cell;
      channel->store(sample, channel->source == nullptr ? NAN
                             : is_of_cell               ? channel->load(cell)
                                                        : value_of(*channel, weights));
    }
  }

 private:
  template <class Weights>
  SLUICE_FUNCTION static double value_of(const Channel& channel, const Weights& weights) {
    // Relative to the nearest point, so that a constant and a point's own value come out exactly.
    const double base = channel.load(weights.nearest);
    if (channel.rule == Channel::Rule::nearest || std::isinf(base)) return base;
    double change = 0;
    weights.for_each([&](Id point, double weight) SLUICE_INLINED {
      if (weight != 0) change += weight * (channel.load(point) - base);
    });
    return channel.rule == Channel::Rule::rounded ? std::round(base + change) : base + change;
  }
};

}  // namespace sluice
