#include <sluice/algorithms/memory_limit.hpp>
#include <sluice/dataflow/over_blocks.hpp>
#include <sluice/dataflow/pieces/harvest.hpp>

#include <algorithm>
#include <utility>

namespace sluice::detail {
namespace {

template <class T>
void extend(std::vector<T>& list, std::vector<T>& more) {
  std::ranges::move(more, std::back_inserter(list));
}

}  // namespace

void Harvest::include(Harvest later, const PieceRule& rule) {
  include_summary(summary, later.summary);
  extend(findings, later.findings);
  extend(surveyed_units, later.surveyed_units);
  if (later.table) table = table ? rule.combine(*table, *later.table) : *later.table;
  extend(receipts, later.receipts);
  extend(outlines, later.outlines);
  size = {size.blocks + later.size.blocks, size.points + later.size.points,
          size.cells + later.size.cells};
  had_input = had_input || later.had_input;
  made_output = made_output || later.made_output;
  range.include(later.range);
  if (!later.range_of.empty()) range_of = later.range_of;
  if (!later.range.empty()) range_type = later.range_type;
}

void PartStore::add(Part part) {
  Entry& entry = entries_.emplace_back(Entry{std::move(part)});
  if (overflows_) return put_on_disk(entry);
  for (const Buffer* buffer : buffers_of(entry.part.data)) bytes_in_memory_ += buffer->bytes();
  if (packs_) entry.message = pack(std::exchange(entry.part, {}));
  ++count_in_memory_;
}

void PartStore::put_on_disk(Entry& entry) const {
  const SpillScope on_disk(folder_, 0);
  entry.message = entry.message.empty() ? pack(std::exchange(entry.part, {}))
                                        : Array<std::byte>::copy_of(entry.message.host());
}

bool PartStore::stow() {
  if (count_in_memory_ == 0) return false;
  for (Entry& entry : std::span(entries_).first(std::exchange(count_in_memory_, 0))) {
    put_on_disk(entry);
  }
  bytes_in_memory_ = 0;
  overflows_ = true;
  return true;
}

std::vector<Part> PartStore::take_parts() {
  std::vector<Part> parts;
  for (Entry& entry : std::exchange(entries_, {})) {
    parts.push_back(entry.message.empty() ? std::move(entry.part) : unpacked<Part>(entry.message));
  }
  count_in_memory_ = 0;
  return parts;
}

std::vector<Array<std::byte>> PartStore::take_messages() {
  std::vector<Array<std::byte>> messages;
  for (Entry& entry : std::exchange(entries_, {})) messages.push_back(std::move(entry.message));
  count_in_memory_ = 0;
  return messages;
}

}  // namespace sluice::detail
