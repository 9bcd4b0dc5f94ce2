#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/spare_memory.hpp>
#include <sluice/data/host_arrays.hpp>

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <utility>
#include <vector>

namespace sluice {
namespace {

constexpr Id copy_grain = Id{1} << 16;

template <class To, class From>
bool fits(From value) {
  if constexpr (std::is_floating_point_v<To>) {
    return true;
  } else if constexpr (std::is_floating_point_v<From>) {
    return value >= Number{std::numeric_limits<To>::min()} &&
           value <= Number{std::numeric_limits<To>::max()} && value == std::trunc(value);
  } else {
    return std::in_range<To>(value);
  }
}

template <class From, class To>
void convert(const std::byte* source, To* target, Id count) {
  const auto at = [source](Id index) {
    From value;
    std::memcpy(&value, source + index * sizeof(From), sizeof(From));
    return value;
  };
  int misfits = 0;
  for (Id index = 0; index < count; ++index) {
    const From value = at(index);
    misfits |= !fits<To>(value);
    target[index] = std::is_integral_v<From> || fits<To>(value) ? static_cast<To>(value) : To{};
  }
  if (misfits == 0) return;
  Id first = 0;
  while (fits<To>(at(first))) ++first;
  throw Error(fmt::format("the value {} is out of range", +at(first)));
}

void copy_into(const AnyArray& source, std::byte* target, ValueType type, Id shift) {
  const std::byte* values = source.bytes().read(cpu());
  for_each_chunk({"copy", copy_grain}, source.size(), [&](Id begin, Id end) {
    void* chunk = target + begin * size_of(type);
    convert_values(values + begin * size_of(source.type()), source.type(), chunk, type,
                   end - begin);
    if (shift == 0) return;
    with_index_type(type, [&]<class Index>() {
      for (Index& id : std::span(static_cast<Index*>(chunk), end - begin)) {
        id += static_cast<Index>(shift);
      }
    });
  });
}

}  // namespace

std::byte* bytes_for_writing(const AnyArray& array) {
  return array.bytes().write(cpu());
}

void convert_values(const void* source, ValueType from, void* target, ValueType to, Id count) {
  if (count == 0) return;
  if (from == to) {
    std::memcpy(target, source, count * size_of(from));
    return;
  }
  with_value_type(from, [&]<class From>() {
    with_value_type(to, [&]<class To>() {
      convert<From>(static_cast<const std::byte*>(source), static_cast<To*>(target), count);
    });
  });
}

AnyArray converted(const AnyArray& array, ValueType type) {
  if (array.type() == type) return array;
  AnyArray result(type, array.size());
  copy_into(array, bytes_for_writing(result), type, 0);
  return result;
}

AnyArray as_coordinates(const AnyArray& array) {
  return converted(array, common_type(array.type(), ValueType::float32));
}

std::array<AnyArray, 3> in_common_coordinates(std::array<AnyArray, 3> axes) {
  const ValueType type = common_type(common_type(axes), ValueType::float32);
  for (AnyArray& positions : axes) positions = converted(positions, type);
  return axes;
}

ValueType common_type(ValueType a, ValueType b) {
  const auto holds = [](ValueType wide, ValueType narrow) {
    return with_value_type(wide, [&]<class Wide>() {
      return with_value_type(narrow, []<class Narrow>() {
        using W = std::numeric_limits<Wide>;
        using N = std::numeric_limits<Narrow>;
        return W::digits >= N::digits && W::is_signed >= N::is_signed &&
               W::is_integer <= N::is_integer;
      });
    });
  };
  if (holds(a, b)) return a;
  for (int number = 0; number < static_cast<int>(ValueType::float64); ++number) {
    const auto type = static_cast<ValueType>(number);
    if (holds(type, a) && holds(type, b)) return type;
  }
  return ValueType::float64;
}

ValueType common_type(std::span<const AnyArray> arrays) {
  const auto filled = std::ranges::find(arrays, false, &AnyArray::empty);
  ValueType type = (filled == arrays.end() ? arrays.front() : *filled).type();
  for (const AnyArray& array : arrays) {
    if (!array.empty()) type = common_type(type, array.type());
  }
  return type;
}

AnyArray slice(const AnyArray& array, Id first, Id count) {
  if (count == array.size()) return array;
  const std::size_t width = size_of(array.type());
  const auto bytes = array.bytes().host().subspan(first * width, count * width);
  const Lending lending = array.buffer()->may_change() ? Lending::may_change : Lending::frozen;
  return {array.type(), Array<std::byte>::borrow(bytes, array.buffer(), lending).buffer()};
}

AnyArray concatenate(std::vector<AnyArray> parts, std::span<const Id> shifts) {
  if (parts.size() == 1 && (shifts.empty() || shifts[0] == 0)) return parts[0];
  const ValueType type = common_type(parts);
  Id size = 0;
  for (const AnyArray& part : parts) size += part.size();
  AnyArray result(type, size);
  std::byte* target = bytes_for_writing(result);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    copy_into(parts[part], target, type, shifts.empty() ? 0 : shifts[part]);
    const bool is_freed = parts[part].buffer().use_count() == 1 && parts[part].size() >= copy_grain;
    target += std::exchange(parts[part], {}).size() * size_of(type);
    // Kept as spares, the parts would double the peak of joining them.
    if (is_freed) release_spare_host_memory();
  }
  return result;
}

AnyArray interleave(std::span<const AnyArray> columns) {
  const ValueType type = common_type(columns);
  const Id width = std::ssize(columns);
  AnyArray result(type, columns.front().size() * width);
  with_value_type(type, [&]<class T>() {
    T* target = result.as<T>().write(cpu());
    for (Id column = 0; column < width; ++column) {
      const Array<T> values = converted(columns[column], type).as<T>();
      const T* source = values.read(cpu());
      for_each_chunk({"interleave", copy_grain}, values.size(), [&](Id begin, Id end) {
        for (Id row = begin; row < end; ++row) target[row * width + column] = source[row];
      });
    }
  });
  return result;
}

Array<std::uint8_t> repeated(std::uint8_t value, Id count) {
  Array<std::uint8_t> result(count);
  std::ranges::fill(result.host_for_writing(), value);
  return result;
}

}  // namespace sluice
