// A user's filter, as the program finds it on SLUICE_PLUGIN_PATH.

#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/dataflow/declare.hpp>

#include <chrono>
#include <thread>

namespace sluice {
namespace {

struct Options {
  int tenths_of_seconds = 0;
  bool deaf = false;
};

Dataset dawdle(const Dataset& input, const Options& options, const Device&) {
  const Id ticks = 100 * options.tenths_of_seconds;
  for_each_chunk({"dawdle", options.deaf ? ticks : 1}, ticks, [](Id begin, Id end) {
    std::this_thread::sleep_for((end - begin) * std::chrono::milliseconds(1));
  });
  return input;
}

const Registration node =
    Declare<Options>("dawdle", "Takes its time")
        .parameter("tenths_of_seconds", &Options::tenths_of_seconds, "How long one thread takes")
        .parameter("deaf", &Options::deaf, "Never looks for cancellation")
        .runs_on_host()
        .maps(dawdle);

}  // namespace
}  // namespace sluice
