#pragma once

#include <sluice/dataflow/engine.hpp>
#include <sluice/dataflow/source.hpp>

#include <atomic>

// Results are shared with the engine's cache, and NumPy sees them read-only. VTK and PyTorch have
// no read-only arrays, so an array that is handed to them is *exposed*: the cache forgets it, and
// from then on it counts as memory that may change.

namespace sluice::python {

/// The engine that all nodes share.
Engine& engine();

/// The array itself; or if it is exposed, one that borrows it from where it was exposed.
AnyArray as_it_stands(const AnyArray& array);

/// Returns the array's address in `device`'s memory, where it may be changed from now on.
void* expose(const AnyArray& array, const Device& device);

/// What a Python object holds: a result, or the caller's arrays. A mesh can enter a graph.
class HeldData final : public Source {
 public:
  HeldData(Data data, std::string device, bool is_valid)
      : data_(std::move(data)), device_(std::move(device)), is_valid_(is_valid) {}

  /// With each array as it stands.
  Data data() const;
  /// The same, having exposed its arrays on the host.
  Data exposed() const;
  /// Where the arrays lie.
  const std::string& device() const { return device_; }
  bool is_valid() const { return is_valid_; }

  std::optional<std::string> fingerprint(std::size_t step) const override;
  /// Validates the mesh the first time, and each time if it may have changed.
  Block read(const ReadRequest& request) const override;

 private:
  static inline std::atomic<std::uint64_t> last_serial = 0;

  Data data_;
  std::string device_;
  mutable std::atomic<bool> is_valid_;
  std::uint64_t serial_ = ++last_serial;
};

/// The classes Data and Array of sluice._core.
struct DataHandle {
  DataHandle(Data data, std::string device, bool is_valid)
      : held(std::make_shared<HeldData>(std::move(data), std::move(device), is_valid)) {}

  std::shared_ptr<const HeldData> held;
};

struct ArrayHandle {
  AnyArray values;
  std::string device = "cpu";
};

}  // namespace sluice::python
