#pragma once

#include <sluice/algorithms/count_and_scan.hpp>
#include <sluice/algorithms/partition_point.hpp>

namespace sluice::SLUICE_DEVICE {

/// The second half of count, scan, write. Calls `worklet(Id input, Id nth, Id output)` for each
/// output that count_and_scan counted: the nth of that input, and which it is among all. The work
/// is shared out by outputs, so it does not matter how unevenly the inputs have them.
template <class Worklet>
void for_each_output(const Kernel& kernel, const Offsets& offsets, const Worklet& worklet) {
  constexpr Id batch = is_gpu ? 1 : 1024;
  const Offsets::View first = read(offsets);
  const Id inputs = offsets.items;
  const Id outputs = offsets.total;
  for_each({kernel.name, divide_rounding_up(kernel.grain, batch)},
           divide_rounding_up(outputs, batch), [=] SLUICE_WORKLET(Id index) {
             Id output = index * batch;
             const Id end = std::min(output + batch, outputs);
             Id input = partition_point(inputs, [&](Id i) { return first[i + 1] <= output; });
             for (; output < end; ++input) {
               const Id begin = first[input];
               const Id stop = std::min(first[input + 1], end);
               for (; output < stop; ++output) worklet(input, output - begin, output);
             }
           });
}

}  // namespace sluice::SLUICE_DEVICE
