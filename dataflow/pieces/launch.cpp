#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/dataflow/pieces/host_share.hpp>
#include <sluice/dataflow/pieces/launch.hpp>
#include <sluice/dataflow/pieces/packing.hpp>

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <future>

namespace sluice {
namespace {

/// The first of these variables that is set. They are Hydra's, Open MPI's and srun's.
std::optional<int> launcher_says(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* text = std::getenv(name)) return std::strtol(text, nullptr, 10);
  }
  return std::nullopt;
}

struct Seat {
  int rank;
  int ranks_on_host;
  int threads;
};

/// No value unless the launcher tells all that there is to know without asking the other ranks.
std::optional<Seat> known_seat() {
  const auto rank = launcher_says({"PMI_RANK", "OMPI_COMM_WORLD_RANK"});
  const auto on_host = launcher_says({"MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE"});
  cpu_set_t mine;
  if (!rank || !on_host || sched_getaffinity(0, sizeof mine, &mine) != 0) return {};
  const bool is_unbound = CPU_COUNT(&mine) == sysconf(_SC_NPROCESSORS_ONLN);
  if (!is_unbound && CPU_COUNT(&mine) > 1) return std::nullopt;
  return Seat{*rank, *on_host, std::max(CPU_COUNT(&mine) / *on_host, 1)};
}

Team& start_mpi(int ranks) {
  try {
    static const char in_this_library = 0;
    Team& team = *reinterpret_cast<decltype(&sluice_start_mpi)>(
        dlsym(load_device_module(&in_this_library, "mpi"), "sluice_start_mpi"))();
    if (team.size() == ranks) return team;
    throw Error(fmt::format("MPI sees {}; is the launcher that of another MPI?", team.size()));
  } catch (const Error& error) {
    throw Error(fmt::format("the {} ranks cannot share the run: {}", ranks, error.what()));
  }
}

/// Loading MPI can take half a second, most of it spent waiting for a clock. So a thread of its own
/// starts it, and ends it, and the work goes ahead until the ranks first have something to say.
class LaunchedTeam final : public Team {
 public:
  LaunchedTeam(int ranks, const std::vector<std::string>& command)
      : ranks_(ranks), seat_(known_seat()) {
    detail::take_gpu(
        launcher_says({"MPI_LOCALRANKID", "OMPI_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID"})
            .value_or(0));
    // oneTBB loads libraries when it starts, and would have to wait for MPI's.
    run_with_threads(1, [] { for_each_chunk({"start threads", 1}, 2, [](Id, Id) {}); });
    ending_ = std::async(std::launch::async, [this, command] { return serve(command); });
  }

  int size() const override { return ranks_; }
  int rank() const override {
    if (seat_) return seat_->rank;
    started_.wait();
    return mpi_ != nullptr ? mpi_->rank() : 0;
  }
  int ranks_on_host() const override {
    return seat_ ? seat_->ranks_on_host : mpi().ranks_on_host();
  }
  int threads() const override { return seat_ ? seat_->threads : mpi().threads(); }
  Traffic traffic() const override { return mpi().traffic(); }

  std::vector<Bytes> gather(const Bytes& mine) override { return mpi().gather(mine); }
  Bytes broadcast(const Bytes& mine) override { return mpi().broadcast(mine); }
  Bytes hand_over(int from, const Bytes& mine) override { return mpi().hand_over(from, mine); }

  void check() override {
    if (started_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) mpi().check();
  }

  Ending finish(const Ending& mine) override {
    own_ending_.set_value(mine);
    return ending_.get();
  }

 private:
  Ending serve(const std::vector<std::string>& command) {
    try {
      mpi_ = &start_mpi(ranks_);
      if (unpacked<std::vector<std::string>>(mpi_->broadcast(pack(command))) != command) {
        throw UsageError(
            "the ranks were given different commands; set SLUICE_MPI=off to run each by itself");
      }
      start_.set_value();
    } catch (const std::exception&) {
      start_.set_exception(std::current_exception());
    }
    const Ending mine = told_ending_.get();
    return mpi_ != nullptr ? mpi_->finish(mine) : mine;
  }

  /// Waits, and throws what went wrong with the start.
  Team& mpi() const {
    started_.get();
    return *mpi_;
  }

  int ranks_;
  std::optional<Seat> seat_;
  Team* mpi_ = nullptr;
  std::promise<void> start_;
  std::shared_future<void> started_ = start_.get_future();
  std::promise<Ending> own_ending_;
  std::future<Ending> told_ending_ = own_ending_.get_future();
  std::future<Ending> ending_;
};

}  // namespace

Team& join_team(const std::vector<std::string>& command) {
  const char* setting = std::getenv("SLUICE_MPI");
  const int ranks =
      launcher_says({"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}).value_or(1);
  if (ranks <= 1 || (setting != nullptr && setting == std::string("off"))) return alone();
  // Never destroyed, since that would wait for a `finish` that an exit does not call.
  static auto* const team = new LaunchedTeam(ranks, command);
  return *team;
}

}  // namespace sluice
