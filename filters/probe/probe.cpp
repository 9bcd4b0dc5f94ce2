#include <sluice/algorithms/error.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/filters/common/real_values.hpp>
#include <sluice/filters/probe/probe_kernels.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstring>

namespace sluice {
namespace {

using Blocks = std::span<const Dataset* const>;
using Strings = std::vector<std::string>;

constexpr Id most_samples = 100'000'000;
constexpr std::array associations{Association::point, Association::cell};

bool is_sampled(const Field& field) {
  return field.name != ghost::field_name && field.role != Role::higher_order_degrees &&
         field.role != Role::rational_weights;
}

void include_field(std::vector<ProbeColumn>& columns, Association association, const Field& field) {
  auto found = std::ranges::find_if(columns, [&](const ProbeColumn& column) {
    return column.association == association && column.source == field.name;
  });
  const ValueType type =
      field.holds_strings() ? ValueType::int32 : real_type_for(field.values.type());
  if (found == columns.end()) {
    found = columns.insert(found, {association, field.name, field.with_values({type, 0})});
    if (field.holds_strings()) found->field.strings = std::make_shared<const Strings>(1);
  }
  Field& column = found->field;
  if (column.components != field.components || column.holds_strings() != field.holds_strings()) {
    throw Error(fmt::format("the blocks differ in what kind of field {} is; leave it out of carry",
                            field.name));
  }
  if (type == ValueType::float64) column.values = {type, 0};
  if (!field.holds_strings()) return;
  Strings strings = *column.strings;
  strings.insert(strings.end(), field.strings->begin(), field.strings->end());
  column.strings = std::make_shared<const Strings>(std::move(strings));
}

/// A name that is taken gets point: or cell: before it. Of the roles, those of quantities stay.
void name_columns(std::vector<ProbeColumn>& columns, std::set<std::string> taken) {
  std::set<Role> free{Role::scalars, Role::vectors, Role::tensors, Role::texture_coordinates};
  for (auto& [association, source, field] : columns) {
    while (!taken.insert(field.name).second) {
      field.name.insert(0, association == Association::point ? "point:" : "cell:");
    }
    if (free.erase(field.role) == 0) field.role = Role::none;
  }
}

std::vector<ProbeColumn> columns_of(Blocks blocks, const FieldNames& carry) {
  std::vector<ProbeColumn> columns;
  Dataset every_field;
  for (const Association association : associations) {
    Fields& all =
        association == Association::point ? every_field.point_fields : every_field.cell_fields;
    for (const Dataset* block : blocks) {
      for (const Field& field : block->fields(association)) {
        set_field(all, field);
        if (is_sampled(field) && carry.contains(association, field.name)) {
          include_field(columns, association, field);
        }
      }
    }
  }
  keep_fields(every_field, carry);
  return columns;
}

/// The coordinates if they are wanted, the fields, and `valid`.
Fields sample(Blocks blocks, Blocks at, const SampleOptions& options, bool wants_coordinates,
              const Device& device) {
  ProbeRequest request{.columns = columns_of(blocks, options.carry),
                       .tolerance = options.tolerance,
                       .wants_coordinates = wants_coordinates};
  name_columns(request.columns, wants_coordinates
                                    ? std::set<std::string>{"distance", "x", "y", "z", "valid"}
                                    : std::set<std::string>{"valid"});
  for (const Dataset* block : blocks) request.blocks.push_back(*block);
  Id count = 0;
  for (const Dataset* places : at) {
    if (places->point_count() > 0) request.places.push_back(places->geometry);
    count += places->point_count();
  }
  for (ProbeColumn& column : request.columns) {
    column.field.values = {column.field.values.type(), count * column.field.components};
  }
  const Probed probed = count > 0 ? probe_on(device, request) : Probed();
  Fields fields;
  for (int axis = 0; axis < 3 && wants_coordinates; ++axis) {
    fields.push_back({std::string(1, "xyz"[axis]), probed.coordinates[axis]});
  }
  for (const ProbeColumn& column : request.columns) fields.push_back(column.field);
  fields.push_back({"valid", probed.valid});
  return fields;
}

/// `first`, with the rows that are not valid there taken from `second`.
Field first_valid(const Field& first, const Field& second, std::span<const std::uint8_t> is_valid) {
  Field result = first;
  std::vector<AnyArray> parts{first.values, second.values};
  const std::array<Id, 2> shifts{0, first.holds_strings() ? std::ssize(*first.strings) : 0};
  const AnyArray both = concatenate(parts, std::span(shifts).first(first.holds_strings() ? 2 : 0));
  if (first.holds_strings()) {
    Strings strings = *first.strings;
    strings.insert(strings.end(), second.strings->begin(), second.strings->end());
    result.strings = std::make_shared<const Strings>(std::move(strings));
  }
  result.values = AnyArray(both.type(), first.values.size());
  const std::size_t width = size_of(both.type()) * first.components;
  const std::byte* in = both.bytes().read(cpu());
  std::byte* out = bytes_for_writing(result.values);
  for (std::size_t row = 0; row < is_valid.size(); ++row) {
    const std::size_t from = is_valid[row] != 0 ? row : row + is_valid.size();
    std::memcpy(out + row * width, in + from * width, width);
  }
  return result;
}

}  // namespace

void check(const SampleOptions& options) {
  const double tolerance = options.tolerance.value_or(0);
  if (!std::isfinite(tolerance) || tolerance < 0) {
    throw UsageError(fmt::format("tolerance must be a finite distance, not {}", tolerance));
  }
}

void check(const ProbeOptions& options) {
  check(static_cast<const SampleOptions&>(options));
  if (options.samples < 1 || options.samples > most_samples) {
    throw UsageError(
        fmt::format("samples must be from 1 to {}, not {}", most_samples, options.samples));
  }
  const auto is_finite = [](double coordinate) { return std::isfinite(coordinate); };
  if (options.line && !std::ranges::all_of(*options.line, is_finite)) {
    throw UsageError(fmt::format("line must be finite, not {}", fmt::join(*options.line, ",")));
  }
}

Table probe(Blocks blocks, const ProbeOptions& options, const Device& device) {
  check(options);
  if (!options.line)
    throw UsageError("give line, as x,y,z of one end and then of the other, or at");
  const std::array<double, 6>& ends = *options.line;
  const double length = std::hypot(ends[3] - ends[0], ends[4] - ends[1], ends[5] - ends[2]);
  const auto steps = static_cast<double>(std::max<Id>(options.samples - 1, 1));
  Array<double> points(3 * options.samples);
  Array<double> distances(options.samples);
  double* point = points.write(cpu());
  double* distance = distances.write(cpu());
  for (Id sample = 0; sample < options.samples; ++sample) {
    // Dividing last gives round numbers where a user expects them.
    const auto along = [&, step = static_cast<double>(sample)](double from, double to) {
      return step == steps ? to : from + (to - from) * step / steps;
    };
    *distance++ = along(0, length);
    for (int axis = 0; axis < 3; ++axis) *point++ = along(ends[axis], ends[3 + axis]);
  }
  const Dataset line{Mesh{points}};
  Table table = probe(blocks, std::array{&line}, options, device);
  table.columns.insert(table.columns.begin(), {"distance", distances});
  return table;
}

Table probe(Blocks blocks, Blocks at, const SampleOptions& options, const Device& device) {
  check(options);
  return {sample(blocks, at, options, true, device)};
}

std::vector<Dataset> resample(Blocks blocks, Blocks at, const SampleOptions& options,
                              const Device& device) {
  check(options);
  const Fields samples = sample(blocks, at, options, false, device);
  std::vector<Dataset> results;
  Id first = 0;
  for (const Dataset* places : at) {
    Dataset& result = results.emplace_back(*places);
    const Id count = result.point_count();
    for (Field field : samples) {
      if (at.size() > 1) {
        field.values = slice(field.values, first * field.components, count * field.components);
      }
      set_field(result.point_fields, std::move(field));
    }
    first += count;
  }
  return results;
}

Table combine_probes(const Table& first, const Table& second) {
  const auto valid = first.columns.back().values.as<std::uint8_t>();
  Table result = first;
  for (const Field& column : second.columns) {
    // A column that only one part has is NaN wherever that part is not valid.
    const Field* own = find_field(first.columns, column.name);
    if (own == nullptr) {
      result.columns.insert(result.columns.end() - 1, column);
    } else if (own->components == column.components &&
               own->holds_strings() == column.holds_strings()) {
      set_field(result.columns, first_valid(*own, column, valid.host()));
    } else {
      throw Error(fmt::format("the parts differ in what kind of field {} is", column.name));
    }
  }
  return result;
}

}  // namespace sluice
