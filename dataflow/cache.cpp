#include <sluice/dataflow/cache.hpp>
#include <sluice/dataflow/field_requests.hpp>

#include <algorithm>
#include <set>

namespace sluice::detail {
namespace {

/// What surrounds the arrays counts too, or results without any would pile up for ever.
std::size_t bookkeeping_bytes(const Data& data) {
  return 512 * (1 + size_of(data).blocks);
}

}  // namespace

void Footprint::add(const Data& data) {
  bytes_ += bookkeeping_bytes(data);
  for (const Buffer* buffer : buffers_of(data)) {
    if (users_[buffer]++ == 0) bytes_ += buffer->bytes();
  }
}

void Footprint::remove(const Data& data) {
  bytes_ -= bookkeeping_bytes(data);
  for (const Buffer* buffer : buffers_of(data)) {
    if (--users_[buffer] > 0) continue;
    users_.erase(buffer);
    bytes_ -= buffer->bytes();
  }
}

std::size_t Cache::bytes() const {
  const std::scoped_lock lock(mutex_);
  return footprint_.bytes();
}

std::optional<Result> Cache::find(const std::string& key, const FieldNames& wanted) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end() || !covers(found->second->second.fields, wanted)) return std::nullopt;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->second;
}

void Cache::store(const std::string& key, const Result& result) {
  if (find(key, result.fields)) return;
  Footprint alone;
  alone.add(*result.data);
  if (alone.bytes() > budget_) return;

  Entries dropped;  // Freed after the lock is released.
  const std::scoped_lock lock(mutex_);
  if (const auto found = by_key_.find(key); found != by_key_.end()) drop(found->second, dropped);
  entries_.emplace_front(key, result);
  by_key_.emplace(entries_.front().first, entries_.begin());
  footprint_.add(*result.data);
  while (footprint_.bytes() > budget_) drop(std::prev(entries_.end()), dropped);
}

bool Cache::clear() {
  Entries dropped;
  const std::scoped_lock lock(mutex_);
  while (!entries_.empty()) drop(entries_.begin(), dropped);
  return !dropped.empty();
}

void Cache::forget(std::span<const Buffer* const> buffers) {
  const std::set<const Buffer*> unwanted(buffers.begin(), buffers.end());
  const auto is_unwanted = [&](const Buffer* buffer) { return unwanted.contains(buffer); };
  const auto is_held = [&](const Buffer* buffer) { return footprint_.holds(buffer); };
  Entries dropped;
  const std::scoped_lock lock(mutex_);
  for (auto next = entries_.begin(); std::ranges::any_of(buffers, is_held);) {
    const auto entry = next++;
    if (std::ranges::any_of(buffers_of(*entry->second.data), is_unwanted)) drop(entry, dropped);
  }
}

void Cache::drop(Entries::iterator entry, Entries& dropped) {
  footprint_.remove(*entry->second.data);
  by_key_.erase(entry->first);
  dropped.splice(dropped.end(), entries_, entry);
}

}  // namespace sluice::detail
