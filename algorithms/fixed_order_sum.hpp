#pragma once

#include <sluice/algorithms/for_each.hpp>
#include <sluice/algorithms/inputs.hpp>

namespace sluice::SLUICE_DEVICE {
namespace detail {

inline constexpr Id sum_lanes = 32;
inline constexpr Id sum_rows = 32;
inline constexpr Id sum_tile = sum_lanes * sum_rows;

/// Reads each tile as rows of lanes, and adds up each lane from top to bottom.
template <class View>
Array<double> sum_lanes_of_tiles(const View& values, Id size) {
  constexpr Id lanes_at_once = is_gpu ? 1 : sum_lanes;
  Array<double> sums(divide_rounding_up(size, sum_tile) * sum_lanes);
  double* out = write(sums);
  for_each({"fixed-order sum", 16}, sums.size() / lanes_at_once, [=] SLUICE_WORKLET(Id index) {
    const Id lane = index * lanes_at_once;
    const Id first = lane / sum_lanes * sum_tile + lane % sum_lanes;
    double totals[lanes_at_once] = {};
    for (Id row = first; row < first + sum_tile; row += sum_lanes) {
      const Id count = std::min(Id{lanes_at_once}, size - row);
      for (Id k = 0; k < count; ++k) totals[k] += static_cast<double>(values[row + k]);
    }
    for (Id k = 0; k < lanes_at_once; ++k) out[lane + k] = totals[k];
  });
  return sums;
}

}  // namespace detail

/// The sum in double precision, in an order that depends on the size alone: it has the same bits on
/// every device and with any number of threads. Its rounding error grows with the size's logarithm.
template <Input In>
double fixed_order_sum(const In& input) {
  Array<double> sums = detail::sum_lanes_of_tiles(read(input), input.size());
  while (sums.size() > detail::sum_lanes)
    sums = detail::sum_lanes_of_tiles(read(sums), sums.size());
  double total = 0;
  for (const double sum : sums.host()) total += sum;
  return total;
}

}  // namespace sluice::SLUICE_DEVICE
