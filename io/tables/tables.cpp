#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/messages.hpp>
#include <sluice/io/common/value_output.hpp>
#include <sluice/io/tables/tables.hpp>

#include <fmt/format.h>

namespace sluice::io {
namespace {

constexpr Id rows_per_run = 4096;

const std::string& string_at(const Field& field, Id index) {
  return (*field.strings)[IdView(field.values)[index]];
}

Fields concatenate_steps(const std::vector<TimedTable>& steps, Fields Table::* member) {
  Fields joined;
  for (const Field& model : steps[0].table.*member) {
    std::vector<AnyArray> parts;
    std::vector<std::string> strings;
    for (const TimedTable& step : steps) {
      const Field* field = find_field(step.table.*member, model.name);
      if (field == nullptr || field->components != model.components ||
          field->holds_strings() != model.holds_strings()) {
        fail("not every step's table has the same '{}'", model.name);
      }
      parts.push_back(field->values);
      for (Id index = 0; model.holds_strings() && index < field->values.size(); ++index) {
        strings.push_back(string_at(*field, index));
      }
    }
    joined.push_back(model.holds_strings() ? string_field(model.name, strings, model.components)
                                           : model.with_values(concatenate(parts)));
  }
  for (const TimedTable& step : steps) {
    if ((step.table.*member).size() != joined.size()) fail("the steps' tables differ in columns");
  }
  return joined;
}

/// Spreadsheets would run text that starts like a formula, but not after an apostrophe.
std::string csv_text(std::string text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && text.find_first_of("=+-@\t\r", first) == first) {
    text.insert(0, "'");
  }
  if (!text.empty() && text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char character : text) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

std::string csv_heading(const Fields& columns) {
  std::string line;
  for (const Field& column : columns) {
    for (int component = 0; component < column.components; ++component) {
      const bool is_named =
          !column.component_names.empty() && !column.component_names[component].empty();
      const std::string part =
          is_named ? column.component_names[component] : std::to_string(component);
      line += csv_text(column.components == 1 ? column.name : column.name + ":" + part) + ",";
    }
  }
  if (!line.empty()) line.back() = '\n';
  return line;
}

std::string json_text(std::string_view text) {
  std::string quoted = "\"";
  for (const char character : is_utf8(text) ? std::string(text) : printable(text)) {
    if (static_cast<std::uint8_t>(character) < ' ') {
      quoted += fmt::format("\\u{:04x}", static_cast<int>(character));
      continue;
    }
    if (character == '"' || character == '\\') quoted += '\\';
    quoted += character;
  }
  return quoted + '"';
}

void append_json_tuple(std::string& text, const Field& field, const TextColumn& numbers, Id tuple) {
  if (field.components > 1) text += '[';
  for (Id index = tuple * field.components; index < (tuple + 1) * field.components; ++index) {
    std::string value;
    if (field.holds_strings()) {
      value = json_text(string_at(field, index));
    } else {
      numbers.append(value, index, 1);
      value.pop_back();
      if (value.ends_with("nan")) value = "\"nan\"";
      if (value.ends_with("inf")) value = json_text(value);
    }
    text += index % field.components == 0 ? value : ", " + value;
  }
  if (field.components > 1) text += ']';
}

void write_json_values(OutputFile& file, const Field& field) {
  const TextColumn numbers(field.values);
  file.write_in_parallel(field.tuple_count(), rows_per_run,
                         [&](Id begin, Id end, std::string& text) {
                           for (Id tuple = begin; tuple < end; ++tuple) {
                             if (tuple > 0) text += ", ";
                             append_json_tuple(text, field, numbers, tuple);
                           }
                         });
}

}  // namespace

Table join_steps(const std::vector<TimedTable>& steps) {
  if (steps.size() == 1 && !steps[0].time) return steps[0].table;
  Table table{concatenate_steps(steps, &Table::columns),
              concatenate_steps(steps, &Table::attributes)};
  std::vector<double> times;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    times.insert(times.end(), steps[step].table.row_count(),
                 steps[step].time.value_or(static_cast<double>(step)));
  }
  std::string name = "time";
  while (find_field(table.columns, name) != nullptr) name.insert(0, "step_");
  table.columns.insert(table.columns.begin(), {name, Array<double>::copy_of(times)});
  return table;
}

void write_csv(OutputFile& file, const Table& table, const NoteSink& note) {
  file.write(csv_heading(table.columns));
  std::vector<TextColumn> numbers;
  for (const Field& column : table.columns) numbers.emplace_back(column.values);
  file.write_in_parallel(table.row_count(), rows_per_run, [&](Id begin, Id end, std::string& text) {
    for (Id row = begin; row < end; ++row) {
      for (std::size_t index = 0; index < numbers.size(); ++index) {
        const Field& column = table.columns[index];
        const Id first = row * column.components;
        if (!column.holds_strings()) numbers[index].append(text, first, column.components, ',');
        for (Id at = first; column.holds_strings() && at < first + column.components; ++at) {
          text += csv_text(string_at(column, at)) + ",";
        }
      }
      text.back() = '\n';
    }
  });
  std::vector<std::string> lost;
  for (const Field& attribute : table.attributes) {
    const bool is_zero = bytes_of(attribute.values).find_first_not_of('\0') == std::string::npos;
    if (attribute.holds_strings() || !is_zero) lost.push_back("'" + attribute.name + "'");
  }
  remark_left_out(note, lost, "CSV holds only columns; .json keeps them");
}

void write_json(OutputFile& file, const Table& table, bool is_series) {
  std::string_view separator = "\n";
  const auto write_member = [&](const Field& field, bool is_array) {
    file.write(fmt::format("{}  {}: {}", separator, json_text(field.name), is_array ? "[" : ""));
    write_json_values(file, field);
    file.write(is_array ? "]" : "");
    separator = ",\n";
  };
  file.write("{");
  for (const Field& column : table.columns) write_member(column, true);
  for (const Field& attribute : table.attributes) {
    write_member(attribute, is_series || attribute.tuple_count() != 1);
  }
  file.write("\n}\n");
}

}  // namespace sluice::io
