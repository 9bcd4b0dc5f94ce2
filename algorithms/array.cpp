#include <sluice/algorithms/array.hpp>
#include <sluice/algorithms/error.hpp>

#include <fmt/format.h>

namespace sluice {

std::shared_ptr<Buffer> detail::make_buffer(Id size, std::size_t element_bytes) {
  if (size < 0 || size > INT64_MAX / 2 / static_cast<Id>(element_bytes)) {
    throw OutOfMemory(fmt::format("out of memory: no room for an array of {} values", size));
  }
  return std::make_shared<Buffer>(static_cast<std::size_t>(size) * element_bytes);
}

Number AnyArray::value_at(Id index) const {
  return with_value_type(type_, [&]<class T>() -> Number { return as<T>().value_at(index); });
}

void AnyArray::require_type(ValueType wanted) const {
  if (wanted != type_ && !empty()) {
    throw Error(fmt::format("an array of {} was used as {}", name_of(type_), name_of(wanted)));
  }
}

}  // namespace sluice
