#include <sluice/dataflow/node_type.hpp>

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <sstream>

namespace sluice {
namespace {

namespace fs = std::filesystem;

struct Registry {
  std::mutex mutex;
  std::map<std::string, NodeType, std::less<>> types;
  std::vector<std::string> refused_names;
};

Registry& registry() {
  // Never destroyed: its functions belong to libraries that may be gone by then.
  static auto* const instance = new Registry;
  return *instance;
}

/// libmine.cuda.so is loaded for libmine.so when its device is used, and not before.
bool is_device_module(const fs::path& library) {
  return std::ranges::any_of(device_names(), [&](const std::string& device) {
    return library.stem().extension() == "." + device;
  });
}

std::vector<fs::path> libraries_at(const fs::path& place) {
  std::error_code unreadable;
  if (!fs::is_directory(place, unreadable)) return {place};
  std::vector<fs::path> libraries;
  for (const fs::path& path : fs::directory_iterator(place, unreadable)) {
    if (path.extension() == ".so" && !is_device_module(path)) libraries.push_back(path);
  }
  std::ranges::sort(libraries);
  return libraries;
}

void load_plugin(const fs::path& library, std::vector<std::string>& problems) {
  if (dlopen(fs::absolute(library).c_str(), RTLD_NOW) == nullptr) {
    problems.push_back(fmt::format("a plugin was not loaded: {}", dlerror()));
  }
  const std::scoped_lock lock(registry().mutex);
  for (const std::string& name : std::exchange(registry().refused_names, {})) {
    problems.push_back(
        fmt::format("{} of {} is left out, since that name is taken", name, library.string()));
  }
}

}  // namespace

const Parameter* NodeType::find_parameter(std::string_view key) const {
  const auto found = std::ranges::find(parameters, key, &Parameter::name);
  return found == parameters.end() ? nullptr : &*found;
}

const Port* NodeType::find_port(std::string_view key) const {
  const auto found = std::ranges::find(inputs, key, &Port::name);
  return found == inputs.end() ? nullptr : &*found;
}

Registration::Registration(const NodeType& type) {
  const std::scoped_lock lock(registry().mutex);
  if (!registry().types.try_emplace(type.name, type).second) {
    registry().refused_names.push_back(type.name);
  }
}

const NodeType* find_node_type(std::string_view name) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().types.find(name);
  return found == registry().types.end() ? nullptr : &found->second;
}

std::vector<const NodeType*> node_types() {
  const std::scoped_lock lock(registry().mutex);
  std::vector<const NodeType*> types;
  for (const auto& [name, type] : registry().types) types.push_back(&type);
  return types;
}

std::vector<std::string> node_type_names() {
  std::vector<std::string> names;
  for (const NodeType* type : node_types()) names.push_back(type->name);
  return names;
}

std::vector<std::string> load_plugins(std::string_view search_path) {
  std::vector<std::string> problems;
  std::istringstream places{std::string(search_path)};
  for (std::string place; std::getline(places, place, ':');) {
    if (place.empty()) continue;
    for (const fs::path& library : libraries_at(place)) load_plugin(library, problems);
  }
  return problems;
}

std::vector<std::string> load_plugins() {
  const char* search_path = std::getenv("SLUICE_PLUGIN_PATH");
  return load_plugins(search_path == nullptr ? "" : search_path);
}

}  // namespace sluice
