// Each primitive beside the fastest of its peers, on 2^26 values on a GPU and 2^24 on the host.

#include "harness.hpp"
#include "workload.hpp"

namespace sluice::bench {
namespace {

std::map<std::string, Jobs> peers_on(const Device& device, Workload& work) {
#ifdef SLUICE_HAS_CUDA_TOOLKIT
  if (device.name() == "cuda") return {{"CUB", cub_jobs(work, device)}};
  if (&device == &cpu()) {
    return {{"std::execution::par", standard_jobs(work)}, {"Thrust on TBB", thrust_jobs(work)}};
  }
#endif
  if (&device == &cpu()) return {{"std::execution::par", standard_jobs(work)}};
  return {};
}

double target_ratio(const Device& device, const std::string& job) {
  if (&device != &cpu()) return 0.91;
  const bool sorts_numbers = job.starts_with("sort") && job != "sort by comparison";
  return sorts_numbers || job == "copy-if" ? 2 : 1;
}

void run_jobs(Suite& suite) {
  const Device& device = suite.device();
  Workload work(Id{1} << (&device.memory() == &host_memory() ? 24 : 26));
  const auto peers = suite.wants_peer() ? peers_on(device, work) : std::map<std::string, Jobs>{};
  const auto time = [&](const std::string& name, const std::function<void()>& job) {
    return suite.median([&] {
      if (name.starts_with("sort")) work.shuffle(device);
      const auto start = std::chrono::steady_clock::now();
      job();
      device.synchronize();
      return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
          .count();
    });
  };

  for (const auto& [name, job] : sluice_jobs_on(device, work)) {
    if (!suite.wants(name)) continue;
    // Once beforehand, so that the inputs are on the device.
    work.shuffle(device);
    job();
    Row row{
        .job = name, .milliseconds = time(name, job), .target_ratio = target_ratio(device, name)};
    for (const auto& [peer, jobs] : peers) {
      if (!jobs.contains(name)) continue;
      const double taken = time(name, jobs.at(name));
      if (taken >= row.peer_milliseconds.value_or(2 * taken)) continue;
      row.peer = peer;
      row.peer_milliseconds = taken;
    }
    suite.print(row);
  }
}

}  // namespace
}  // namespace sluice::bench

int main(int argc, char** argv) {
  sluice::bench::Suite suite(argc, argv);
  return suite.run([&] { sluice::bench::run_jobs(suite); });
}
