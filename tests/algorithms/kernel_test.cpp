#include "kernel_test.hpp"

namespace sluice::testing {
namespace {

std::vector<KernelTest>& kernel_tests() {
  static std::vector<KernelTest> tests;
  return tests;
}

class FunctionTest : public ::testing::Test {
 public:
  explicit FunctionTest(void (*body)()) : body_(body) {}

 private:
  void TestBody() override { body_(); }

  void (*body_)();
};

}  // namespace

bool add_kernel_test(const KernelTest& test) {
  kernel_tests().push_back(test);
  return true;
}

void register_kernel_tests(const Device& device) {
  if (&device != &cpu()) {
    load_device_module(reinterpret_cast<const void*>(&add_kernel_test), device.name());
  }
  for (const KernelTest& test : kernel_tests()) {
    if (test.device != device.name()) continue;
    ::testing::RegisterTest((test.device + "/" + test.suite).c_str(), test.name, nullptr, nullptr,
                            test.file, test.line,
                            [body = test.body] { return new FunctionTest(body); });
  }
}

const std::vector<Id>& awkward_sizes() {
  static const std::vector<Id> sizes = [] {
    std::vector<Id> all{0, 1, 2, 3, 5, 1000, 300007};
    for (Id power = 8; power <= 65536; power *= 2)
      all.insert(all.end(), {power - 1, power, power + 1});
    // CUB's tiles are multiples of 128 that depend on the types and the GPU.
    for (Id tile = 3 * 128; tile <= 72 * 128; tile += 128) all.insert(all.end(), {tile, tile + 1});
    return all;
  }();
  return sizes;
}

std::string error_of(FunctionRef<void()> work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace sluice::testing
