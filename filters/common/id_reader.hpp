#pragma once

// Ids are int32 or int64. A branch that always goes the same way costs a worklet next to nothing,
// and spares compiling it twice.

#include <sluice/data/cells.hpp>

namespace sluice {

class IdReader {
 public:
  IdReader() = default;
  IdReader(const AnyArray& ids, const Device& device)
      : data_(ids.bytes().read(device)), is_wide_(ids.type() == ValueType::int64) {}
  SLUICE_FUNCTION explicit IdReader(const Id* ids) : data_(ids), is_wide_(true) {}

  SLUICE_FUNCTION Id operator[](Id i) const {
    return is_wide_ ? static_cast<const Id*>(data_)[i] : static_cast<const std::int32_t*>(data_)[i];
  }

  /// The ids from that position on.
  SLUICE_FUNCTION IdReader from(Id first) const {
    IdReader rest = *this;
    rest.data_ = static_cast<const std::int32_t*>(data_) + (is_wide_ ? 2 * first : first);
    return rest;
  }

  SLUICE_FUNCTION const void* address() const { return data_; }

 private:
  const void* data_ = nullptr;
  bool is_wide_ = false;
};

class IdWriter {
 public:
  IdWriter(AnyArray& ids, const Device& device)
      : data_(ids.bytes().write(device)), is_wide_(ids.type() == ValueType::int64) {}

  SLUICE_FUNCTION void set(Id i, Id id) const {
    if (is_wide_) {
      static_cast<Id*>(data_)[i] = id;
    } else {
      static_cast<std::int32_t*>(data_)[i] = static_cast<std::int32_t>(id);
    }
  }

 private:
  void* data_;
  bool is_wide_;
};

/// As CellsView, for ids of either width.
class AnyCellsView {
 public:
  AnyCellsView(const Cells& cells, const Device& device)
      : connectivity_(cells.connectivity, device),
        offsets_(cells.offsets, device),
        types_(cells.types.read(device)),
        uniform_size_(cells.uniform_size),
        uniform_type_(cells.uniform_type) {}

  SLUICE_FUNCTION Id first(Id cell) const { return types_ ? offsets_[cell] : cell * uniform_size_; }
  SLUICE_FUNCTION Id size(Id cell) const {
    return types_ ? offsets_[cell + 1] - offsets_[cell] : uniform_size_;
  }
  SLUICE_FUNCTION IdReader points(Id cell) const { return connectivity_.from(first(cell)); }
  SLUICE_FUNCTION CellType type(Id cell) const {
    return types_ ? static_cast<CellType>(types_[cell]) : uniform_type_;
  }

 private:
  IdReader connectivity_;
  IdReader offsets_;
  const std::uint8_t* types_;
  int uniform_size_;
  CellType uniform_type_;
};

}  // namespace sluice
