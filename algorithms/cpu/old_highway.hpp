// What Highway 1.0, which is Debian 12's, lacks. It is included after <hwy/highway.h>, once for
// each instruction set, and so has no guard.

#if HWY_MAJOR == 1 && HWY_MINOR == 0

#ifndef HWY_EXPORT_AND_DYNAMIC_DISPATCH_T
#include <algorithm>
#include <array>
#include <concepts>

namespace sluice::detail {
inline std::size_t highway_target_index() {
  static const std::size_t index = [] {
    hwy::GetChosenTarget().Update(hwy::SupportedTargets());
    return hwy::GetChosenTarget().GetIndex();
  }();
  return index;
}
}  // namespace sluice::detail

#define HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(function)        \
  std::to_array<decltype(&HWY_STATIC_DISPATCH(function))>( \
      {nullptr, HWY_CHOOSE_TARGET_LIST(function),          \
       HWY_CHOOSE_FALLBACK(function)})[::sluice::detail::highway_target_index()]
#endif

HWY_BEFORE_NAMESPACE();
namespace hwy::HWY_NAMESPACE {

template <class V>
  requires std::integral<TFromV<V>>
HWY_INLINE auto operator>=(V a, V b) {
  return Not(Gt(b, a));
}

template <class Tag>
HWY_INLINE std::uint64_t BitsFromMask(Tag tag, Mask<Tag> mask) {
  std::uint64_t bits = 0;
  StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

template <class Tag>
HWY_INLINE Mask<Tag> SetMask(Tag tag, bool value) {
  return FirstN(tag, value ? Lanes(tag) : 0);
}

template <class Tag>
HWY_INLINE Vec<Tag> LoadN(Tag tag, const TFromD<Tag>* values, std::size_t count) {
  if (count >= Lanes(tag)) return LoadU(tag, values);
  std::array<TFromD<Tag>, MaxLanes(Tag())> padded{};
  std::copy_n(values, count, padded.begin());
  return LoadU(tag, padded.data());
}

template <class Tag>
HWY_INLINE void StoreN(Vec<Tag> vector, Tag tag, TFromD<Tag>* values, std::size_t count) {
  if (count >= Lanes(tag)) return StoreU(vector, tag, values);
  std::array<TFromD<Tag>, MaxLanes(Tag())> padded;
  StoreU(vector, tag, padded.data());
  std::copy_n(padded.begin(), count, values);
}

}  // namespace hwy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
