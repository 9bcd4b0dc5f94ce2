#include "kernel_test.hpp"
#include "support/devices.hpp"

int main(int argc, char** argv) {
  ::testing::InitGoogleTest(&argc, argv);
  for (const std::string& device : sluice::testing::tested_devices()) {
    sluice::testing::register_kernel_tests(sluice::find_device(device));
  }
  return RUN_ALL_TESTS();
}
