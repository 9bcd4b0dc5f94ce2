#pragma once

#include <sluice/algorithms/function_ref.hpp>
#include <sluice/algorithms/memory.hpp>

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace sluice {

/// Whether memory that a caller lends can change behind our back. Nothing is remembered about
/// memory that can: neither a copy on another device nor an index.
enum class Lending : std::uint8_t { may_change, frozen };

/// Bytes that know which memories hold their current contents, and move only when they are asked
/// for somewhere else. Any number of threads may read; a writer must be alone.
class Buffer {
 public:
  /// Nothing is allocated until the first access, and nothing is initialised.
  explicit Buffer(std::size_t bytes);
  /// Uses `data`, which lies in `memory`, in place, and holds on to `owner` meanwhile.
  Buffer(void* data, std::size_t bytes, Memory& memory, std::shared_ptr<const void> owner,
         Lending lending);
  ~Buffer();
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  std::size_t bytes() const { return bytes_; }
  bool is_current_in(const Memory& memory) const;
  bool may_change() const { return lending_ == Lending::may_change; }
  /// A number that no other buffer has, and that changes with each write.
  std::uint64_t version() const;

  const void* read(Memory& memory);
  /// Keeps the contents, and makes the copies in other memories stale.
  void* write(Memory& memory);
  /// Copies a few bytes to the host without moving the rest.
  void peek(std::size_t offset, std::size_t bytes, void* target);

  /// The object kept with these contents under `key`, which `make` supplies if there is none.
  /// A write discards it.
  std::shared_ptr<void> attachment(const std::string& key,
                                   FunctionRef<std::shared_ptr<void>()> make);

 private:
  struct Copy {
    Memory* memory;
    void* data;
    bool is_current;
    bool is_owned;
  };

  void* make_current(Memory& memory);
  const Copy* current_copy() const;

  std::size_t bytes_;
  Lending lending_ = Lending::frozen;
  std::shared_ptr<const void> owner_;
  mutable std::mutex mutex_;
  std::uint64_t version_;
  std::vector<Copy> copies_;
  std::vector<std::pair<std::string, std::shared_ptr<void>>> attachments_;
};

}  // namespace sluice
