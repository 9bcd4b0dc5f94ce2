// Times the filters beside VTK's, in one process and on the same arrays.

#include "harness.hpp"
#include "job.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <map>

namespace sluice::bench {
namespace {

std::vector<Job>& all_jobs() {
  static std::vector<Job> jobs;
  return jobs;
}

std::map<std::type_index, PeerFinder>& peer_finders() {
  static std::map<std::type_index, PeerFinder> finders;
  return finders;
}

void for_each_array(const Dataset& dataset, const std::function<void(const AnyArray&)>& visit) {
  if (const auto* mesh = std::get_if<Mesh>(&dataset.geometry)) {
    for (const AnyArray& array : std::initializer_list<AnyArray>{
             mesh->points, mesh->cells.connectivity, mesh->cells.offsets, mesh->cells.types}) {
      visit(array);
    }
  }
  if (const auto* grid = std::get_if<CurvilinearGrid>(&dataset.geometry)) visit(grid->points);
  for (const Field& field : dataset.point_fields) visit(field.values);
  for (const Field& field : dataset.cell_fields) visit(field.values);
}

/// Runs a job on a GPU from an input on the host, and brings the output back.
Output run_with_transfers(const Job& job, const Dataset& input, const Device& device) {
  for_each_array(input, [](const AnyArray& array) { array.bytes().write(cpu()); });
  Output output = job.run(input, device);
  if (output.points > 0) {
    for_each_array(*std::static_pointer_cast<const Dataset>(output.data),
                   [](const AnyArray& array) { array.bytes().read(cpu()); });
  }
  return output;
}

void compare_with_peers(const Suite& suite, const Job& job, const Dataset& input, Row& row) {
  const auto finder = peer_finders().find(job.options.type());
  if (finder == peer_finders().end()) return;
  std::string counts;
  for (const Peer& peer : finder->second(input, job.options)) {
    Output sizes;
    const double taken = suite.time([&] {
      Output output = peer.run();
      sizes = {nullptr, output.points, output.cells};
      return output;
    });
    if (row.peer_milliseconds && taken > *row.peer_milliseconds) continue;
    row.peer = peer.name;
    row.peer_milliseconds = taken;
    counts = fmt::format("{} points, {} cells", sizes.points, sizes.cells);
  }
  if (!counts.empty() && counts != row.remark) row.remark += "; peer: " + counts;
}

Row measure(const Suite& suite, const Job& job, const Dataset& input) {
  const Device& device = suite.device();
  Row row{job.name, suite.time([&] { return job.run(input, device); })};
  Output output;
  const std::string kernels = suite.kernel_times([&] { output = job.run(input, device); });
  output = job.run(input, device);
  row.remark = fmt::format("{} points, {} cells", output.points, output.cells);
  output = {};
  if (&device.memory() == &host_memory()) {
    row.target_ratio = job.targets.ratio;
    if (suite.wants_peer()) compare_with_peers(suite, job, input, row);
  } else if (job.targets.gpu_milliseconds) {
    row.target_milliseconds = job.targets.gpu_milliseconds;
    row.remark += fmt::format("; {:.0f} ms with transfers",
                              suite.time([&] { return run_with_transfers(job, input, device); }));
  }
  row.remark += kernels;
  return row;
}

}  // namespace

Output output_of(Dataset dataset) {
  const Id points = dataset.point_count();
  const Id cells = dataset.cell_count();
  return {std::make_shared<Dataset>(std::move(dataset)), points, cells};
}

Output output_of(Table table) {
  const Id rows = table.row_count();
  return {std::make_shared<Table>(std::move(table)), 0, rows};
}

bool add_jobs(const std::vector<Job>& jobs) {
  all_jobs().insert(all_jobs().end(), jobs.begin(), jobs.end());
  return true;
}

bool add_peer_finder(std::type_index options_type, PeerFinder finder) {
  return peer_finders().emplace(options_type, std::move(finder)).second;
}

}  // namespace sluice::bench

int main(int argc, char** argv) {
  using namespace sluice::bench;
  Suite suite(argc, argv);
  return suite.run([&] {
    const bool is_on_host = &suite.device().memory() == &sluice::host_memory();
    if (suite.wants_peer() && is_on_host &&
        dlopen("libsluice_bench_peers.so", RTLD_NOW) == nullptr) {
      fmt::print(stderr, "bench: running without VTK: {}\n", dlerror());
    }
    std::string input_name;
    sluice::Dataset input;
    for (const Job& job : all_jobs()) {
      if (!suite.wants(job.name)) continue;
      if (job.input.name != input_name) {
        input = {};
        input = job.input.make();
        input_name = job.input.name;
      }
      suite.print(measure(suite, job, input));
    }
  });
}
