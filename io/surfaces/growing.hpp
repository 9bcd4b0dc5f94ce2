#pragma once

#include <sluice/algorithms/hash.hpp>
#include <sluice/algorithms/spare_memory.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/messages.hpp>

#include <bit>
#include <utility>

// For files that do not say how much they hold. A std::vector would need up to three times the
// room.

namespace sluice::io {

template <class T>
class GrowingArray {
 public:
  Id size() const { return size_; }
  T operator[](Id index) const { return starts_[index >> shift][index & mask]; }

  void push_back(T value) {
    if ((size_ & mask) == 0) grow();
    starts_.back()[size_++ & mask] = value;
  }

  /// Each chunk is freed as soon as it is copied.
  Array<T> finish() && {
    if (chunks_.empty()) return {};
    const auto filled = static_cast<std::size_t>(((size_ - 1) & mask) + 1);
    chunks_.back() = Array<T>::copy_of(std::span<const T>(starts_.back(), filled));
    return concatenate(std::move(chunks_)).template as<T>();
  }

 private:
  static constexpr int shift = 18;
  static constexpr Id mask = (Id{1} << shift) - 1;

  void grow() {
    Array<T> chunk(mask + 1);
    starts_.push_back(chunk.write(cpu()));
    chunks_.emplace_back(chunk);
  }

  std::vector<AnyArray> chunks_;
  std::vector<T*> starts_;
  Id size_ = 0;
};

/// The cells of one of a surface's lists. Offsets are only kept once two cells differ in size.
class GrowingCells {
 public:
  explicit GrowingCells(SurfacePart part) : part_(part) {}

  Id count() const { return count_; }
  void add_id(std::int32_t id) { ids_.push_back(id); }

  void end_cell() {
    if (count_ == 0) uniform_size_ = ids_.size();
    ++count_;
    if (offsets_.size() == 0 && uniform_size_ > 0 && ids_.size() == count_ * uniform_size_) return;
    if (ids_.size() > INT32_MAX) fail("cells of mixed sizes may have {} corners in all", INT32_MAX);
    while (offsets_.size() < count_) {
      offsets_.push_back(static_cast<std::int32_t>(offsets_.size() * uniform_size_));
    }
    offsets_.push_back(static_cast<std::int32_t>(ids_.size()));
  }

  Cells finish() && {
    if (count_ == 0) return {};
    const ValueType type = index_type_for(ids_.size());
    const AnyArray ids = converted(std::move(ids_).finish(), type);
    if (offsets_.size() > 0) {
      return with_connectivity(lay_out_cells(part_, std::move(offsets_).finish()), ids);
    }
    return Cells::uniform(cell_type_in(part_, uniform_size_), static_cast<int>(uniform_size_), ids);
  }

 private:
  SurfacePart part_;
  GrowingArray<std::int32_t> ids_;
  GrowingArray<std::int32_t> offsets_;
  Id count_ = 0;
  Id uniform_size_ = 0;
};

/// Numbers distinct triples of float or int32 in the order in which they first come. As in
/// merge-points, -0 equals 0 and NaN equals nothing; but no list of all the corners is needed.
template <class T>
class DistinctTriples {
 public:
  using Triple = std::array<T, 3>;

  explicit DistinctTriples(Id expected) { make_room(expected); }

  /// Starts to fetch what number_of will need.
  void expect(const Triple& triple) const {
    __builtin_prefetch(slots_ + home_slot(hash(triple), slot_count_));
  }

  std::int32_t number_of(const Triple& triple) {
    if (count() == room_) make_room(room_ + room_ / 2);
    if (std::uint32_t* slot = find(triple); slot != nullptr) {
      if (*slot != 0) return static_cast<std::int32_t>((*slot & number_mask_) - 1);
      fill(*slot, triple, count());
    }
    for (const T part : triple) parts_.push_back(part);
    return static_cast<std::int32_t>(count() - 1);
  }

  Array<T> finish() && {
    drop_table();
    return std::move(parts_).finish();
  }

 private:
  Id count() const { return parts_.size() / 3; }

  Triple at(Id number) const {
    return {parts_[3 * number], parts_[3 * number + 1], parts_[3 * number + 2]};
  }

  static std::uint64_t hash(const Triple& triple) {
    const auto bits = [](T part) { return std::bit_cast<std::uint32_t>(part + T{0}); };
    return hash_of(std::array{bits(triple[0]), bits(triple[1]), bits(triple[2])});
  }

  /// A slot's spare high bits hold more of the hash, which saves fetching most triples that differ.
  std::uint32_t tag(const Triple& triple) const {
    return static_cast<std::uint32_t>(hash(triple)) & ~number_mask_;
  }

  void fill(std::uint32_t& slot, const Triple& triple, Id number) const {
    slot = tag(triple) | static_cast<std::uint32_t>(number + 1);
  }

  /// The triple's slot, or the empty one where it belongs; null if it does not equal itself.
  std::uint32_t* find(const Triple& triple) const {
    if (triple != Triple(triple)) return nullptr;
    const std::uint32_t wanted = tag(triple);
    for (Id index = home_slot(hash(triple), slot_count_);;
         index = index + 1 < slot_count_ ? index + 1 : 0) {
      const std::uint32_t slot = slots_[index];
      if (slot == 0 ||
          ((slot & ~number_mask_) == wanted && at((slot & number_mask_) - 1) == triple)) {
        return slots_ + index;
      }
    }
  }

  void drop_table() {
    table_ = {};
    release_spare_host_memory();
  }

  void make_room(Id triples) {
    if (count() == INT32_MAX) fail("there are more than {} points", INT32_MAX);
    drop_table();
    room_ = std::clamp<Id>(triples, 64, INT32_MAX);
    number_mask_ = static_cast<std::uint32_t>(std::bit_ceil<std::uint64_t>(room_ + 1) - 1);
    slot_count_ = room_ + room_ / 3;
    table_ = Array<std::uint32_t>(slot_count_);
    slots_ = table_.write(cpu());
    std::fill_n(slots_, slot_count_, 0);
    for (Id number = 0; number < count(); ++number) {
      if (std::uint32_t* slot = find(at(number))) fill(*slot, at(number), number);
    }
  }

  GrowingArray<T> parts_;
  Array<std::uint32_t> table_;
  std::uint32_t* slots_ = nullptr;
  Id slot_count_ = 0;
  Id room_ = 0;
  std::uint32_t number_mask_ = 0;
};

}  // namespace sluice::io
