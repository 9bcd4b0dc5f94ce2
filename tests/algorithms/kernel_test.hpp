#pragma once

// Tests that stand in kernel files, and so are compiled and run once per device.

#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/this_device.hpp>

#include <gtest/gtest.h>

#include <cstdlib>
#include <random>
#include <string>
#include <vector>

namespace sluice::testing {

struct KernelTest {
  std::string device;
  std::string suite;
  const char* name;
  const char* file;
  int line;
  void (*body)();
};

bool add_kernel_test(const KernelTest& test);

/// Loads the device's tests, and hands them to GoogleTest.
void register_kernel_tests(const Device& device);

/// 0, 1, and the sizes around those of every device's warps, blocks and tiles.
const std::vector<Id>& awkward_sizes();

/// The message of the Error that `work` throws; empty if it throws none.
std::string error_of(FunctionRef<void()> work);

/// Past every 32-bit signed index.
inline constexpr Id huge_size = (Id{1} << 31) + 4099;

/// Seeded by its arguments. Whole numbers from 0 up to `limit`, or any bits if that is 0.
template <class T>
std::vector<T> random_values(Id size, std::uint64_t limit = 0) {
  std::mt19937_64 random(size * 31 + limit);
  std::vector<T> values(size);
  for (T& value : values) value = static_cast<T>(limit > 0 ? random() % limit : random());
  return values;
}

template <class T>
Array<T> array_of(const std::vector<T>& values) {
  return Array<T>::copy_of(values);
}

template <class T>
::testing::AssertionResult holds(const Array<T>& array, const std::vector<T>& expected) {
  const auto actual = array.host();
  const auto difference = std::ranges::mismatch(actual, expected).in1 - actual.begin();
  if (actual.size() == expected.size() && difference == array.size()) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << actual.size() << " values, of " << expected.size()
                                       << " expected, differ first at " << difference;
}

/// Composes the maps x -> a x + b modulo 2^16, with a made odd so that nothing is ever forgotten.
/// It is associative, and does not commute.
struct Compose {
  SLUICE_FUNCTION std::uint32_t operator()(std::uint32_t first, std::uint32_t then) const {
    const std::uint32_t a = then >> 16 | 1;
    return ((first >> 16 | 1) * a) << 16 | ((first * a + then) & 0xffff);
  }
};

}  // namespace sluice::testing

/// Unlike TEST's, the body is a plain function, in which nvcc lets a worklet be written.
#define KERNEL_TEST(Suite, Name)                                              \
  void Suite##Name();                                                         \
  const bool Suite##Name##IsAdded = ::sluice::testing::add_kernel_test(       \
      {SLUICE_DEVICE_NAME, #Suite, #Name, __FILE__, __LINE__, &Suite##Name}); \
  void Suite##Name()

#define SKIP_UNLESS_HUGE_TESTS_ARE_WANTED()       \
  if (std::getenv("SLUICE_TEST_HUGE") == nullptr) \
  GTEST_SKIP() << "set SLUICE_TEST_HUGE to run it; it needs 12 GB"
