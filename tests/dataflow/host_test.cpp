// What a run takes of its host.

#include <sluice/dataflow/pieces/host_share.hpp>
#include <sluice/dataflow/pieces/memory_budget.hpp>

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

namespace sluice::detail {
namespace {

namespace fs = std::filesystem;

class AvailableMemory : public ::testing::Test {
 protected:
  AvailableMemory() {
    write("proc/meminfo", "MemTotal: 900 kB\nMemAvailable: 80 kB\nSwapFree: 20 kB");
  }
  ~AvailableMemory() override { fs::remove_all(root); }

  void write(const std::string& name, const std::string& text) const {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  }

  fs::path root = fs::temp_directory_path() / ("sluice-host-" + std::to_string(getpid()));
};

TEST_F(AvailableMemory, IsTheMachinesWhereNoGroupHasALimit) {
  write("proc/self/cgroup", "0::/job");
  write("sys/fs/cgroup/job/memory.max", "max");
  EXPECT_EQ(available_memory(root), 100 << 10);
}

TEST_F(AvailableMemory, IsWhatTheTightestGroupLeavesBesideCachedFiles) {
  write("proc/self/cgroup", "0::/job/step");
  write("sys/fs/cgroup/job/memory.max", "5000");
  write("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\nshmem 500");
  write("sys/fs/cgroup/job/step/memory.max", "9000");
  EXPECT_EQ(available_memory(root), 3500);
}

TEST_F(AvailableMemory, FollowsAContainerWhoseGroupIsMountedAsTheRoot) {
  write("proc/self/cgroup", "5:cpu:/docker/1f\n4:memory:/docker/1f");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000");
  write("sys/fs/cgroup/memory/memory.stat", "total_cache 900\ntotal_rss 2000");
  EXPECT_EQ(available_memory(root), 5000);
}

cpu_set_t cores(int first, int count) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (int core = first; core < first + count; ++core) CPU_SET(core, &set);
  return set;
}

TEST(HostShare, EachCoreIsDividedAmongTheRanksThatMayUseIt) {
  const std::array sockets{cores(0, 12), cores(0, 12), cores(0, 12), cores(12, 12)};
  EXPECT_EQ(fair_threads(sockets[0], sockets), 4);
  EXPECT_EQ(fair_threads(sockets[3], sockets), 12);
  const std::array crowded{cores(0, 1), cores(0, 1)};
  EXPECT_EQ(fair_threads(crowded[0], crowded), 1);
}

TEST(HostShareDeathTest, RanksTakeTheVisibleGpusInTurn) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto take = [] {
    setenv("CUDA_VISIBLE_DEVICES", "2,5,7", 1);
    take_gpu(4);
    _exit(std::stoi(getenv("CUDA_VISIBLE_DEVICES")));
  };
  EXPECT_EXIT(take(), ::testing::ExitedWithCode(5), "");
}

}  // namespace
}  // namespace sluice::detail
