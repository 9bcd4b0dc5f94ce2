#include "workload.hpp"

#include <numeric>
#include <random>

namespace sluice::bench {
namespace {

template <class Draw>
auto drawn(Id size, Draw draw) {
  Array<decltype(draw())> values(size);
  std::ranges::generate(values.host_for_writing(), draw);
  return values;
}

template <class T>
void restore(Array<T>& target, const Array<T>& source, const Device& device) {
  device.memory().copy_from_host(target.write(device), source.read(cpu()),
                                 source.size() * sizeof(T));
}

}  // namespace

Workload::Workload(Id count)
    : size(count),
      keys(size),
      wide_keys(size),
      real_keys(size),
      out(size),
      second_out(size),
      wide_out(size) {
  std::mt19937_64 bits(1);
  std::normal_distribution<float> normal;
  random = drawn(size, [&] { return static_cast<std::uint32_t>(bits()); });
  wide_random = drawn(size, [&] { return std::uint64_t{bits()}; });
  reals = drawn(size, [&] { return normal(bits); });
  runs =
      drawn(size, [&, run = std::uint32_t{0}]() mutable { return run += bits() % 8 == 0 ? 1 : 0; });
  for (Array<std::uint32_t>* half : {&left, &right}) {
    *half = drawn(size / 2, [&, key = std::uint32_t{0}]() mutable { return key += bits() % 64; });
  }
  flags = drawn(size, [&] { return static_cast<std::uint8_t>(bits() % 2); });
  permutation = drawn(size, [next = std::uint32_t{0}]() mutable { return next++; });
  std::ranges::shuffle(permutation.host_for_writing(), bits);
}

void Workload::shuffle(const Device& device) {
  restore(keys, random, device);
  restore(wide_keys, wide_random, device);
  restore(real_keys, reals, device);
}

}  // namespace sluice::bench
