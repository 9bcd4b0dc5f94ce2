#pragma once

#include <sluice/data/field_choice.hpp>
#include <sluice/dataflow/port.hpp>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace sluice {

/// Takes a remark for the user.
using NoteSink = std::function<void(const std::string&)>;

struct ReadRequest {
  std::size_t step = 0;
  /// The fields that are needed; more do no harm. An empty name stands for the default field, and
  /// for every field if there is none.
  FieldNames fields;
  NoteSink note;
  /// Makes one mesh of a file's pieces if ghosts or global ids say how they meet, as a filter needs
  /// it. Otherwise they stay as they are stored.
  bool welds = false;
};

class Division;

/// Data that enters a graph from outside. Several threads may read steps at once.
class Source {
 public:
  virtual ~Source() = default;

  /// The time of each step, ascending; empty if the data is not a series.
  virtual std::vector<double> times() const { return {}; }
  /// The files that a step comes from. A run does not replace them.
  virtual std::vector<std::filesystem::path> files(std::size_t /*step*/) const { return {}; }
  /// Text that is the same for as long as the step's data is; no value if there is no telling.
  /// Unless overridden, it is made from the state of `files`.
  virtual std::optional<std::string> fingerprint(std::size_t step) const;
  virtual Block read(const ReadRequest& request) const = 0;
  /// A way to read a step piece by piece; null if it can only be read whole.
  virtual std::shared_ptr<Division> divide(const ReadRequest& /*request*/) const { return nullptr; }
};

/// A source of data that is in memory: one step, or a step for each of `times`. Nothing is cached
/// of arrays that were lent as Lending::may_change.
std::shared_ptr<const Source> memory_source(std::vector<Block> steps,
                                            std::vector<double> times = {});

}  // namespace sluice
