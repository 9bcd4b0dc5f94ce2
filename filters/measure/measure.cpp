#include <sluice/algorithms/error.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/filters/measure/columns.hpp>
#include <sluice/filters/measure/measure.hpp>

#include <fmt/format.h>

namespace sluice {
namespace {

/// A cloud's points as vertices, whose cell fields are its point fields.
Dataset with_cells(const Dataset& dataset) {
  const Mesh* cloud = std::get_if<Mesh>(&dataset.geometry);
  if (cloud == nullptr || cloud->cells.count > 0 || dataset.point_count() == 0) return dataset;
  const AnyArray ids = multiples(1, dataset.point_count(), index_type_for(dataset.point_count()));
  Dataset vertices{Mesh{cloud->points, Cells::uniform(CellType::vertex, 1, ids), true},
                   {},
                   dataset.point_fields};
  if (const Field* flags = find_field(dataset.point_fields, ghost::field_name))
    vertices.point_fields = {*flags};
  return vertices;
}

Field choose_by(const Dataset& dataset, const std::string& name) {
  const auto found = std::ranges::find_if(dataset.cell_fields, [&](const Field& field) {
    return field.name == name || "cell:" + field.name == name;
  });
  if (found == dataset.cell_fields.end()) {
    keep_fields(dataset, {std::set{name}});  // Lists the choices if there is no such field at all.
    throw Error(fmt::format(
        "by needs a cell field, and {} is a point field; use point-to-cell first", name));
  }
  if (found->components != 1) {
    throw Error(fmt::format("by needs a field of 1 component, and {} has {}", found->name,
                            found->components));
  }
  return found->holds_strings() ? with_sorted_strings(*found) : *found;
}

bool is_quantity(const Field& field) {
  return !field.holds_strings() && field.name != ghost::field_name &&
         field.role != Role::higher_order_degrees && field.role != Role::rational_weights;
}

MeasureRequest request_for(const Dataset& block, const MeasureOptions& options) {
  MeasureRequest request{with_cells(block)};
  const Dataset& dataset = request.dataset;
  if (!options.by.empty()) request.by = choose_by(dataset, options.by);
  const Association of_cells =
      block.cell_count() == dataset.cell_count() ? Association::cell : Association::point;
  for (const Field& field : dataset.point_fields) {
    if (is_quantity(field) && options.carry.contains(Association::point, field.name))
      request.point_fields.push_back(field);
  }
  for (const Field& field : dataset.cell_fields) {
    const bool is_by = request.by && request.by->name == field.name;
    if (is_quantity(field) && !is_by && options.carry.contains(of_cells, field.name))
      request.cell_fields.push_back(field);
  }
  return request;
}

/// Makes the columns of some rows of the totals.
class TableMaker {
 public:
  TableMaker(const Totals& totals, std::span<const Id> rows)
      : numbers_(totals.numbers.host()), width_(totals.width), rows_(rows) {
    for (int place = 0; place < total::fixed_count; ++place) {
      const auto number = [=](const double* row, int) { return row[place]; };
      columns_.push_back({fixed_column_names[place],
                          is_count(place) ? column<Id>(1, number) : column<double>(1, number)});
    }
  }

  /// Fields are added in the order of their totals.
  void add(const Field& field, const std::string& name) {
    const auto add_column = [&](const char* suffix, const auto& number) {
      const auto of_component = [&](const double* row, int component) {
        return number(row, row + next_ + component * total::per_component);
      };
      columns_.push_back({.name = name + suffix,
                          .values = column<double>(field.components, of_component),
                          .components = field.components,
                          .component_names = field.component_names});
    };
    const auto extreme = [](int place) {
      return [=](const double*, const double* own) {
        return own[total::min] > own[total::max] ? not_a_number : own[place];
      };
    };
    add_column("_min", extreme(total::min));
    add_column("_max", extreme(total::max));
    add_column("_mean", [](const double* row, const double* own) {
      return own[total::integral] / row[total::dimension_of(row)];
    });
    add_column("_integral", [](const double*, const double* own) { return own[total::integral]; });
    next_ += field.components * total::per_component;
  }

  const Fields& columns() const { return columns_; }

 private:
  template <class T, class Number>
  AnyArray column(int components, const Number& number) const {
    return make_column<T>(std::ssize(rows_), components, [&](Id row, int component) {
      return number(&numbers_[rows_[row] * width_], component);
    });
  }

  std::span<const double> numbers_;
  int width_;
  std::span<const Id> rows_;
  int next_ = total::fixed_count;
  Fields columns_;
};

Table measure_block(const Dataset& block, const MeasureOptions& options, const Device& device) {
  // A piece with nothing in it need not have the fields either.
  if (!options.by.empty() && block.point_count() == 0 && block.cell_fields.empty()) return {};
  const MeasureRequest request = request_for(block, options);
  const Totals totals = measure_on(device, request);

  // A value that only duplicate or hidden cells have gets no row.
  std::vector<Id> rows;
  const std::span<const double> numbers = totals.numbers.host();
  for (Id row = 0; row * totals.width < std::ssize(numbers); ++row) {
    if (!request.by || numbers[row * totals.width + total::cells] > 0) rows.push_back(row);
  }

  TableMaker maker(totals, rows);
  const auto add_fields = [&](const Fields& fields, const Fields& others, const char* prefix) {
    for (const Field& field : fields)
      maker.add(field, find_field(others, field.name) ? prefix + field.name : field.name);
  };
  add_fields(request.point_fields, request.cell_fields, "point:");
  add_fields(request.cell_fields, request.point_fields, "cell:");

  Table table{maker.columns()};
  if (request.by) {
    Field keys = request.by->with_values(values_at(totals.keys, rows));
    keys.role = Role::none;
    if (find_field(table.columns, keys.name) != nullptr) keys.name.insert(0, "cell:");
    table.columns.insert(table.columns.begin(), keys);
  }
  return table;
}

}  // namespace

Table measure(std::span<const Dataset* const> blocks, const MeasureOptions& options,
              const Device& device) {
  Table table;
  for (const Dataset* block : blocks) {
    table = combine_measures(table, measure_block(*block, options, device));
  }
  if (!table.columns.empty()) return table;
  Dataset nothing;
  if (!options.by.empty()) nothing.cell_fields = {{options.by, Array<std::int32_t>()}};
  return measure_block(nothing, options, cpu());
}

Table measure(const Dataset& input, const MeasureOptions& options, const Device& device) {
  keep_fields(input, options.carry);  // Refuses a name that is no field's.
  return measure(std::array{&input}, options, device);
}

}  // namespace sluice
