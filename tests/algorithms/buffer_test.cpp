#include <sluice/algorithms/array.hpp>
#include <sluice/algorithms/grid_tuner.hpp>

#include <gtest/gtest.h>

#include <cstring>

namespace sluice {
namespace {

/// A memory apart from the host's, which counts what happens to it.
struct OtherMemory final : Memory {
  void* allocate(std::size_t bytes) override {
    ++blocks;
    return host_memory().allocate(bytes);
  }
  void release(void* data, std::size_t bytes) noexcept override {
    --blocks;
    host_memory().release(data, bytes);
  }
  void copy_from_host(void* target, const void* source, std::size_t bytes) override {
    uploaded += bytes;
    std::memcpy(target, source, bytes);
  }
  void copy_to_host(void* target, const void* source, std::size_t bytes) override {
    downloaded += bytes;
    std::memcpy(target, source, bytes);
  }

  int blocks = 0;
  std::size_t uploaded = 0;
  std::size_t downloaded = 0;
};

int first_in(const Array<int>& array, Memory& memory) {
  return *static_cast<const int*>(array.buffer()->read(memory));
}

TEST(Buffer, MovesOnlyWhatIsStale) {
  OtherMemory other;
  {
    auto array = Array<int>::copy_of({1, 2});
    EXPECT_EQ(first_in(array, other), 1);
    EXPECT_EQ(first_in(array, other), 1);
    EXPECT_EQ(array.host()[1], 2);
    EXPECT_EQ(other.uploaded, 8U);
    EXPECT_EQ(other.downloaded, 0U);

    static_cast<int*>(array.buffer()->write(other))[1] = 5;
    EXPECT_EQ(array.value_at(1), 5);
    EXPECT_EQ(other.downloaded, 4U);
    EXPECT_FALSE(array.buffer()->is_current_in(host_memory()));

    array.host_for_writing()[0] = 3;
    EXPECT_EQ(array.host()[1], 5);
    EXPECT_EQ(first_in(array, other), 3);
  }
  EXPECT_EQ(other.blocks, 0);
}

TEST(Buffer, DoesNotUploadWhatWasNeverWritten) {
  OtherMemory other;
  Buffer(100).write(other);
  EXPECT_EQ(other.uploaded, 0U);
}

TEST(Buffer, MovesBetweenTwoDevices) {
  OtherMemory first;
  OtherMemory second;
  const Array<int> array(1);
  *static_cast<int*>(array.buffer()->write(first)) = 9;
  EXPECT_EQ(first_in(array, second), 9);
}

TEST(Buffer, RemembersNothingOfMemoryThatMayChange) {
  OtherMemory other;
  std::array values{1};
  const auto array = Array<int>::borrow(values, nullptr, Lending::may_change);
  EXPECT_EQ(array.read(cpu()), values.data());
  EXPECT_EQ(first_in(array, other), 1);
  const std::uint64_t version = array.buffer()->version();
  values[0] = 2;
  EXPECT_EQ(first_in(array, other), 2);
  EXPECT_NE(array.buffer()->version(), version);
}

TEST(Buffer, KeepsAnAttachmentUntilItIsWritten) {
  auto array = Array<int>::copy_of({1});
  int made = 0;
  const auto make = [&] { return std::make_shared<int>(++made); };
  array.buffer()->attachment("index", make);
  array.buffer()->attachment("index", make);
  EXPECT_EQ(made, 1);
  array.write(cpu());
  array.buffer()->attachment("index", make);
  EXPECT_EQ(made, 2);
}

TEST(GridTuner, SettlesOnTheQuickestShape) {
  GridTuner tuner;
  for (int launch = 0; !tuner.is_settled(); ++launch) {
    const double warming_up = launch < 4 ? 100 : 0;
    tuner.record(tuner.multiple(), warming_up + (tuner.multiple() == 4 ? 1 : 2));
  }
  EXPECT_EQ(tuner.multiple(), 4);
}

}  // namespace
}  // namespace sluice
