#pragma once

#include <sluice/algorithms/function_ref.hpp>
#include <sluice/algorithms/kernel.hpp>
#include <sluice/algorithms/memory.hpp>

#include <Kokkos_Core.hpp>

#include <mutex>

namespace sluice::on_kokkos {

using Space = Kokkos::DefaultExecutionSpace;
using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<Id>>;

template <class MemorySpace>
inline constexpr bool is_host_memory = std::is_same_v<MemorySpace, Kokkos::HostSpace>;

inline constexpr bool runs_on_host = is_host_memory<Space::memory_space>;

/// Where the space's arrays live. On a host space that is host_memory(), so nothing is copied.
Memory& space_memory();

/// Threads take turns at Kokkos, whose spaces keep scratch memory that launches share. Throws Error
/// once Kokkos is finalised, where Kokkos itself would abort.
std::unique_lock<std::recursive_mutex> lock_space();

/// Held during a launch. Looks for cancellation, and tells the monitor.
class KernelScope {
 public:
  KernelScope(const Kernel& kernel, Id size);

 private:
  std::unique_lock<std::recursive_mutex> lock_;
};

/// On a host space, the primitives of cpu/ that are tuned to vectors and caches run through this.
/// It calls `body(begin, end)` on its threads for chunks that cover [0, size) once.
void run_chunks(const Kernel& kernel, Id size, FunctionRef<void(Id, Id)> body);

/// A reference hides sluice::for_each_chunk, where a function would be ambiguous with it.
inline constexpr auto& for_each_chunk = run_chunks;

}  // namespace sluice::on_kokkos
