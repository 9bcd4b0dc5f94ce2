#include "support/devices.hpp"

#include <cstdlib>
#include <sstream>

namespace sluice::testing {

std::vector<std::string> tested_devices() {
  std::vector<std::string> names;
  if (const char* listed = std::getenv("SLUICE_TEST_DEVICES")) {
    std::istringstream list(listed);
    for (std::string name; std::getline(list, name, ',');) names.push_back(name);
  } else {
    for (const Device* device : available_devices()) names.emplace_back(device->name());
  }
  return names;
}

}  // namespace sluice::testing
