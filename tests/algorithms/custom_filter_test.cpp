#include "blur.hpp"
#include "kernel_test.hpp"
#include "support/devices.hpp"

namespace sluice::testing {
namespace {

SLUICE_DEVICE_SUITE(CustomFilter);

Array<double> values_of(const Fields& fields, const char* name) {
  return find_field(fields, name)->values.as<double>();
}

TEST_P(CustomFilter, BlursAnImage) {
  const Field field{.name = "f", .values = Array<std::uint8_t>::copy_of({0, 4, 8, 0, 4, 16})};
  const Dataset output = blur({Image{{{3, 2, 1}}}, {field}}, "", device());
  EXPECT_TRUE(holds(values_of(output.cell_fields, "mean"), {2, 8}));
  EXPECT_TRUE(holds(values_of(output.point_fields, "blurred"), {2, 5, 8, 2, 5, 8}));
}

TEST_P(CustomFilter, BlursAMeshAndLeavesALonePointAlone) {
  const Mesh mesh{Array<float>(12),
                  Cells::uniform(CellType::line, 2, Array<int>::copy_of({0, 1, 1, 3}))};
  const Field field{.name = "f", .values = Array<float>::copy_of({0, 2, 9, 4})};
  const Dataset output = blur({mesh, {field}}, "f", device());
  EXPECT_TRUE(holds(values_of(output.point_fields, "blurred"), {1, 2, 9, 3}));
  EXPECT_THROW(blur(output, "mean", device()), Error);
}

}  // namespace
}  // namespace sluice::testing
