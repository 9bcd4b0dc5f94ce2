// Every exchange begins with a roll call, which a rank that has failed answers too, so no rank is
// ever left waiting in an operation that another will not join.

#include <sluice/dataflow/pieces/host_share.hpp>
#include <sluice/dataflow/pieces/team.hpp>

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <numeric>
#include <thread>

namespace sluice::detail {
namespace {

using namespace std::chrono_literals;

constexpr int alarm_tag = 1;
constexpr int data_tag = 2;

/// MPI's own wait spins, and would take a shared core from a rank that still has work.
void wait_for(MPI_Request& request) {
  const auto start = std::chrono::steady_clock::now();
  for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), is_done == 0;) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited < 100us) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 16, 1ms));
    }
  }
}

/// MPI counts in int.
void in_stretches(Id size, FunctionRef<void(Id first, int count)> transfer) {
  constexpr Id longest = Id{64} << 20;
  for (Id first = 0; first < size; first += longest) {
    transfer(first, static_cast<int>(std::min(longest, size - first)));
  }
}

class MpiTeam final : public Team {
 public:
  MpiTeam() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED) throw Error("this MPI does not allow threads");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    share_host();
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  int ranks_on_host() const override { return ranks_on_host_; }
  int threads() const override { return threads_; }
  Traffic traffic() const override { return traffic_; }

  std::vector<Bytes> gather(const Bytes& mine) override {
    const Id total = call_roll(mine.size());
    if (total > INT_MAX) throw Error("the ranks have over 2 GiB of tables between them");
    Bytes all(leads() ? total : 0);
    std::byte* target = all.write(cpu());
    std::vector<int> sizes(leads() ? size_ : 0);
    std::vector<int> starts(sizes.size());
    const int size = static_cast<int>(mine.size());
    call_roll();
    MPI_Gather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, 0, MPI_COMM_WORLD);
    std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
    MPI_Gatherv(mine.read(cpu()), size, MPI_BYTE, target, sizes.data(), starts.data(), MPI_BYTE, 0,
                MPI_COMM_WORLD);
    count(2, leads() ? 0 : size);
    std::vector<Bytes> messages;
    messages.reserve(sizes.size());
    for (std::size_t from = 0; from < sizes.size(); ++from) {
      messages.push_back(Bytes::copy_of(all.host().subspan(starts[from], sizes[from])));
    }
    return messages;
  }

  Bytes broadcast(const Bytes& mine) override {
    const Id size = call_roll(leads() ? mine.size() : 0);
    if (size == 0) return {};
    Bytes message = leads() ? mine : Bytes(size);
    std::byte* data = leads() ? const_cast<std::byte*>(mine.read(cpu())) : message.write(cpu());
    call_roll();
    in_stretches(size, [&](Id first, int bytes) {
      MPI_Bcast(data + first, bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
      count(1, leads() ? bytes : 0);
    });
    return message;
  }

  Bytes hand_over(int from, const Bytes& mine) override {
    const Id size = call_roll(rank_ == from ? mine.size() : 0);
    Bytes message(leads() ? size : 0);
    std::byte* target = message.write(cpu());
    call_roll();
    if (!leads() && rank_ != from) return {};
    in_stretches(size, [&](Id first, int bytes) {
      if (leads()) {
        MPI_Recv(target + first, bytes, MPI_BYTE, from, data_tag, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
      } else {
        MPI_Send(mine.read(cpu()) + first, bytes, MPI_BYTE, 0, data_tag, MPI_COMM_WORLD);
      }
      count(1, leads() ? 0 : bytes);
    });
    return message;
  }

  void check() override {
    if (is_alarmed()) throw TeamFailed();
  }

  Ending finish(const Ending& mine) override {
    // What fails after word of another failure is most likely its consequence.
    const bool is_cause = mine.status != 0 && causes_ == 0 && !is_alarmed();
    std::vector<MPI_Request> alarms;
    for (int other = 0; is_cause && other < size_; ++other) {
      if (other == rank_) continue;
      MPI_Isend(nullptr, 0, MPI_BYTE, other, alarm_tag, MPI_COMM_WORLD, &alarms.emplace_back());
    }
    if (causes_ == 0) answer_roll(0, is_cause);
    for (Id alarm = is_cause ? 1 : 0; alarm < causes_; ++alarm) {
      MPI_Recv(nullptr, 0, MPI_BYTE, MPI_ANY_SOURCE, alarm_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Waitall(static_cast<int>(alarms.size()), alarms.data(), MPI_STATUSES_IGNORE);
    Ending ending = causes_ > 0 ? first_failure(mine, is_cause) : mine;
    MPI_Finalize();
    return ending;
  }

 private:
  void share_host() {
    MPI_Comm host = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &ranks_on_host_);
    cpu_set_t mine;
    CPU_ZERO(&mine);
    sched_getaffinity(0, sizeof mine, &mine);
    std::vector<cpu_set_t> all(ranks_on_host_);
    MPI_Allgather(&mine, sizeof mine, MPI_BYTE, all.data(), sizeof mine, MPI_BYTE, host);
    MPI_Comm_free(&host);
    threads_ = fair_threads(mine, all);
  }

  /// Returns the sum of the ranks' amounts, and counts those that have failed.
  Id answer_roll(Id amount, bool has_failed) {
    std::array<std::int64_t, 2> sums{amount, has_failed ? 1 : 0};
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, sums.data(), 2, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD, &request);
    wait_for(request);
    count(1, sizeof sums);  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker): MPI_Test has ended it
    causes_ = sums[1];
    return sums[0];
  }

  Id call_roll(Id amount = 0) {
    const Id sum = causes_ == 0 ? answer_roll(amount, false) : 0;
    if (causes_ > 0) throw TeamFailed();
    return sum;
  }

  static bool is_alarmed() {
    int has_come = 0;
    // The first call may only fetch the message.
    for (int tries = 0; tries < 2 && has_come == 0; ++tries) {
      MPI_Iprobe(MPI_ANY_SOURCE, alarm_tag, MPI_COMM_WORLD, &has_come, MPI_STATUS_IGNORE);
    }
    return has_come != 0;
  }

  Ending first_failure(Ending mine, bool is_cause) const {
    int first = is_cause ? rank_ : size_;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    std::array head{mine.status, static_cast<int>(mine.message.size())};
    MPI_Bcast(head.data(), 2, MPI_INT, first, MPI_COMM_WORLD);
    mine.message.resize(head[1]);
    MPI_Bcast(mine.message.data(), head[1], MPI_CHAR, first, MPI_COMM_WORLD);
    return {head[0], mine.message};
  }

  void count(Id messages, Id bytes) {
    traffic_.messages += messages;
    traffic_.bytes += bytes;
  }

  int rank_ = 0;
  int size_ = 1;
  int ranks_on_host_ = 1;
  int threads_ = 0;
  /// How many ranks had failed at the last roll call. There is none after that.
  Id causes_ = 0;
  Traffic traffic_;
};

}  // namespace
}  // namespace sluice::detail

sluice::Team* sluice_start_mpi() {
  static sluice::detail::MpiTeam team;
  return &team;
}
