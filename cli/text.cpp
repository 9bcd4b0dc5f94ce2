#include "text.hpp"

#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/wording.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace sluice::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

/// `alignments` has < or > for each column.
std::string in_columns(const Rows& rows, std::string_view alignments,
                       std::string_view indent = "") {
  std::vector<std::size_t> widths(alignments.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto begins_letter = [](char byte) { return (byte & 0xc0) != 0x80; };
      widths[i] = std::max<std::size_t>(widths[i], std::ranges::count_if(row[i], begins_letter));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      line += alignments[i] == '<' ? fmt::format("{:<{}}  ", row[i], widths[i])
                                   : fmt::format("{:>{}}  ", row[i], widths[i]);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string fields_text(std::string_view heading, const std::vector<FieldContents>& fields) {
  if (fields.empty()) return {};
  Rows rows;
  for (const FieldContents& field : fields) {
    std::string type(field.type ? name_of(*field.type) : "string");
    if (field.components > 1) type += fmt::format(" x {}", field.components);
    rows.push_back({printable(field.name), type,
                    field.type ? describe(field.range, *field.type) : "",
                    field.is_active ? "active" : ""});
  }
  return fmt::format("{}:\n{}", heading, in_columns(rows, "<<<<", "  "));
}

/// The fewest digits, from six, that tell each value of the column from the one before it.
int digits_for(const Field& column) {
  int digits = 6;
  for (Id i = column.components; i < column.values.size(); ++i) {
    const Number value = column.values.value_at(i);
    const Number before = column.values.value_at(i - column.components);
    const auto shown = [&](Number number) {
      return fmt::format("{:.{}g}", double(number), digits);
    };
    while (digits < 17 && (value < before || value > before) && shown(value) == shown(before)) {
      ++digits;
    }
  }
  return digits;
}

std::string tuple_text(const Field& field, Id tuple, int digits) {
  std::vector<std::string> parts;
  for (int component = 0; component < field.components; ++component) {
    const Number value = field.values.value_at(tuple * field.components + component);
    parts.push_back(field.holds_strings() ? printable(field.strings->at(static_cast<Id>(value)))
                    : is_floating(field.values.type())
                        ? fmt::format("{:.{}g}", static_cast<double>(value), digits)
                        : format_number(value));
  }
  return fmt::to_string(fmt::join(parts, " "));
}

void add_bars(const Field& counts, Rows& rows) {
  constexpr double longest = 40;
  Number most = 1;
  for (Id row = 0; row < counts.tuple_count(); ++row) {
    most = std::max(most, counts.values.value_at(row));
  }
  for (Id row = 0; row < counts.tuple_count(); ++row) {
    const Number length = std::ceil(longest * counts.values.value_at(row) / most);
    rows[row + 1].emplace_back(length > 0 ? static_cast<std::size_t>(length) : 0, '#');
  }
}

std::string path_of(const PlannedNode& planned) {
  for (const auto& [key, value] : planned.values) {
    if (planned.type->find_parameter(key)->is_path()) return printable(sluice::to_text(value));
  }
  return {};
}

std::string transfers_of(const NodeReport& node) {
  if (node.bytes_uploaded + node.bytes_downloaded == 0) return {};
  return fmt::format("{} up, {} down", format_bytes(node.bytes_uploaded),
                     format_bytes(node.bytes_downloaded));
}

}  // namespace

std::string to_text(const Contents& contents) {
  Rows rows{
      {"kind", contents.kinds.empty() ? "empty" : fmt::to_string(fmt::join(contents.kinds, ", "))}};
  if (contents.dimensions)
    rows[0][1] += fmt::format(", {}", fmt::join(*contents.dimensions, " x "));
  if (const auto& names = contents.block_names; !names.empty()) {
    const std::size_t shown = std::min<std::size_t>(names.size(), 8);
    rows.push_back({"blocks", printable(fmt::format("{} ({}{})", grouped(contents.size.blocks),
                                                    fmt::join(std::span(names).first(shown), ", "),
                                                    shown < names.size() ? ", ..." : ""))});
  }
  if (!contents.times.empty()) {
    rows.push_back({"steps", fmt::format("{}, from time {} to {}", contents.times.size(),
                                         contents.times.front(), contents.times.back())});
  }
  std::vector<std::string> shapes;
  shapes.reserve(contents.cell_types.size());
  for (const auto& [type, count] : contents.cell_types) {
    shapes.push_back(
        (contents.cell_types.size() > 1 ? grouped(count) + ' ' : "").append(info_of(type).name));
  }
  rows.push_back({"points", grouped(contents.size.points)});
  rows.push_back({"cells", grouped(contents.size.cells)});
  if (!shapes.empty()) rows.back()[1] += fmt::format(" ({})", fmt::join(shapes, ", "));
  if (!contents.bounds[0].empty()) {
    const auto axis = [&](int i) { return describe(contents.bounds[i], contents.point_type); };
    rows.push_back({"bounds", fmt::format("x {}, y {}, z {}", axis(0), axis(1), axis(2))});
  }
  return in_columns(rows, "<<") + fields_text("point fields", contents.point_fields) +
         fields_text("cell fields", contents.cell_fields) +
         fields_text("global fields", contents.global_fields);
}

std::string to_text(const Table& table) {
  Rows rows(1 + table.row_count());
  for (const Field& column : table.columns) {
    const int digits = digits_for(column);
    rows[0].push_back(printable(column.name));
    for (Id row = 0; row < table.row_count(); ++row) {
      rows[row + 1].push_back(tuple_text(column, row, digits));
    }
  }
  if (const Field* counts = find_field(table.columns, "count")) add_bars(*counts, rows);
  std::vector<std::string> attributes;
  for (const Field& attribute : table.attributes) {
    attributes.push_back(printable(attribute.name) + ": " + tuple_text(attribute, 0, 9));
  }
  return in_columns(rows, std::string(table.columns.size(), '>') + '<') +
         (attributes.empty() ? "" : fmt::format("{}\n", fmt::join(attributes, ", ")));
}

std::string account_of_nodes(const Report& report, const Plan& plan) {
  Rows rows;
  for (NodeId id = 0; id < plan.size(); ++id) {
    const NodeReport& node = report.nodes[id];
    rows.push_back({printable(node.name), node.type, node.device, duration(node.seconds),
                    node.executions > 1 ? counted(node.executions, "step") : "",
                    node.size ? describe(*node.size) : path_of(plan[id]), transfers_of(node)});
  }
  return in_columns(rows, "<<<>><<");
}

std::string account_of_files(const Report& report, const Plan& plan) {
  std::string text;
  for (NodeId id = 0; id < plan.size(); ++id) {
    if (!plan[id].type->open_sink || path_of(plan[id]).empty()) continue;
    const Id steps = report.nodes[id].executions;
    text += fmt::format("wrote {}: {}{}\n", path_of(plan[id]),
                        steps > 1 ? counted(steps, "step") + ", the last with " : "",
                        describe(*report.nodes[plan[id].inputs.front().from].size));
  }
  return text;
}

std::string describe_devices() {
  Rows rows;
  for (const std::string& name : device_names()) {
    try {
      rows.push_back({name, find_device(name).description()});
    } catch (const Error& error) {
      std::string_view reason = error.what();
      reason.remove_prefix(std::min(reason.find("not available"), reason.size()));
      rows.push_back({name, std::string(reason.substr(0, reason.rfind(';')))});
    }
  }
  return in_columns(rows, "<<");
}

}  // namespace sluice::cli
