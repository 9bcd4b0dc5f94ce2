#include "support/devices.hpp"

#include <sluice/dataflow/declare.hpp>
#include <sluice/dataflow/sweep.hpp>

#include "stand_ins.hpp"

#include <atomic>
#include <cstring>
#include <thread>

namespace sluice::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A GPU with a memory of its own, which can run out.
class StandInGpu final : public Device, public Memory {
 public:
  std::string_view name() const override { return "stand-in"; }
  std::string description() const override { return {}; }
  Memory& memory() const override { return const_cast<StandInGpu&>(*this); }
  void synchronize() const override {}

  void* allocate(std::size_t bytes) override {
    if (used + bytes > capacity) throw OutOfMemory("the GPU is out of memory");
    used += bytes;
    return host_memory().allocate(bytes);
  }
  void release(void* data, std::size_t bytes) noexcept override {
    used -= bytes;
    host_memory().release(data, bytes);
  }
  void copy_from_host(void* target, const void* source, std::size_t bytes) override {
    std::memcpy(target, source, bytes);
  }
  void copy_to_host(void* target, const void* source, std::size_t bytes) override {
    std::memcpy(target, source, bytes);
  }

  std::atomic<std::size_t> used = 0;
  std::size_t capacity = SIZE_MAX;
  std::atomic<int> starts = 0;
  bool is_present = true;
};

// `add` says that it costs 0.1 ms a point: seconds for the large input, and little for the small.
constexpr Id large = 1'000'000;
constexpr Id small = 1'000;
constexpr std::size_t large_bytes = large * sizeof(double);

class Devices : public EngineTest {
 protected:
  Devices() { use_cache(0); }
  ~Devices() override { engine = Engine(); }

  void use_cache(std::size_t bytes) {
    const auto find = [this](std::string_view name) -> const Device& {
      if (name != gpu.name()) return find_device(name);
      ++gpu.starts;
      if (!gpu.is_present) throw Error("there is no GPU");
      return gpu;
    };
    engine = Engine({.cache_bytes = bytes, .gpu = {.name = "stand-in"}, .find_device = find});
  }

  static Graph chain(Id points) {
    return {{supply("in", "f=1", points), add("a", "in"), add("b", "a"), add("c", "b"),
             keep("out", "c")}};
  }

  static std::string devices_of(const Report& report) {
    std::string names;
    for (const NodeReport& node : report.nodes) names += (names.empty() ? "" : " ") + node.device;
    return names;
  }

  StandInGpu gpu;
};

class EveryDevice : public Devices, public ::testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Real, EveryDevice, ::testing::ValuesIn(tested_devices()));
INSTANTIATE_TEST_SUITE_P(StandIn, EveryDevice, ::testing::Values("stand-in"));

TEST_P(EveryDevice, TheInputGoesUpOnceAndTheResultComesDownOnce) {
  const Report report = engine.run(chain(small), {.device = GetParam()});
  EXPECT_THAT(kept["kept"], ElementsAre("f=4"));
  const bool shares_memory =
      GetParam() != "stand-in" && &find_device(GetParam()).memory() == &host_memory();
  const std::size_t moved = shares_memory ? 0 : small * sizeof(double);
  for (const NodeReport& node : report.nodes) {
    EXPECT_EQ(node.device, node.type == "add" ? GetParam() : "cpu") << node.name;
    EXPECT_EQ(node.bytes_uploaded, node.name == "a" ? moved : 0) << node.name;
    EXPECT_EQ(node.bytes_downloaded, node.name == "out" ? moved : 0) << node.name;
  }
}

TEST_P(EveryDevice, ASweepUploadsOnce) {
  const Graph graph{{supply("in", "f=1", small), add("a", "in"), keep("out", "a", "{value}")}};
  const Report report = engine.run(expand_sweeps(graph, {"a.amount=1,2,3,4,5,6"}),
                                   {.device = GetParam(), .threads = 3});
  EXPECT_LE(std::ranges::count_if(report.nodes, &NodeReport::bytes_uploaded), 1);
  EXPECT_THAT(kept["6"], ElementsAre("f=7"));
}

TEST_P(EveryDevice, RunningOutOfMemoryFailsCleanlyWhereTheDeviceIsNamed) {
  gpu.capacity = 1 << 20;
  hooks["greedy"] = [](const Dataset&, const Device& device) {
    Array<char>(Id{1} << 50).write(device);
  };
  Graph graph = chain(small);
  graph.set("b.hook=greedy");
  EXPECT_THAT(error(graph, {.device = GetParam()}),
              ::testing::ContainsRegex("^b: .*out of memory"));
  EXPECT_TRUE(kept.empty());
  engine.run(chain(small), {.device = GetParam()});
  EXPECT_THAT(kept["kept"], ElementsAre("f=4"));
}

