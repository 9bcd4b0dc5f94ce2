#pragma once

#include <sluice/algorithms/memory.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace sluice {

/// Something that runs worklets. Devices live as long as the process.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::string_view name() const = 0;
  /// The hardware, in a few words.
  virtual std::string description() const = 0;
  /// Where this device's worklets need their arrays.
  virtual Memory& memory() const = 0;
  /// Waits for the work that the calling thread has started, and throws if it failed.
  virtual void synchronize() const = 0;
};

const Device& cpu();

/// The names that find_device knows, whether or not they work on this machine.
const std::vector<std::string>& device_names();

/// Loads and starts a device on first use. Throws UsageError for an unknown name, and Error with
/// the reason if this machine or build cannot run it.
const Device& find_device(std::string_view name);

/// Starts every device that works here.
std::vector<const Device*> available_devices();

/// Loads the library that holds `device`'s counterpart of the code at `address`, which lies beside
/// it: libmine.cuda.so for libmine.so. Returns its dlopen handle. Throws Error.
void* load_device_module(const void* address, std::string_view device);

}  // namespace sluice

/// What a device's back end exports. Throws Error if the hardware is not there.
extern "C" const sluice::Device* sluice_start_device();
