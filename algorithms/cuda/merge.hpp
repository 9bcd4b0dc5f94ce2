#pragma once

#include <sluice/algorithms/cuda/cub.hpp>

#include <cub/device/device_merge.cuh>

namespace sluice::on_cuda {

/// CUB follows the merge path, which is stable. It does not promise that, so a test watches it.
template <class Key, class Value, class Less>
void detail::merge_pairs(const Keyed<Key, Value>& first, const Keyed<Key, Value>& second,
                         Keyed<Key, Value>& merged, const Less& less) {
  run_cub("merge", merged.keys.size(), [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceMerge::MergePairs(scratch, bytes, read(first.keys), read(first.values),
                                        first.keys.size(), read(second.keys), read(second.values),
                                        second.keys.size(), write(merged.keys),
                                        write(merged.values), less, stream());
  });
}

}  // namespace sluice::on_cuda
