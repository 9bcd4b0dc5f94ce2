// A program that owns Kokkos, as a simulation does, and uses Sluice in between.

#include <sluice/algorithms/kokkos/view.hpp>
#include <sluice/algorithms/reduce.hpp>
#include <sluice/algorithms/scan.hpp>

#include <gtest/gtest.h>

namespace sluice::on_kokkos {
namespace {

TEST(KokkosHost, SharesViewsWithoutACopy) {
  Array<int> array;
  {
    const Kokkos::View<int**> view("simulation", 30, 40);
    Kokkos::deep_copy(view, 2);
    array = borrow(view);
    EXPECT_EQ(read(array), view.data());
    EXPECT_EQ(view_of(array).data(), view.data());
    EXPECT_EQ(array.host().back(), 2);
    Kokkos::deep_copy(view, 3);
    EXPECT_EQ(array.host().back(), 3);
    EXPECT_EQ(scan_inclusive(array, array), 3600);
    EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view)(29, 39), 3600);
    EXPECT_THROW(borrow(Kokkos::subview(view, std::pair(0, 5), std::pair(0, 5))), Error);
  }
  EXPECT_EQ(reduce(array, 0, Maximum{}), 3600);
}

}  // namespace
}  // namespace sluice::on_kokkos

int main(int argc, char** argv) {
  ::testing::InitGoogleTest(&argc, argv);
  Kokkos::initialize(argc, argv);
  const int status = RUN_ALL_TESTS();
  const auto outliving = sluice::on_kokkos::copy(sluice::counting(10));
  Kokkos::finalize();
  try {
    sluice::on_kokkos::copy(sluice::counting(10));
  } catch (const sluice::Error&) {
    return status;
  }
  std::fputs("work after Kokkos::finalize was not refused\n", stderr);
  return 1;
}
