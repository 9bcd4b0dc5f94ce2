#include <sluice/algorithms/buffer.hpp>
#include <sluice/algorithms/monitor.hpp>

#include <algorithm>
#include <atomic>

namespace sluice {
namespace {

/// Threads take numbers a batch at a time, or those that make many small arrays would queue here.
std::uint64_t new_version() {
  constexpr std::uint64_t batch = 1024;
  static std::atomic<std::uint64_t> taken = 0;
  thread_local std::uint64_t last = 0;
  if (last % batch == 0) last = taken.fetch_add(batch);
  return ++last;
}

}  // namespace

Buffer::Buffer(std::size_t bytes) : bytes_(bytes), version_(new_version()) {}

Buffer::Buffer(void* data, std::size_t bytes, Memory& memory, std::shared_ptr<const void> owner,
               Lending lending)
    : bytes_(bytes),
      lending_(lending),
      owner_(std::move(owner)),
      version_(new_version()),
      copies_{{.memory = &memory, .data = data, .is_current = true, .is_owned = false}} {}

Buffer::~Buffer() {
  for (const Copy& copy : copies_) {
    if (copy.is_owned) copy.memory->release(copy.data, bytes_);
  }
}

bool Buffer::is_current_in(const Memory& memory) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(
      copies_, [&](const Copy& copy) { return copy.memory == &memory && copy.is_current; });
}

std::uint64_t Buffer::version() const {
  const std::scoped_lock lock(mutex_);
  return may_change() ? new_version() : version_;
}

const void* Buffer::read(Memory& memory) {
  const std::scoped_lock lock(mutex_);
  void* data = make_current(memory);
  if (may_change() && copies_.front().is_current) {
    for (Copy& copy : copies_) copy.is_current = !copy.is_owned;
  }
  return data;
}

void* Buffer::write(Memory& memory) {
  const std::scoped_lock lock(mutex_);
  void* data = make_current(memory);
  for (Copy& copy : copies_) copy.is_current = copy.memory == &memory;
  version_ = new_version();
  attachments_.clear();
  return data;
}

void Buffer::peek(std::size_t offset, std::size_t bytes, void* target) {
  const std::scoped_lock lock(mutex_);
  if (current_copy() == nullptr) make_current(host_memory());
  const Copy& copy = *current_copy();
  copy.memory->copy_to_host(target, static_cast<const char*>(copy.data) + offset, bytes);
}

std::shared_ptr<void> Buffer::attachment(const std::string& key,
                                         FunctionRef<std::shared_ptr<void>()> make) {
  if (may_change()) return make();
  const std::scoped_lock lock(mutex_);
  for (const auto& [name, object] : attachments_) {
    if (name == key) return object;
  }
  return attachments_.emplace_back(key, make()).second;
}

const Buffer::Copy* Buffer::current_copy() const {
  const auto found = std::ranges::find_if(copies_, &Copy::is_current);
  return found == copies_.end() ? nullptr : &*found;
}

void* Buffer::make_current(Memory& memory) {
  const auto copy_here = [&] { return std::ranges::find(copies_, &memory, &Copy::memory); };
  if (copy_here() == copies_.end()) {
    copies_.reserve(copies_.size() + 1);
    copies_.push_back({.memory = &memory,
                       .data = memory.allocate(bytes_),
                       .is_current = false,
                       .is_owned = true});
  }
  void* data = copy_here()->data;
  if (copy_here()->is_current) return data;

  const Copy* source = current_copy();
  if (source != nullptr && bytes_ > 0) {
    if (&memory == &host_memory()) {
      source->memory->copy_to_host(data, source->data, bytes_);
      current_monitor().downloaded(bytes_);
    } else {
      memory.copy_from_host(data, make_current(host_memory()), bytes_);
      current_monitor().uploaded(bytes_);
    }
  }
  copy_here()->is_current = true;
  return data;
}

}  // namespace sluice
