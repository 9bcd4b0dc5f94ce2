// Parses, compiles and runs any text as a calculator's expression.

#include <sluice/algorithms/error.hpp>
#include <sluice/filters/calculator.hpp>

#include <cstdlib>

namespace sluice {
namespace {

Field field_of(const std::string& name, int components, Id tuples) {
  return {name, Array<float>::copy_of(std::vector<float>(components * tuples, 0.5F)), components};
}

Dataset sample() {
  Field tensor = field_of("S", 6, 2);
  tensor.component_names = {"a", "", "c", "d", "e", "f"};
  return {
      Image{{{2, 1, 1}}},
      {field_of("f", 1, 2), field_of("U", 3, 2), field_of("T", 9, 2), field_of("a b", 2, 2), tensor,
       Field{"i", Array<std::int16_t>::copy_of({1, -1})}, string_field("s", {"p", "q"})},
      {field_of("f", 1, 1), field_of("c", 3, 1)}};
}

}  // namespace
}  // namespace sluice

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const sluice::Dataset dataset = sluice::sample();
  try {
    sluice::calculator(dataset, {std::string(data, size)});
  } catch (const sluice::Error& error) {
    if (std::string_view(error.what()).find("the expression") == std::string_view::npos)
      std::abort();
  }
  return 0;
}
