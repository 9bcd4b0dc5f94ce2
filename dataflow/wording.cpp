#include <sluice/dataflow/wording.hpp>

#include <fmt/format.h>

namespace sluice {

std::string grouped(Id count) {
  return fmt::to_string(fmt::group_digits(count));
}

std::string counted(Id count, std::string_view thing) {
  return fmt::format("{} {}{}", grouped(count), thing, count == 1 ? "" : "s");
}

std::string describe(const DataSize& size) {
  if (size.blocks == 0 && size.rows > 0) return counted(size.rows, "row");
  return fmt::format("{}{}, {}", size.blocks > 1 ? counted(size.blocks, "block") + ", " : "",
                     counted(size.points, "point"), counted(size.cells, "cell"));
}

std::string describe(const Extremes& range, ValueType type) {
  if (range.empty()) return "no finite value";
  return fmt::format("{} to {}", format_number(range.min, type), format_number(range.max, type));
}

std::string duration(double seconds) {
  return seconds < 0.9995 ? fmt::format("{:.{}f} ms", seconds * 1e3, seconds < 0.01 ? 1 : 0)
                          : fmt::format("{:.2f} s", seconds);
}

}  // namespace sluice
