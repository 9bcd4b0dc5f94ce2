#pragma once

#include <sluice/algorithms/pack_bits.hpp>

namespace sluice::SLUICE_DEVICE {

template <class Index, class Key>
BitField link_repeats(const Key& /*key*/, Array<Index>& links) {
  Index* out = write(links);
  return pack_bits("link repeats", links.size(), [=] SLUICE_WORKLET(Id item) {
    out[item] = static_cast<Index>(item);
    return true;
  });
}

}  // namespace sluice::SLUICE_DEVICE
