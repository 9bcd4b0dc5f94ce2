#pragma once

#include <sluice/algorithms/array.hpp>
#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/function_ref.hpp>

#include <string>
#include <vector>

namespace sluice {

using Bytes = Array<std::byte>;

/// Another rank has failed. Team::finish says how.
class TeamFailed : public Cancelled {};

/// How a program ends.
struct Ending {
  int status = 0;
  std::string message;
};

/// What one rank has sent.
struct Traffic {
  Id bytes = 0;
  /// Collective operations and transfers that it took part in.
  Id messages = 0;
};

/// The processes that share a run. Rank 0 leads. This class itself is a process on its own.
///
/// All ranks call `gather`, `broadcast` and `hand_over` in the same order, one thread at a time. A
/// rank that fails calls `finish` instead, and then those throw TeamFailed on all the others.
class Team {
 public:
  virtual ~Team() = default;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }
  /// How many ranks, this one included, share its host's memory.
  virtual int ranks_on_host() const { return 1; }
  /// Its share of the host's cores; 0 for all.
  virtual int threads() const { return 0; }
  virtual Traffic traffic() const { return {}; }

  /// For short messages. The leader gets every rank's, and the others none.
  virtual std::vector<Bytes> gather(const Bytes& mine) { return {mine}; }
  /// Everyone gets the leader's.
  virtual Bytes broadcast(const Bytes& mine) { return mine; }
  /// For a message of any length. The leader gets that of one rank.
  virtual Bytes hand_over(int /*from*/, const Bytes& mine) { return mine; }
  /// Throws TeamFailed if word has come of a failure. It does not wait.
  virtual void check() {}

  /// Every rank's last call. Returns the ending of the first that failed, if any did.
  virtual Ending finish(const Ending& mine) { return mine; }

  bool leads() const { return rank() == 0; }
  /// Returns once all ranks have come here.
  void meet() { broadcast({}); }
  /// Calls `take` on the leader for each message of rank after rank. It holds few at a time.
  void collect(std::vector<Bytes> mine, FunctionRef<void(const Bytes&)> take);
};

/// A process on its own.
Team& alone();

}  // namespace sluice

/// What the MPI module exports.
extern "C" sluice::Team* sluice_start_mpi();
