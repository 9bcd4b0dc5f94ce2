#pragma once

#include <cstddef>

namespace sluice {

/// A place where arrays live: the host's memory, or a GPU's.
class Memory {
 public:
  virtual ~Memory() = default;

  /// Uninitialised bytes, aligned to 64. Throws OutOfMemory.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* data, std::size_t bytes) noexcept = 0;

  /// Both copies follow the calling thread's earlier work, and are complete when they return.
  virtual void copy_from_host(void* target, const void* source, std::size_t bytes) = 0;
  virtual void copy_to_host(void* target, const void* source, std::size_t bytes) = 0;
};

/// Large arrays get huge pages, and some freed ones are kept for the next request.
Memory& host_memory();

/// The most bytes that arrays have held at once in host_memory().
std::size_t peak_host_bytes();

}  // namespace sluice
