#pragma once

#include <sluice/algorithms/device.hpp>

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace sluice::testing {

/// The devices that work on this machine, or those that SLUICE_TEST_DEVICES lists (as in
/// "cpu,cuda"), which then have to work.
std::vector<std::string> tested_devices();

/// The base of a suite that runs once per device.
class DeviceTest : public ::testing::TestWithParam<std::string> {
 protected:
  static const Device& device() { return find_device(GetParam()); }
};

}  // namespace sluice::testing

/// Declares a suite whose TEST_Ps run on every tested device.
#define SLUICE_DEVICE_SUITE(Suite)                                                            \
  using Suite = ::sluice::testing::DeviceTest;                                                \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::ValuesIn(::sluice::testing::tested_devices()), \
                           [](const auto& test) { return test.param; })
