#pragma once

#include <sluice/algorithms/array.hpp>
#include <sluice/algorithms/device_function.hpp>

#include <functional>
#include <map>
#include <string>

namespace sluice::bench {

/// What Sluice and its peers work on.
struct Workload {
  explicit Workload(Id count);

  /// Restores the arrays that are sorted in place.
  void shuffle(const Device& device);

  Id size;
  /// Any bits.
  Array<std::uint32_t> random;
  Array<std::uint64_t> wide_random;
  /// Normally distributed.
  Array<float> reals;
  /// Ascending, in runs of 8 on average.
  Array<std::uint32_t> runs;
  /// Half as many each: ascending, and interleaved at random.
  Array<std::uint32_t> left;
  Array<std::uint32_t> right;
  /// Each position once, in no order.
  Array<std::uint32_t> permutation;
  /// Half of them set.
  Array<std::uint8_t> flags;

  Array<std::uint32_t> keys;
  Array<std::uint64_t> wide_keys;
  Array<float> real_keys;
  /// Outputs for the peers, which do not allocate theirs.
  Array<std::uint32_t> out;
  Array<std::uint32_t> second_out;
  Array<Id> wide_out;
};

/// The searches take this share of the values as queries.
inline constexpr Id values_per_query = 8;

struct IsOdd {
  SLUICE_FUNCTION bool operator()(std::uint32_t value) const { return (value & 1) != 0; }
};

struct IsHuge {
  SLUICE_FUNCTION bool operator()(float value) const { return value > 1e9F; }
};

struct Scale {
  SLUICE_FUNCTION std::uint32_t operator()(std::uint32_t value) const { return 3 * value + 1; }
};

struct ScaleInPlace {
  std::uint32_t* values;

  SLUICE_FUNCTION void operator()(Id i) const { values[i] = Scale{}(values[i]); }
};

/// An order that no library takes for a radix sort.
struct ByLowBits {
  SLUICE_FUNCTION bool operator()(std::uint32_t left, std::uint32_t right) const {
    return left << 4 < right << 4;
  }
};

/// One library's way to do each job that it has a primitive for, by the job's name.
using Jobs = std::map<std::string, std::function<void()>>;

inline constexpr DeviceFunction<Jobs(Workload&)> sluice_jobs_on{"benchmark jobs"};
Jobs standard_jobs(Workload& work);
Jobs thrust_jobs(Workload& work);
Jobs cub_jobs(Workload& work, const Device& device);

/// Makes the compiler work out a result that nothing uses.
template <class T>
void keep(const T& result) {
  asm volatile("" : : "r"(&result) : "memory");
}

}  // namespace sluice::bench
