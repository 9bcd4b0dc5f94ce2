#include <sluice/io/common/messages.hpp>
#include <sluice/io/vtk/filters/stock_filter.hpp>

#include <map>

namespace sluice::io {
namespace {

/// Filled while the module loads, and only read afterwards.
std::map<std::type_index, StockRunner>& runners() {
  static std::map<std::type_index, StockRunner> all;
  return all;
}

}  // namespace

void add_stock_runner(std::type_index options_type, StockRunner runner) {
  runners().emplace(options_type, std::move(runner));
}

const StockRunner& stock_runner(std::type_index options_type) {
  try {
    [[maybe_unused]] static void* const module = load_device_module(&runners(), "vtk");
  } catch (const Error& error) {
    fail("this filter needs a Sluice that is built with VTK: {}", error.what());
  }
  return runners().at(options_type);
}

}  // namespace sluice::io
