#include <sluice/algorithms/error.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/filters/measure/columns.hpp>
#include <sluice/filters/measure/measure.hpp>

#include <fmt/format.h>

namespace sluice {
namespace {

constexpr Id absent = -1;
constexpr std::size_t columns_per_field = 4;

/// The row of each of the two tables that goes into a row of the result.
using RowPair = std::array<Id, 2>;

bool has_keys(const Table& table) {
  return table.columns.front().name != fixed_column_names[total::cells];
}

/// One column after the other.
Field concatenated(const Field& first, const Field& second) {
  if (first.holds_strings() != second.holds_strings())
    throw Error(fmt::format("{} holds text in one block and numbers in another", first.name));
  if (!first.holds_strings()) return first.with_values(concatenate({first.values, second.values}));
  std::vector<std::string> strings;
  for (const Field* field : {&first, &second}) {
    const auto positions = field->values.as<std::int32_t>();
    for (const std::int32_t at : positions.host()) strings.push_back((*field->strings)[at]);
  }
  return with_sorted_strings(string_field(first.name, std::move(strings)));
}

/// Merges the keys before `middle` with those after it. Both ascend, with NaN last.
template <class T>
std::vector<RowPair> pair_rows(std::span<const T> keys, Id middle) {
  const auto precedes = [&](Id a, Id b) {
    return keys[a] < keys[b] || (std::isnan(keys[b]) && !std::isnan(keys[a]));
  };
  std::vector<RowPair> pairs;
  pairs.reserve(keys.size());
  for (Id a = 0, b = middle, end = std::ssize(keys); a < middle || b < end;) {
    const bool takes_a = a < middle && (b == end || !precedes(b, a));
    const bool takes_b = b < end && (a == middle || !precedes(a, b));
    pairs.push_back({takes_a ? a++ : absent, takes_b ? b++ - middle : absent});
  }
  return pairs;
}

class Combiner {
 public:
  Combiner(const Table& first, const Table& second) {
    if (has_keys(first)) merge_keys(first.columns.front(), second.columns.front());
    add_part(0, first);
    add_part(1, second);
    for (int place = 0; place < total::fixed_count; ++place) {
      const auto sum = [&](Id row, int) { return fixed(row, 0, place) + fixed(row, 1, place); };
      result_.columns.push_back(
          {fixed_column_names[place], is_count(place)
                                          ? make_column<Id>(std::ssize(pairs_), 1, sum)
                                          : make_column<double>(std::ssize(pairs_), 1, sum)});
    }
    weigh_rows();
    for (const Part& part : parts_) {
      for (std::size_t at = 0; at < part.of_fields.size(); at += columns_per_field) {
        if (find_field(result_.columns, part.of_fields[at].name) == nullptr)
          add_field(std::span(part.of_fields).subspan(at, columns_per_field));
      }
    }
  }

  const Table& result() const { return result_; }

 private:
  struct Part {
    std::array<Array<double>, total::fixed_count> fixed_columns;
    std::array<const double*, total::fixed_count> fixed;
    Fields of_fields;
  };

  /// How a row's integrals combine.
  struct Weighing {
    double weight;
    /// Whether a part has cells of the dimension that counts.
    std::array<bool, 2> takes_part;
  };

  void merge_keys(const Field& first, const Field& second) {
    const Field keys = concatenated(first, second);
    const Id middle = first.tuple_count();
    pairs_ = with_value_type(keys.values.type(), [&]<class T>() {
      return pair_rows(keys.values.as<T>().host(), middle);
    });
    std::vector<Id> sources(pairs_.size());
    std::ranges::transform(pairs_, sources.begin(), [&](const RowPair& pair) {
      return pair[0] != absent ? pair[0] : middle + pair[1];
    });
    result_.columns.push_back(keys.with_values(values_at(keys.values, sources)));
  }

  void add_part(int side, const Table& table) {
    Part& part = parts_[side];
    auto column = table.columns.begin() + (has_keys(table) ? 1 : 0);
    for (int place = 0; place < total::fixed_count; ++place, ++column) {
      part.fixed_columns[place] = converted(column->values, ValueType::float64).as<double>();
      part.fixed[place] = part.fixed_columns[place].read(cpu());
    }
    part.of_fields.assign(column, table.columns.end());
  }

  double fixed(Id row, int side, int place) const {
    return pairs_[row][side] == absent ? 0 : parts_[side].fixed[place][pairs_[row][side]];
  }

  void weigh_rows() {
    weighings_.resize(pairs_.size());
    for (Id row = 0; row < std::ssize(pairs_); ++row) {
      std::array<double, total::volume + 1> sizes{};
      for (int place = 0; place <= total::volume; ++place)
        sizes[place] = fixed(row, 0, place) + fixed(row, 1, place);
      const int dimension = total::dimension_of(sizes.data());
      weighings_[row] = {sizes[dimension],
                         {fixed(row, 0, dimension) != 0, fixed(row, 1, dimension) != 0}};
    }
  }

  /// Gives `(row, side, component)` from the parts' columns that have the name of `model`.
  auto reader_of(const Field& model) const {
    std::array<const double*, 2> values{};
    for (int side = 0; side < 2; ++side) {
      const Field* column = find_field(parts_[side].of_fields, model.name);
      if (column == nullptr) continue;
      if (column->components != model.components) {
        throw Error(fmt::format("{} has {} components in one block and {} in another",
                                model.name.substr(0, model.name.rfind('_')), model.components,
                                column->components));
      }
      values[side] = column->values.as<double>().read(cpu());
    }
    return [this, values, components = model.components](Id row, int side, int component) {
      const Id own = pairs_[row][side];
      return own == absent || values[side] == nullptr ? not_a_number
                                                      : values[side][own * components + component];
    };
  }

  /// `models` are a field's minimum, maximum, mean and integral in one of the parts.
  void add_field(std::span<const Field> models) {
    const auto min = reader_of(models[0]);
    const auto max = reader_of(models[1]);
    const auto integral = reader_of(models[3]);
    const auto sum = [&](Id row, int n) {
      const auto [first, second] = weighings_[row].takes_part;
      return (first ? integral(row, 0, n) : 0) + (second ? integral(row, 1, n) : 0);
    };
    const auto add = [&](const Field& model, const auto& number) {
      result_.columns.push_back(
          model.with_values(make_column<double>(std::ssize(pairs_), model.components, number)));
    };
    add(models[0], [&](Id row, int n) { return std::fmin(min(row, 0, n), min(row, 1, n)); });
    add(models[1], [&](Id row, int n) { return std::fmax(max(row, 0, n), max(row, 1, n)); });
    add(models[2], [&](Id row, int n) { return sum(row, n) / weighings_[row].weight; });
    add(models[3], sum);
  }

  std::array<Part, 2> parts_{};
  std::vector<RowPair> pairs_{RowPair{0, 0}};
  std::vector<Weighing> weighings_;
  Table result_;
};

}  // namespace

Table combine_measures(const Table& first, const Table& second) {
  // Without rows a table's keys may be of any type. It serves only for its columns.
  if (first.row_count() == 0 && second.row_count() == 0)
    return first.columns.size() < second.columns.size() ? second : first;
  if (first.row_count() == 0) return second;
  if (second.row_count() == 0) return first;
  return Combiner(first, second).result();
}

}  // namespace sluice
