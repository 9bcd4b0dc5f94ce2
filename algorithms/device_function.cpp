#include <sluice/algorithms/device_function.hpp>
#include <sluice/algorithms/error.hpp>

#include <fmt/format.h>

#include <map>
#include <mutex>

namespace sluice::detail {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<std::pair<std::string_view, std::string_view>, AnyFunction> functions;
};

Registry& registry() {
  static Registry instance;
  return instance;
}

AnyFunction look_up(std::string_view name, std::string_view device) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().functions.find({name, device});
  return found == registry().functions.end() ? nullptr : found->second;
}

}  // namespace

bool register_function(std::string_view name, std::string_view device, AnyFunction function) {
  const std::scoped_lock lock(registry().mutex);
  return registry().functions.try_emplace({name, device}, function).second;
}

AnyFunction find_function(std::string_view name, const Device& device) {
  if (const AnyFunction function = look_up(name, device.name())) return function;
  // The CPU's version shows which library the function belongs to.
  if (const AnyFunction on_cpu = look_up(name, "cpu")) {
    load_device_module(reinterpret_cast<const void*>(on_cpu), device.name());
  }
  if (const AnyFunction function = look_up(name, device.name())) return function;
  throw Error(fmt::format("{} was not built for the device {}", name, device.name()));
}

}  // namespace sluice::detail
