#pragma once

#include <sluice/data/dataset.hpp>
#include <sluice/data/table.hpp>

#include <any>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <typeindex>
#include <vector>

namespace sluice::bench {

/// What a run made, kept so that freeing it is not timed.
struct Output {
  std::shared_ptr<const void> data;
  Id points = 0;
  Id cells = 0;
};

Output output_of(Dataset dataset);
Output output_of(Table table);

struct Input {
  /// Jobs that follow each other share an input of the same name.
  std::string name;
  std::function<Dataset()> make;
};

struct Targets {
  /// To the fastest peer, on the CPU.
  double ratio = 2;
  std::optional<double> gpu_milliseconds;
};

struct Job {
  std::string name;
  Input input;
  Targets targets;
  /// The filter's options, by whose type its peers are found.
  std::any options;
  std::function<Output(const Dataset&, const Device&)> run;
};

template <class Result, class Options>
Job job(std::string name, Input input,
        Result (*filter)(const Dataset&, const Options&, const Device&), const Options& options,
        Targets targets = {}) {
  return {std::move(name), std::move(input), targets, options,
          [=](const Dataset& dataset, const Device& device) {
            return output_of(filter(dataset, options, device));
          }};
}

/// For the initialiser of a static in a *_jobs.cpp file. Files run in the order of their names.
bool add_jobs(const std::vector<Job>& jobs);

/// Another program's way to do a job. Each run makes the same output anew.
struct Peer {
  std::string name;
  std::function<Output()> run;
};

using PeerFinder = std::function<std::vector<Peer>(const Dataset&, const std::any& options)>;
bool add_peer_finder(std::type_index options_type, PeerFinder finder);

/// For the initialiser of a static in a *_peers.cpp file. The fastest of the peers is reported.
template <class Options>
bool add_peers(std::vector<Peer> (*peers_for)(const Dataset&, const Options&)) {
  return add_peer_finder(typeid(Options), [=](const Dataset& dataset, const std::any& options) {
    return peers_for(dataset, std::any_cast<const Options&>(options));
  });
}

}  // namespace sluice::bench
