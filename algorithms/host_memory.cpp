#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/memory.hpp>
#include <sluice/algorithms/memory_limit.hpp>
#include <sluice/algorithms/spare_memory.hpp>

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <mutex>
#include <vector>

namespace sluice {
namespace {

constexpr std::size_t alignment = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t smallest_mapping = std::size_t{128} << 10;
constexpr std::size_t most_spare_bytes = std::size_t{256} << 20;

std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

std::size_t mapping_size(std::size_t bytes) {
  return round_up(bytes, bytes < huge_page ? smallest_mapping : huge_page);
}

/// Maps `size` bytes at a huge page's boundary; null if the system refuses.
void* map_pages(std::size_t size) {
  const std::size_t padded = size + huge_page;
  void* mapping = mmap(nullptr, padded, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<std::uintptr_t>(mapping);
  const std::size_t lead = round_up(address, huge_page) - address;
  char* data = static_cast<char*>(mapping) + lead;
  if (lead > 0) munmap(mapping, lead);
  munmap(data + size, huge_page - lead);
  if (size >= huge_page) madvise(data, size, MADV_HUGEPAGE);
  return data;
}

/// Aligns by hand, since aligned_alloc goes past malloc's per-thread cache and is several times
/// slower. The byte before the data says how far back the allocation begins.
void* allocate_small(std::size_t bytes) {
  auto* start =
      static_cast<unsigned char*>(std::malloc(round_up(bytes + 1, alignment) + alignment));
  if (start == nullptr) return nullptr;
  const std::size_t lead = alignment - reinterpret_cast<std::uintptr_t>(start) % alignment;
  start[lead - 1] = static_cast<unsigned char>(lead);
  return start + lead;
}

void release_small(void* data) {
  auto* bytes = static_cast<unsigned char*>(data);
  std::free(bytes - bytes[-1]);
}

/// Faulting in fresh pages costs as much as most kernels, so freed mappings are kept as spares.
class HostMemory final : public Memory {
 public:
  void* allocate(std::size_t bytes) override {
    if (bytes < smallest_mapping) count_small(bytes);
    void* data =
        bytes < smallest_mapping ? allocate_small(bytes) : take_mapping(mapping_size(bytes));
    if (data == nullptr) {
      throw OutOfMemory(fmt::format("out of memory: no room for an array of {} MiB", bytes >> 20));
    }
    return data;
  }

  void release(void* data, std::size_t bytes) noexcept override {
    if (bytes < smallest_mapping) return release_small(data);
    if (SpillScope::unmap(data)) return;
    const std::size_t size = mapping_size(bytes);
    std::unique_lock lock(mutex_);
    used_bytes_ -= size;
    if (size <= most_spare_bytes) {
      // What was used last is the likeliest to be asked for again.
      while (spare_bytes_ + size > most_spare_bytes) drop_oldest_spare();
      spares_.push_back({data, size});
      spare_bytes_ += size;
      return;
    }
    lock.unlock();
    munmap(data, size);
  }

  void copy_from_host(void* target, const void* source, std::size_t bytes) override {
    std::memcpy(target, source, bytes);
  }

  void copy_to_host(void* target, const void* source, std::size_t bytes) override {
    std::memcpy(target, source, bytes);
  }

  void drop_spares() {
    const std::scoped_lock lock(mutex_);
    while (!spares_.empty()) drop_oldest_spare();
  }

  std::size_t peak_bytes() {
    const std::scoped_lock lock(mutex_);
    return peak_bytes_;
  }

  std::size_t mapped_bytes() {
    const std::scoped_lock lock(mutex_);
    return used_bytes_ + spare_bytes_;
  }

  void add_limit(const HostMemoryLimit& limit) {
    const std::scoped_lock lock(mutex_);
    limits_.push_back(&limit);
  }

  void remove_limit(const HostMemoryLimit& limit) {
    const std::scoped_lock lock(mutex_);
    std::erase(limits_, &limit);
  }

  void check_room(std::size_t size) {
    const std::scoped_lock lock(mutex_);
    if (const HostMemoryLimit* limit = limit_in_the_way(size)) refuse(*limit);
  }

 private:
  [[noreturn]] static void refuse(const HostMemoryLimit& limit) {
    throw OutOfMemory("out of memory: the run would go over " + limit.name);
  }

  /// Small arrays show in what is resident, which is looked at once they add up.
  void count_small(std::size_t bytes) {
    thread_local std::size_t unchecked = 0;
    unchecked += bytes;
    if (unchecked < huge_page) return;
    unchecked = 0;
    if (SpillScope::current() == nullptr) check_room(0);
  }

  /// Null if there is room for `size` more bytes, for which spares are given up.
  const HostMemoryLimit* limit_in_the_way(std::size_t size) {
    for (const HostMemoryLimit* limit : limits_) {
      while (used_bytes_ + spare_bytes_ + size > limit->array_bytes ||
             resident_bytes() + size > limit->resident_bytes) {
        if (spares_.empty()) return limit;
        drop_oldest_spare();
      }
    }
    return nullptr;
  }

  void* take_mapping(std::size_t size) {
    const std::scoped_lock lock(mutex_);
    SpillScope* spill = SpillScope::current();
    if (spill != nullptr && used_bytes_ + size > spill->threshold()) {
      while (!spares_.empty()) drop_oldest_spare();
      return spill->map(size);
    }
    void* data = take_spare(size);
    if (data == nullptr) {
      // Spares may add an eighth to the peak, no more.
      const std::size_t allowed = std::max(peak_bytes_, used_bytes_ + size) / 8 * 9;
      while (!spares_.empty() && used_bytes_ + size + spare_bytes_ > allowed) drop_oldest_spare();
      if (const HostMemoryLimit* limit = limit_in_the_way(size)) {
        if (spill == nullptr) refuse(*limit);
        return spill->map(size);
      }
      data = map_pages(size);
    }
    if (data != nullptr) used_bytes_ += size;
    peak_bytes_ = std::max(peak_bytes_, used_bytes_);
    return data;
  }

  void* take_spare(std::size_t size) {
    // A spare that is too small has the largest surplus, by wrapping around.
    const auto best = std::ranges::min_element(
        spares_, {}, [&](const Spare& spare) { return spare.size - size; });
    if (best == spares_.end() || best->size - size > size / 2) return nullptr;
    const Spare spare = *best;
    spares_.erase(best);
    spare_bytes_ -= spare.size;
    if (spare.size > size) munmap(static_cast<char*>(spare.data) + size, spare.size - size);
    return spare.data;
  }

  void drop_oldest_spare() {
    munmap(spares_.front().data, spares_.front().size);
    spare_bytes_ -= spares_.front().size;
    spares_.pop_front();
  }

  struct Spare {
    void* data;
    std::size_t size;
  };

  std::mutex mutex_;
  std::deque<Spare> spares_;
  std::vector<const HostMemoryLimit*> limits_;
  std::size_t spare_bytes_ = 0;
  std::size_t used_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
};

HostMemory& instance() {
  // Never destroyed: static arrays are released after it would be.
  static auto* const memory = new HostMemory;
  return *memory;
}

}  // namespace

Memory& host_memory() {
  return instance();
}

void release_spare_host_memory() {
  instance().drop_spares();
}

std::size_t resident_bytes() {
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

std::size_t mapped_array_bytes() {
  return instance().mapped_bytes();
}

void check_host_room(std::size_t bytes) {
  instance().check_room(bytes);
}

HostMemoryLimit::HostMemoryLimit(std::size_t most_in_arrays, std::size_t most_resident,
                                 std::string limit_name)
    : array_bytes(most_in_arrays), resident_bytes(most_resident), name(std::move(limit_name)) {
  instance().add_limit(*this);
}

HostMemoryLimit::~HostMemoryLimit() {
  instance().remove_limit(*this);
}

std::size_t peak_host_bytes() {
  return instance().peak_bytes();
}

}  // namespace sluice
