#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/device.hpp>
#include <sluice/algorithms/error.hpp>

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>

namespace sluice {
namespace {

class CpuDevice final : public Device {
 public:
  std::string_view name() const override { return "cpu"; }
  std::string description() const override { return fmt::format("{} threads", thread_count()); }
  Memory& memory() const override { return host_memory(); }
  void synchronize() const override {}
};

}  // namespace

const Device& cpu() {
  static const CpuDevice device;
  return device;
}

const std::vector<std::string>& device_names() {
  static const std::vector<std::string> names{"cpu", "cuda", "kokkos"};
  return names;
}

const Device& find_device(std::string_view name) {
  if (name == "cpu") return cpu();
  if (std::ranges::find(device_names(), name) == device_names().end()) {
    throw UsageError(fmt::format("no device is named '{}'; the devices are {}", name,
                                 fmt::join(device_names(), ", ")));
  }

  static std::mutex mutex;
  static std::map<std::string, const Device*, std::less<>> started;
  const std::scoped_lock lock(mutex);
  if (const auto found = started.find(name); found != started.end()) return *found->second;
  try {
    void* module = load_device_module(&started, name);
    auto* start =
        reinterpret_cast<decltype(&sluice_start_device)>(dlsym(module, "sluice_start_device"));
    return *started.emplace(name, start()).first->second;
  } catch (const Error& error) {
    throw Error(
        fmt::format("the device {} is not available: {}; cpu always is", name, error.what()));
  }
}

std::vector<const Device*> available_devices() {
  std::vector<const Device*> devices;
  for (const std::string& name : device_names()) {
    try {
      devices.push_back(&find_device(name));
    } catch (const Error&) {
      continue;
    }
  }
  return devices;
}

void* load_device_module(const void* address, std::string_view device) {
  Dl_info library{};
  dladdr(address, &library);
  std::filesystem::path path = library.dli_fname;
  path.replace_extension(fmt::format("{}.so", device));
  if (!std::filesystem::exists(path)) {
    throw Error(fmt::format("{} was not built", path.filename().string()));
  }
  void* module = dlopen(path.c_str(), RTLD_NOW);
  if (module == nullptr) throw Error(dlerror());
  return module;
}

}  // namespace sluice
