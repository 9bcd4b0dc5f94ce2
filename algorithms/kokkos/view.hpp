#pragma once

// For programs that use Kokkos themselves: Views as Arrays and back, without a copy.

#include <sluice/algorithms/array.hpp>
#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/kokkos/space.hpp>

namespace sluice::on_kokkos {

/// The values of a contiguous View of any rank, in the order of its memory. The array keeps the
/// View's allocation alive. Throws Error for a View with gaps.
template <class View>
Array<typename View::non_const_value_type> borrow(const View& view,
                                                  Lending lending = Lending::may_change) {
  using T = typename View::non_const_value_type;
  using MemorySpace = typename View::memory_space;
  static_assert(is_host_memory<MemorySpace> ||
                Kokkos::SpaceAccessibility<Space, MemorySpace>::accessible);
  if (!view.span_is_contiguous()) throw Error("a Kokkos view with gaps cannot be used in place");
  Memory& memory = is_host_memory<MemorySpace> ? host_memory() : find_device("kokkos").memory();
  return Array<T>(std::make_shared<Buffer>(const_cast<T*>(view.data()), view.size() * sizeof(T),
                                           memory, std::make_shared<View>(view), lending));
}

/// The array's values in the default space. The View is valid while the array lives.
template <class T>
Kokkos::View<const T*, Space, Kokkos::MemoryUnmanaged> view_of(const Array<T>& array) {
  return Kokkos::View<const T*, Space, Kokkos::MemoryUnmanaged>(array.read(find_device("kokkos")),
                                                                array.size());
}

}  // namespace sluice::on_kokkos
