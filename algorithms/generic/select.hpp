#pragma once

#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/algorithms/run_starts.hpp>

namespace sluice::SLUICE_DEVICE {
namespace detail {

template <class In, class Worklet>
Array<ValueOf<In>> select(const Kernel& kernel, const In& input, const Worklet& is_kept) {
  const RankedBits kept = rank_bits(pack_bits(kernel, input.size(), is_kept));
  Array<ValueOf<In>> result(kept.count());
  const auto values = read(input);
  auto* out = write(result);
  for_each_set_bit(kernel, kept, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    for (const auto [bit, rank] : bits) out[rank] = values[word * word_bits + bit];
  });
  return result;
}

template <class View, class Predicate>
struct Holds {
  View values;
  Predicate predicate;

  SLUICE_FUNCTION bool operator()(Id i) const { return predicate(values[i]); }
};

}  // namespace detail

template <class In, class Predicate>
Array<ValueOf<In>> copy_if(const In& input, const Predicate& predicate) {
  return detail::select("copy if", input,
                        detail::Holds<ViewOf<In>, Predicate>{read(input), predicate});
}

template <class In, class Flags, class Predicate>
Array<ValueOf<In>> copy_flagged(const In& input, const Flags& flags, const Predicate& predicate) {
  require_same_size("copy_flagged", input.size(), flags.size());
  return detail::select("copy flagged", input,
                        detail::Holds<ViewOf<Flags>, Predicate>{read(flags), predicate});
}

template <class In, class Equal>
Array<ValueOf<In>> unique(const In& input, const Equal& equal) {
  return detail::select("unique", input, StartsRun<ViewOf<In>, Equal>{read(input), equal});
}

}  // namespace sluice::SLUICE_DEVICE