TEST_P(EveryDevice, AutoFinishesOnTheCpuWhenTheGpuIsFull) {
  if (GetParam() == "cpu") GTEST_SKIP() << "there is nothing to fall back from";
  if (GetParam() != "stand-in") engine = Engine({.cache_bytes = 0, .gpu = {.name = GetParam()}});
  gpu.capacity = 4 * large_bytes;
  hooks["greedy"] = [](const Dataset&, const Device& device) {
    if (&device != &cpu()) Array<char>(Id{1} << 50).write(device);
  };
  Graph graph = chain(large);
  graph.set("b.hook=greedy");
  const Report report = engine.run(graph, {.threads = 2});
  EXPECT_EQ(devices_of(report), "cpu " + GetParam() + " cpu cpu cpu");
  EXPECT_THAT(report.node("b").notes, ElementsAre(HasSubstr("finishes on the CPU")));
  EXPECT_THAT(kept["kept"], ElementsAre("f=4"));
}

TEST_F(Devices, ANamedDeviceThatIsMissingFailsBeforeAnythingIsRead) {
  gpu.is_present = false;
  const Graph graph{{load("in", file("in.txt", "f=1")), add("a", "in")}};
  EXPECT_EQ(error(graph, {.device = "stand-in"}), "there is no GPU");
  EXPECT_TRUE(loaded.empty());
}

TEST_F(Devices, ASmallJobNeverStartsTheGpu) {
  EXPECT_EQ(devices_of(engine.run(chain(small))), "cpu cpu cpu cpu cpu");
  engine = Engine();
  EXPECT_EQ(gpu.starts, 0);
}

TEST_F(Devices, ALargeJobTakesTheGpuAndStaysThere) {
  EXPECT_EQ(devices_of(engine.run(chain(large), {.threads = 2})),
            "cpu stand-in stand-in stand-in cpu");
  EXPECT_EQ(gpu.used, 0);
}

TEST_F(Devices, AutoLooksForAMissingGpuOnce) {
  gpu.is_present = false;
  EXPECT_EQ(devices_of(engine.run(chain(large), {.threads = 2})), "cpu cpu cpu cpu cpu");
  EXPECT_EQ(gpu.starts, 1);
}

std::string forty_amounts() {
  std::string sweep = "a.amount=100";
  for (int amount = 101; amount < 140; ++amount) sweep += ',' + std::to_string(amount);
  return sweep;
}

TEST_F(Devices, ASweepThatIsSlowerThanDeclaredMovesToTheGpuAfterOneTrial) {
  hooks["slow on the host"] = [](const Dataset&, const Device& device) {
    if (&device == &cpu()) std::this_thread::sleep_for(std::chrono::milliseconds(100));
  };
  const Graph graph{{supply("in", "f=1", 50), add("a", "in", {{"hook", "slow on the host"}})}};
  const Report report = engine.run(expand_sweeps(graph, {forty_amounts()}), {.threads = 4});
  EXPECT_EQ(std::ranges::count(report.nodes, "stand-in", &NodeReport::device), 39);
}

struct NoOptions {};

const Registration maker =
    Declare<NoOptions>("make", "")
        .costs(1, [](const NoOptions&) -> double { return small; })
        .makes([](const NoOptions&, const Device&) { return dataset("f=1", small); });

TEST_F(Devices, DataIsMadeWhereItWillBeUsed) {
  const Graph graph{{{"in", "make"}, add("a", "in"), total("sum", "a")}};
  EXPECT_EQ(devices_of(engine.run(graph)), "cpu cpu cpu");
  const Report report = engine.run(expand_sweeps(graph, {forty_amounts()}), {.threads = 2});
  EXPECT_EQ(report.node("in").device, "stand-in");
}

TEST_F(Devices, TheCacheMakesWayBeforeAGpuCountsAsFull) {
  use_cache(std::size_t{1} << 30);
  gpu.capacity = 3 * large_bytes;
  engine.run(chain(large), {.device = "stand-in"});
  EXPECT_THAT(kept["kept"], ElementsAre("f=4"));
}

}  // namespace
}  // namespace sluice::testing
