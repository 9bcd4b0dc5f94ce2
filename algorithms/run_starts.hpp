#pragma once

#include <sluice/algorithms/inputs.hpp>

namespace sluice {

/// The worklet that tells whether key i begins a run of equal keys.
template <class View, class Equal>
struct StartsRun {
  View keys;
  Equal equal;

  SLUICE_FUNCTION bool operator()(Id i) const { return i == 0 || after_first(i); }
  SLUICE_FUNCTION bool after_first(Id i) const { return !equal(keys[i - 1], keys[i]); }
};

}  // namespace sluice
