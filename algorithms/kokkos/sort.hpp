#pragma once

#include <sluice/algorithms/generic/sort.hpp>

// Kokkos's sort is not stable, which only integers without values cannot show. On a GPU it is the
// vendor's; on the host ours is quicker.
#if defined(SLUICE_COMPILING_FOR_GPU) && KOKKOS_VERSION >= 40200
#include <Kokkos_Sort.hpp>

namespace sluice::on_kokkos::detail {

template <std::integral Key>
void sort_pairs(Key* keys, NoValue*, Id size, const std::less<>&) {
  const KernelScope scope("sort", size);
  Kokkos::sort(Space(), Kokkos::View<Key*, Space, Kokkos::MemoryUnmanaged>(keys, size));
}

}  // namespace sluice::on_kokkos::detail
#endif
