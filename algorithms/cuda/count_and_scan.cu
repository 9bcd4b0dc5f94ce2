#include <sluice/algorithms/count_and_scan.hpp>

#include <cub/device/device_scan.cuh>

namespace sluice::on_cuda {

Id detail::scan_block_totals(Array<Id>& of_block) {
  Id* totals = write(of_block);
  std::size_t bytes = 0;
  const auto scan = [&](void* scratch) {
    check(cub::DeviceScan::ExclusiveSum(scratch, bytes, totals, of_block.size(), stream()), "scan");
  };
  scan(nullptr);
  Array<std::byte> scratch(static_cast<Id>(bytes));
  scan(write(scratch));
  return of_block.value_at(of_block.size() - 1);
}

}  // namespace sluice::on_cuda
