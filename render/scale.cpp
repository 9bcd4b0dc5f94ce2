#include <sluice/dataflow/value.hpp>
#include <sluice/render/scale.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace sluice::render {
namespace {

/// How many digits of `value` are no finer than `precision`.
int digits_down_to(double value, double precision) {
  if (!(precision > 0) || value == 0 || !std::isfinite(value)) return 6;
  const double digits = std::floor(std::log10(std::abs(value))) - std::floor(std::log10(precision));
  return static_cast<int>(std::clamp(digits + 1, 1.0, 17.0));
}

double with_digits(double value, int digits) {
  return static_cast<double>(parse_number(fmt::format("{:.{}g}", value, digits)).value_or(value));
}

/// 1500 rather than 1.5e+03, and 2e-7 rather than 2e-07.
std::string short_text(double value, int digits) {
  const double size = std::abs(value);
  if (size == 0) return "0";
  if (size >= 1e-4 && (size < 1e6 || (digits > 4 && size < 1e15))) {
    return fmt::to_string(with_digits(value, digits));
  }
  std::string text = fmt::format("{:.{}g}", value, digits);
  const std::size_t exponent = text.find('e');
  if (exponent == std::string::npos) return text;
  return fmt::format("{}e{}", text.substr(0, exponent), std::stoi(text.substr(exponent + 1)));
}

std::vector<Tick> logarithmic_ticks(const Scale& scale, int count) {
  const double decades = std::log10(scale.high) - std::log10(scale.low);
  const int stride = static_cast<int>(std::ceil(decades / count));
  std::vector<Tick> ticks;
  for (int power = static_cast<int>(std::floor(std::log10(scale.low)));
       power <= std::log10(scale.high); power += stride) {
    for (const double factor : {1, 2, 5}) {
      const double value = factor * std::pow(10.0, power);
      if (value < scale.low || value > scale.high || (factor > 1 && decades > 2.5)) continue;
      ticks.push_back({value, short_text(value, 1)});
    }
  }
  return ticks;
}

}  // namespace

double tidied(double value, double span) {
  const double precision = span / 1000;
  if (!(precision > 0)) return value;
  return std::abs(value) < precision / 2 ? 0 : with_digits(value, digits_down_to(value, precision));
}

double Scale::value_at(double fraction) const {
  if (fraction <= 0 || !(low < high)) return low;
  if (fraction >= 1) return high;
  return std::clamp(tidied(std::lerp(low, high, fraction), high - low), low, high);
}

std::vector<Tick> Scale::ticks(int count) const {
  if (!(low < high)) return {{low, label(low)}};
  count = std::max(count, 1);
  if (is_logarithmic && high > 10 * low) return logarithmic_ticks(*this, count);
  const double rough = high / count - low / count;
  const double unit = std::pow(10.0, std::floor(std::log10(rough)));
  const double step = unit * (rough > 7 * unit     ? 10
                              : rough > 3 * unit   ? 5
                              : rough > 1.4 * unit ? 2
                                                   : 1);
  std::vector<Tick> found;
  for (int index = 0; index <= 2 * count + 1; ++index) {
    const double value = (std::ceil(low / step - 1e-9) + index) * step;
    if (!(value <= high + 1e-9 * step)) break;
    found.push_back({value, short_text(value, digits_down_to(value * (1 + 1e-12), step * 1.01))});
  }
  return found;
}

std::string Scale::label(double value) const {
  if (is_logarithmic)
    return short_text(value, high > 10 * low ? 3 : digits_down_to(value, (high - low) / 100));
  const double precision = high / 100 - low / 100;
  // Whole numbers are often counts or labels, which rounding would falsify.
  const bool is_whole = value == std::trunc(value) && std::abs(value) < 1e6;
  return short_text(value, is_whole ? 6 : std::max(3, digits_down_to(value, precision)));
}

}  // namespace sluice::render
