#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/kokkos/space.hpp>

#include <bit>
#include <map>
#include <string>

namespace sluice::on_kokkos {
namespace {

/// Kokkos waits for the device at each allocation and release, so released blocks are kept for the
/// next request. That is safe because all launches go to one queue.
class SpaceMemory final : public Memory {
 public:
  SpaceMemory() {
    Kokkos::push_finalize_hook([this] { drop_spares(); });
  }

  void* allocate(std::size_t bytes) override {
    const auto lock = lock_space();
    const std::size_t size = block_size(bytes);
    if (const auto spare = spares_.extract(size)) return spare.mapped();
    if (void* data = try_to_allocate(size)) return data;
    drop_spares();
    if (void* data = try_to_allocate(size)) return data;
    throw OutOfMemory("the Kokkos device has no room for an array of " +
                      std::to_string(bytes >> 20) + " MiB");
  }

  void release(void* data, std::size_t bytes) noexcept override {
    if (!Kokkos::is_initialized()) return;
    const auto lock = lock_space();
    spares_.emplace(block_size(bytes), data);
  }

  void copy_from_host(void* target, const void* source, std::size_t bytes) override {
    copy<Space::memory_space, Kokkos::HostSpace>(target, source, bytes);
  }

  void copy_to_host(void* target, const void* source, std::size_t bytes) override {
    copy<Kokkos::HostSpace, Space::memory_space>(target, source, bytes);
  }

 private:
  /// Eight sizes to each power of two.
  static std::size_t block_size(std::size_t bytes) {
    const std::size_t unit = std::max<std::size_t>(std::bit_floor(bytes) / 8, 512);
    return (bytes / unit + 1) * unit;
  }

  static void* try_to_allocate(std::size_t size) {
    try {
      return Space::memory_space().allocate("sluice", size);
    } catch (const std::exception&) {
      return nullptr;
    }
  }

  template <class To, class From>
  static void copy(void* target, const void* source, std::size_t bytes) {
    using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
    const auto lock = lock_space();
    Kokkos::deep_copy(
        Space(), Kokkos::View<char*, To, Unmanaged>(static_cast<char*>(target), bytes),
        Kokkos::View<const char*, From, Unmanaged>(static_cast<const char*>(source), bytes));
    Space().fence();
  }

  void drop_spares() {
    Space().fence();
    for (const auto& [size, data] : spares_) Space::memory_space().deallocate("sluice", data, size);
    spares_.clear();
  }

  std::multimap<std::size_t, void*> spares_;
};

}  // namespace

Memory& space_memory() {
  if (runs_on_host) return host_memory();
  // Never destroyed: static arrays are released after it would be.
  static auto* const memory = new SpaceMemory;
  return *memory;
}

}  // namespace sluice::on_kokkos
