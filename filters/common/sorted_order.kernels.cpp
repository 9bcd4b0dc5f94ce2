#include <sluice/algorithms/sort.hpp>
#include <sluice/filters/common/sorted_order.hpp>

namespace sluice::SLUICE_DEVICE {

Array<Id> sorted_order(Array<std::uint64_t>& keys) {
  Array<Id> order = copy(counting(keys.size()));
  sort_by_key(keys, order);
  return order;
}

}  // namespace sluice::SLUICE_DEVICE
