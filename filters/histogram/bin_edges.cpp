#include <sluice/filters/histogram/bin_edges.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace sluice {
namespace {

constexpr double greatest_double = std::numeric_limits<double>::max();

/// Rounds at each step as numpy.linspace does.
std::vector<double> equal_steps(Number from, Number to, Id steps) {
  const auto low = static_cast<double>(from);
  const auto high = static_cast<double>(to);
  const double scale = std::isfinite(high - low) ? 1 : 2;
  const double span = high / scale - low / scale;
  const auto count = static_cast<double>(steps);
  const double step = span / count;
  std::vector<double> edges(steps + 1, high);
  for (Id edge = 0; edge < steps; ++edge) {
    const auto index = static_cast<double>(edge);
    const double offset = step != 0 ? index * step : index / count * span;
    edges[edge] = std::min((offset + low / scale) * scale, high);
  }
  return edges;
}

ValueRange wanted_range(const HistogramOptions& options, const std::optional<ValueRange>& data) {
  if (options.min && options.max) return {*options.min, *options.max};
  // One bound that leaves no value on its inner side gets a range of 1 there.
  if (const auto min = options.min) return {*min, data && data->max >= *min ? data->max : *min + 1};
  if (const auto max = options.max) return {data && data->min <= *max ? data->min : *max - 1, *max};
  return data.value_or(ValueRange{0, 1});
}

bool needs_origin(const ValueRange& range) {
  const Number reach = std::max(std::abs(range.min), std::abs(range.max));
  return reach > 0x1p53L && reach <= 0x1p64L;
}

template <class T>
T next_above(T value) {
  return std::nextafter(value, std::numeric_limits<T>::infinity());
}

template <class T>
T least_not_below(double value) {
  const T rounded = static_cast<T>(value);
  return rounded < value ? next_above(rounded) : rounded;
}

}  // namespace

BinEdges::BinEdges(const HistogramOptions& options, const std::optional<ValueRange>& data,
                   bool values_are_integers)
    : range_(wanted_range(options, data)) {
  if (values_are_integers && needs_origin(range_)) origin_ = std::floor(range_.min);
  const auto low = static_cast<double>(range_.min - origin_);
  const auto high = static_cast<double>(range_.max - origin_);
  const bool is_constant = low == high;
  if (is_constant) range_ = {origin_ + (low - 0.5), origin_ + (high + 0.5)};
  offsets_ = is_constant ? equal_steps(low - 0.5, high + 0.5, options.bins)
                         : equal_steps(low, high, options.bins);

  const bool varies_by_rounding = origin_ == 0 && !options.min && !options.max;
  if ((is_constant || varies_by_rounding) && !edges_differ()) widen_around_constant();
}

bool BinEdges::edges_differ() const {
  for (Id bin = 0; bin < bins(); ++bin) {
    if ((*this)[bin] >= (*this)[bin + 1]) return false;
  }
  return true;
}

/// Makes each bin a few doubles wide, with the old range in the middle.
void BinEdges::widen_around_constant() {
  const Number middle = range_.min / 2 + range_.max / 2;
  const auto reach = static_cast<double>(std::max(std::abs(range_.min), std::abs(range_.max)));
  const Number half_span = 4 * Number{reach - std::nextafter(reach, 0.0)} * bins();
  const Number low = std::clamp(middle - half_span, -Number{greatest_double},
                                Number{greatest_double} - 2 * half_span);
  range_ = {low, low + 2 * half_span};
  offsets_ = equal_steps(range_.min - origin_, range_.max - origin_, bins());
}

double BinEdges::bins_per_unit() const {
  return static_cast<double>(bins()) / 2 / (offsets_.back() / 2 - offsets_.front() / 2);
}

template <class T>
Array<T> BinEdges::first_values() const {
  using Limits = std::numeric_limits<T>;
  std::vector<T> firsts(bins() + 2);
  T* of_edge = firsts.data() + 1;
  if constexpr (std::is_floating_point_v<T>) {
    // The two bounds are rounded to the field's type, so that a stored 0.3 meets a bound of 0.3.
    const T low = std::max(static_cast<T>(offsets_.front()), Limits::lowest());
    const T above = next_above(static_cast<T>(offsets_.back()));
    firsts.front() = -Limits::infinity();
    of_edge[0] = low;
    for (Id edge = 1; edge < bins(); ++edge) {
      of_edge[edge] = std::clamp(least_not_below<T>(offsets_[edge]), low, above);
    }
    of_edge[bins()] = above;
  } else {
    const Number low = std::ceil(range_.min);
    const Number above = std::floor(range_.max) + 1;
    firsts.front() = Limits::lowest();
    for (Id edge = 0; edge <= bins(); ++edge) {
      Number first = std::clamp(origin_ + std::ceil(offsets_[edge]), low, above);
      if (edge == 0 || edge == bins()) first = edge == 0 ? low : above;
      if (first > Limits::max()) return Array<T>::copy_of(std::span(firsts).first(edge + 1));
      of_edge[edge] = static_cast<T>(std::max<Number>(first, Limits::lowest()));
    }
  }
  return Array<T>::copy_of(firsts);
}

AnyArray BinEdges::first_values(ValueType type) const {
  return with_value_type(type, [&]<class T>() { return AnyArray(first_values<T>()); });
}

}  // namespace sluice
