#include <sluice/data/host_arrays.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/filters/histogram.hpp>
#include <sluice/gui/model/curves.hpp>
#include <sluice/render/colouring.hpp>

namespace sluice::gui {
namespace {

constexpr Id most_runs = 1000;
constexpr std::size_t most_curves = 64;

Array<double> as_doubles(const Field& field) {
  return converted(field.values, ValueType::float64).as<double>();
}

/// Of each run of rows, the lowest and the highest, so that no spike is lost.
Curve curve_of(std::span<const double> x, std::span<const double> y, int components,
               int component) {
  Curve curve;
  const Id rows = std::ssize(x);
  const Id run = std::max<Id>(divide_rounding_up(rows, most_runs), 1);
  const auto height = [&](Id row) { return y[row * components + component]; };
  for (Id first = 0; first < rows; first += run) {
    Id lowest = first;
    Id highest = first;
    for (Id row = first; row < std::min(first + run, rows); ++row) {
      if (!std::isfinite(height(row))) continue;
      if (!std::isfinite(height(lowest)) || height(row) < height(lowest)) lowest = row;
      if (!std::isfinite(height(highest)) || height(row) > height(highest)) highest = row;
    }
    for (const Id row : std::set{lowest, highest}) {
      curve.points.push_back({x[row], height(row)});
      if (std::isfinite(height(row))) curve.heights.include({height(row), height(row)});
    }
  }
  return curve;
}

render::Scale scale_over(std::span<const double> values) {
  Extremes range;
  for (const double value : values) {
    if (std::isfinite(value)) range.include({value, value});
  }
  return range.empty()
             ? render::Scale{}
             : render::Scale{static_cast<double>(range.min), static_cast<double>(range.max)};
}

Chart bars_of(const Field& lower, const Field& upper, const Field& count) {
  const Array<double> edges = as_doubles(lower);
  const Array<double> counts = as_doubles(count);
  Chart chart{
      .x = {edges.value_at(0), static_cast<double>(upper.values.value_at(edges.size() - 1))},
      .curves = {curve_of(edges.host(), counts.host(), 1, 0)},
      .has_bars = true};
  chart.curves.front().name = "count";
  chart.curves.front().heights.include({0, 0});
  return chart;
}

}  // namespace

bool is_worth_plotting(const Table& table) {
  return find_field(table.columns, "lower") != nullptr ||
         find_field(table.columns, "distance") != nullptr;
}

Chart chart_of(const Table& table) {
  Fields columns = table.columns;
  // Where a probe is not valid, its values are NaN already.
  std::erase_if(columns,
                [](const Field& field) { return field.holds_strings() || field.name == "valid"; });
  if (columns.size() < 2 || table.row_count() == 0 || columns.front().components > 1) return {};
  const Field* lower = find_field(columns, "lower");
  const Field* upper = find_field(columns, "upper");
  const Field* count = find_field(columns, "count");
  if (lower != nullptr && upper != nullptr && count != nullptr)
    return bars_of(*lower, *upper, *count);

  const Field* distance = find_field(columns, "distance");
  const Field& along = distance != nullptr ? *distance : columns.front();
  const Array<double> x = as_doubles(along);
  Chart chart{printable(along.name), scale_over(x.host())};
  for (const Field& column : columns) {
    const bool is_place =
        distance != nullptr && (column.name == "x" || column.name == "y" || column.name == "z");
    if (&column == &along || is_place) continue;
    const Array<double> y = as_doubles(column);
    for (int part = 0; part < column.components && chart.curves.size() < most_curves; ++part) {
      chart.curves.push_back(curve_of(x.host(), y.host(), column.components, part));
      chart.curves.back().name =
          printable(column.components > 1 ? column.name + ' ' + render::component_name(column, part)
                                          : column.name);
    }
  }
  return chart;
}

Chart distribution_of(const Block& data, const std::string& field, Component component) {
  if (component.kind > Component::Kind::magnitude) component = {};
  const render::Scale range = render::range_among(data, field, component);
  const ChosenField chosen = render::choose_among(data, field, component);
  HistogramOptions options{.field = field, .component = component, .bins = 64};
  if (!is_floating(chosen.field.values.type()) && chosen.component.kind == Component::Kind::index) {
    // Bins that hold unequal numbers of integers would make a comb.
    const double width = std::ceil((range.high - range.low + 1) / 64);
    options.bins = static_cast<Id>(std::ceil((range.high - range.low + 1) / width));
    options.min = range.low - 0.5L;
    options.max = *options.min + width * options.bins;
  }
  Chart chart = chart_of(histogram(data.leaves(), options));
  chart.x = range;
  return chart;
}

}  // namespace sluice::gui
