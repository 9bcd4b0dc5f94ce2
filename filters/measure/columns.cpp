#include <sluice/filters/measure/columns.hpp>

#include <map>

namespace sluice {

AnyArray values_at(const AnyArray& values, std::span<const Id> positions) {
  return with_value_type(values.type(), [&]<class T>() -> AnyArray {
    const T* in = values.as<T>().read(cpu());
    Array<T> result(std::ssize(positions));
    std::ranges::transform(positions, result.write(cpu()), [&](Id at) { return in[at]; });
    return result;
  });
}

Field with_sorted_strings(const Field& field) {
  std::map<std::string_view, std::int32_t> ranks;
  for (const std::string& text : *field.strings) ranks.try_emplace(text);
  std::vector<std::string> sorted;
  for (auto& [text, rank] : ranks) {
    rank = static_cast<std::int32_t>(sorted.size());
    sorted.emplace_back(text);
  }
  std::vector<std::int32_t> old_to_new;
  old_to_new.reserve(field.strings->size());
  for (const std::string& text : *field.strings) old_to_new.push_back(ranks[text]);

  Array<std::int32_t> positions(field.values.size());
  std::ranges::transform(field.values.as<std::int32_t>().host(), positions.write(cpu()),
                         [&](std::int32_t old) { return old_to_new[old]; });
  Field result = field.with_values(positions);
  result.strings = std::make_shared<const std::vector<std::string>>(std::move(sorted));
  return result;
}

}  // namespace sluice
