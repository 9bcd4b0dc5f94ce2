#include <sluice/filters/generate.hpp>

#include "clamp.hpp"

#include <iostream>

int main() {
  const sluice::Dataset clamped = clamp(sluice::generate({.size = {16}}), {.min = 0, .max = 0.5});
  const auto values = clamped.point_fields.front().values.as<double>();
  const auto [lowest, highest] = std::ranges::minmax(values.host());
  std::cout << lowest << " to " << highest << '\n';
}
