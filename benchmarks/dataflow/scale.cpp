// Whole processes under a memory limit, and on two ranks. The peer is the same job without.

#include "harness.hpp"
#include "process.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

namespace sluice::bench {
namespace {

namespace fs = std::filesystem;

void write_job(const fs::path& folder) {
  std::ofstream(folder / "job.toml") << R"(version = 1
[nodes]
volume = {type = "read", path = "volume.vti"}
surface = {type = "contour", input = "volume", values = 0.1}
mesh = {type = "write", input = "surface", path = "surface.pvtp"}
counts = {type = "histogram", input = "volume", bins = 256}
table = {type = "write", input = "counts", path = "counts.csv"}
)";
}

void make_volume(const fs::path& folder, int side) {
  run_to_success(folder, fmt::format("generate --size {} -o volume.vti --encoding binary", side));
}

void time_limit(Suite& suite, const fs::path& folder, int side, int limit_in_mebibytes,
                std::optional<double> target_ratio = {}) {
  const std::size_t bytes = sizeof(float) * side * side * side;
  const auto name_for = [&](const char* output) {
    return fmt::format("{} MiB under {}M, to {}", bytes >> 20, limit_in_mebibytes, output);
  };
  for (const char* output : {"surface.pvtp", "surface.vtp"}) {
    if (!suite.wants(name_for(output))) continue;
    const std::size_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    if (memory < 2 * bytes || fs::space(folder).available < 2 * bytes) {
      suite.print({.job = name_for(output), .remark = "skipped: too little memory or disk"});
      continue;
    }
    if (!fs::exists(folder / "volume.vti")) make_volume(folder, side);
    double peak = 0;
    const auto time = [&](const std::string& options) {
      peak = 0;
      return suite.median([&] {
        const ProcessCost cost = run_to_success(
            folder,
            fmt::format("run job.toml --device cpu --set mesh.path={} {}", output, options));
        peak = std::max(peak, cost.peak_mebibytes);
        return cost.milliseconds;
      });
    };
    const double in_memory = time("");
    const double peak_in_memory = peak;
    const double limited = time(fmt::format("--memory-limit {}M", limit_in_mebibytes));
    suite.print({.job = name_for(output),
                 .milliseconds = limited,
                 .peer = "in memory",
                 .peer_milliseconds = in_memory,
                 .target_ratio = target_ratio,
                 .remark = fmt::format("peak {:.0f} MiB against {:.0f}{}", peak, peak_in_memory,
                                       peak > limit_in_mebibytes ? " MISSED" : "")});
  }
  fs::remove(folder / "volume.vti");
}

void time_ranks(Suite& suite, const fs::path& folder) {
  const std::string job = "2 ranks of one core, 4096 MiB under 1024M";
  if (!suite.wants(job)) return;
  make_volume(folder, 1024);
  const auto time = [&](int ranks) {
    const std::string launcher = fmt::format("mpirun -n {} -bind-to core", ranks);
    return suite.median([&] {
      return run_to_success(folder, "run job.toml --device cpu --memory-limit 1G", launcher)
          .milliseconds;
    });
  };
  suite.print({.job = job,
               .milliseconds = time(2),
               .peer = "1 rank",
               .peer_milliseconds = time(1),
               .target_ratio = 1.7});
}

}  // namespace
}  // namespace sluice::bench

int main(int argc, char** argv) {
  using namespace sluice::bench;
  Suite suite(argc, argv);
  return run_in_scratch_folder(suite, [&](const fs::path& folder) {
    write_job(folder);
    time_limit(suite, folder, 540, 192);
    time_limit(suite, folder, 1291, 1024, 0.77);
    time_ranks(suite, folder);
  });
}
