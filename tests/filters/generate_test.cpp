#include <sluice/algorithms/error.hpp>
#include <sluice/filters/generate.hpp>

#include "support/datasets.hpp"
#include "support/devices.hpp"

#include <cmath>
#include <numbers>

namespace sluice::testing {
namespace {

SLUICE_DEVICE_SUITE(Generate);

TEST_P(Generate, TheGyroidSpansItsPeriodsInclusively) {
  const auto f =
      values_of(generate({.size = {9, 5, 3}, .periods = 0.25}, device()).point_fields, "f");
  const double quarter = std::numbers::pi / 2;
  const double x = quarter * 3 / 8;
  const double y = quarter * 1 / 4;
  const double z = quarter;
  EXPECT_NEAR(f.at(3 + 9 * (1 + 5 * 2)),
              std::sin(x) * std::cos(y) + std::sin(y) * std::cos(z) + std::sin(z) * std::cos(x),
              1e-6);
}

TEST_P(Generate, EveryKindIsTheSameEverywhere) {
  for (const auto kind : {GeneratedKind::gyroid, GeneratedKind::sphere, GeneratedKind::noise}) {
    const GenerateOptions options{
        .kind = kind, .size = {31, 20, 17}, .cells = GeneratedCells::tetrahedra};
    EXPECT_EQ(generate(options, device()).cell_count(), 6 * 30 * 19 * 16);
    expect_same_everywhere(device(),
                           [&](const Device& on) { return bytes_of(generate(options, on)); });
  }
}

TEST_P(Generate, RefusesSizesThatMakeNoGrid) {
  EXPECT_THROW(generate({.size = {0}}, device()), UsageError);
  EXPECT_THROW(generate({.size = {4, 4}}, device()), UsageError);
  EXPECT_THROW(generate({.size = {Id{1} << 30}}, device()), UsageError);
}

}  // namespace
}  // namespace sluice::testing
