#pragma once

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/for_each.hpp>
#include <sluice/algorithms/hash.hpp>

namespace sluice::SLUICE_DEVICE {

/// Finds those repeats of a key that are cheap to find, because they lie close together. `key(i)`
/// gives a std::array of integers. Each item is linked either to itself, or to an earlier item that
/// has the same key and is linked to itself. Returns the bits of the items linked to themselves.
/// Which repeats are found depends on the device and the number of threads, and may be none.
template <class Index, class Key>
BitField link_repeats(const Key& key, Array<Index>& links);

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(link_repeats.hpp))
#include SLUICE_BACK_END(link_repeats.hpp)
#else
#include <sluice/algorithms/generic/link_repeats.hpp>
#endif
