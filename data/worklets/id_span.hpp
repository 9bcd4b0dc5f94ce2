#pragma once

#include <sluice/algorithms/types.hpp>

namespace sluice {

/// Some ids that a worklet is handed. They are valid until it returns.
class IdSpan {
 public:
  SLUICE_FUNCTION IdSpan(const Id* ids, Id size) : ids_(ids), size_(size) {}

  SLUICE_FUNCTION Id size() const { return size_; }
  SLUICE_FUNCTION Id operator[](Id n) const { return ids_[n]; }
  SLUICE_FUNCTION const Id* begin() const { return ids_; }
  SLUICE_FUNCTION const Id* end() const { return ids_ + size_; }

 private:
  const Id* ids_;
  Id size_;
};

}  // namespace sluice
