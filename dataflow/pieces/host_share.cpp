#include <sluice/dataflow/pieces/host_share.hpp>
#include <sluice/dataflow/value.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace sluice::detail {
namespace {

constexpr const char* visible_gpus = "CUDA_VISIBLE_DEVICES";

/// Asking CUDA would start it, which most jobs do without.
std::vector<std::string> gpus_in_sight() {
  if (const char* list = std::getenv(visible_gpus)) return split_list(list);
  std::vector<std::string> gpus;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator("/dev", unreadable)) {
    const std::string name = entry.path().filename();
    const std::string_view stem = "nvidia";
    if (name.starts_with(stem) && parse_number(std::string_view(name).substr(stem.size()))) {
      gpus.push_back(std::to_string(gpus.size()));
    }
  }
  return gpus;
}

}  // namespace

int fair_threads(const cpu_set_t& mine, std::span<const cpu_set_t> all) {
  double cores = 0;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &mine) == 0) continue;
    const auto has_it = [&](const cpu_set_t& other) { return CPU_ISSET(core, &other) != 0; };
    cores += 1.0 / static_cast<double>(std::ranges::count_if(all, has_it));
  }
  return std::max(static_cast<int>(cores + 1e-6), 1);
}

void take_gpu(int rank_on_host) {
  const std::vector<std::string> gpus = gpus_in_sight();
  if (gpus.size() > 1) setenv(visible_gpus, gpus[rank_on_host % gpus.size()].c_str(), 1);
}

}  // namespace sluice::detail
