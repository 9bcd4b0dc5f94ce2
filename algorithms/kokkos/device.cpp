#include <sluice/algorithms/device.hpp>
#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/kokkos/space.hpp>
#include <sluice/algorithms/monitor.hpp>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <string>

namespace sluice::on_kokkos {
namespace {

class KokkosDevice final : public Device {
 public:
  std::string_view name() const override { return "kokkos"; }

  std::string description() const override {
    const auto lock = lock_space();
    const int threads = Space().concurrency();
    return "Kokkos " + std::to_string(KOKKOS_VERSION / 10000) + "." +
           std::to_string(KOKKOS_VERSION / 100 % 100) + " on " + Space::name() + ", " +
           std::to_string(threads) + (threads == 1 ? " thread" : " threads");
  }

  Memory& memory() const override { return space_memory(); }

  void synchronize() const override {
    const auto lock = lock_space();
    Space().fence();
  }
};

/// A host program that has initialised Kokkos also finalises it.
void initialize_unless_done() {
  if (Kokkos::is_initialized()) return;
#if KOKKOS_VERSION >= 30700
  if (Kokkos::is_finalized()) throw Error("Kokkos has been finalised");
  Kokkos::initialize(Kokkos::InitializationSettings().set_disable_warnings(true));
#else
  Kokkos::initialize();
#endif
  std::atexit([] {
    if (Kokkos::is_initialized()) Kokkos::finalize();
  });
}

}  // namespace

std::unique_lock<std::recursive_mutex> lock_space() {
  static std::recursive_mutex mutex;
  find_device("kokkos");
  if (!Kokkos::is_initialized()) throw Error("Kokkos has been finalised");
  return std::unique_lock(mutex);
}

KernelScope::KernelScope(const Kernel& kernel, Id size) : lock_(lock_space()) {
  check_cancelled();
  current_monitor().step_started(kernel.name, size);
}

void run_chunks(const Kernel& kernel, Id size, FunctionRef<void(Id, Id)> body) {
  if (size <= 0) return;
  using Host = Kokkos::DefaultHostExecutionSpace;
  using Chunks =
      Kokkos::RangePolicy<Host, Kokkos::IndexType<Id>, Kokkos::Schedule<Kokkos::Dynamic>>;
  const KernelScope scope(kernel, size);
  Monitor& monitor = current_monitor();
  const Id balanced = size / (8 * Id{Host().concurrency()});
  const Id chunk = std::clamp(balanced, kernel.grain, 32 * kernel.grain);
  const Chunks chunks(0, divide_rounding_up(size, chunk), Kokkos::ChunkSize(1));
  // No exception may leave a parallel region, so the first is kept, and later chunks are skipped.
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  Kokkos::parallel_for(kernel.name, chunks, [&](Id index) {
    if (has_failed) return;
    try {
      if (monitor.cancelled()) throw Cancelled();
      const Id end = std::min(size, (index + 1) * chunk);
      body(index * chunk, end);
      monitor.step_advanced(end - index * chunk);
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  });
  Host().fence();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sluice::on_kokkos

const sluice::Device* sluice_start_device() {
  sluice::on_kokkos::initialize_unless_done();
  // Never destroyed: static arrays are released after it would be.
  return new sluice::on_kokkos::KokkosDevice;
}
