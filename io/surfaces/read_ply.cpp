#include <sluice/data/cell_lists.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/cursor.hpp>
#include <sluice/io/common/field_collector.hpp>
#include <sluice/io/common/numbers.hpp>
#include <sluice/io/common/percent_escapes.hpp>
#include <sluice/io/surfaces/growing.hpp>
#include <sluice/io/surfaces/ply_names.hpp>
#include <sluice/io/surfaces/surfaces.hpp>

namespace sluice::io {
namespace {

struct Property {
  std::string name;
  ValueType type;
  /// Only a list has one.
  std::optional<ValueType> length_type;
  /// Where the first row's single value goes, as what, and how far on each next one.
  std::byte* target = nullptr;
  ValueType target_type = ValueType::float32;
  Id stride = 0;
  /// Where a list's ids go.
  GrowingCells* cells = nullptr;
};

struct Element {
  std::string name;
  Id rows;
  std::vector<Property> properties;
};

class PlyReader {
 public:
  PlyReader(const InputFile& file, const ReadOptions& options)
      : cursor_(file, file.text()), fields_(options), note_(options.note) {}

  Dataset read() {
    std::vector<Element> elements = read_header();
    Mesh mesh{.is_surface = true};
    GrowingCells faces(SurfacePart::polygons);
    std::set<std::string> seen;
    for (Element& element : elements) {
      if (!seen.insert(element.name).second)
        fail("two elements are named {}", excerpt(element.name));
      check_room(element);
      if (element.name == "vertex") {
        mesh.points = place_points(element);
        place_fields(element, Association::point);
      } else if (element.name == "face" && element.rows > 0) {
        corner_list(element).cells = &faces;
        place_fields(element, Association::cell);
      } else if (element.rows > 0) {
        left_out_.push_back(fmt::format("the element '{}'", element.name));
      }
      read_rows(element);
    }
    mesh.cells = std::move(faces).finish();
    if (!cursor_.word().empty()) cursor_.fail("data follows all that the header declares");
    if (!seen.contains("vertex")) fail("the header declares no vertices");
    remark_left_out(note_, left_out_, "only vertices, faces and their single values are read");
    return fields_.finish(mesh);
  }

 private:
  ValueType read_type() {
    const std::string name = lower_case(cursor_.word());
    for (int number = 0; number < std::ssize(ply_type_names); ++number) {
      const auto type = static_cast<ValueType>(number);
      if (name == name_of(type) || (name == ply_type_names[number] && !name.empty())) return type;
    }
    cursor_.fail("{} is no type of PLY", excerpt(name));
  }

  void read_format() {
    const std::string format = lower_case(cursor_.word());
    is_text_ = format == "ascii";
    if (format == "binary_big_endian") {
      order_ = ByteOrder::big;
    } else if (!is_text_ && format != "binary_little_endian") {
      cursor_.fail("{} is no format of PLY", excerpt(format));
    }
  }

  std::vector<Element> read_header() {
    cursor_.expect("ply");
    std::vector<Element> elements;
    for (std::string word; word != "end_header"; cursor_.line()) {
      word = lower_case(cursor_.word());
      if (word.empty()) cursor_.fail("the file ends early, within its header");
      if (word == "format") {
        read_format();
      } else if (word == "element") {
        elements.push_back({lower_case(cursor_.word()), cursor_.count("a number of elements")});
      } else if (word == "property" && !elements.empty()) {
        Property& property = elements.back().properties.emplace_back();
        if (cursor_.take("list")) property.length_type = read_type();
        property.type = read_type();
        property.name = cursor_.word_on_line();
      } else if (word != "comment" && word != "obj_info" && word != "end_header") {
        cursor_.fail("{} cannot stand here in the header", excerpt(word));
      }
    }
    return elements;
  }

  static std::string rows_of(const Element& element) {
    return fmt::format("the {} rows of '{}'", element.rows, element.name);
  }

  /// Before anything is allocated for the rows.
  void check_room(const Element& element) const {
    Id least_bytes = 0;
    for (const Property& property : element.properties) {
      least_bytes +=
          is_text_ ? 2 : static_cast<Id>(size_of(property.length_type.value_or(property.type)));
    }
    if (checked_product(element.rows, least_bytes) > std::ssize(cursor_.rest()) + 1) {
      cursor_.fail("the file ends early, within {}", rows_of(element));
    }
  }

  /// Passes over the value if there is no target.
  void read_value(const Element& element, ValueType stored, void* target, ValueType type) {
    alignas(double) std::array<char, sizeof(double)> parsed;
    const char* value = parsed.data();
    if (is_text_ ? cursor_.at_end() : cursor_.rest().size() < size_of(stored)) {
      cursor_.fail("the file ends early, within {}", rows_of(element));
    }
    if (!is_text_) {
      value = cursor_.bytes(static_cast<Id>(size_of(stored)), 1, {}).begin();
    } else if (const std::string_view word = cursor_.word();
               !parse_number(word, stored, parsed.data())) {
      cursor_.fail("{} in {} is no {}", excerpt(word), rows_of(element), name_of(stored));
    }
    if (target != nullptr) decode_numbers(value, {stored, order_}, target, type, 1);
  }

  void read_list(const Element& element, const Property& property) {
    Id length = 0;
    read_value(element, property.length_type.value_or(property.type), &length, ValueType::int64);
    if (length < 0) cursor_.fail("a list in {} has the length {}", rows_of(element), length);
    for (; length > 0; --length) {
      std::int32_t id = 0;
      read_value(element, property.type, property.cells ? &id : nullptr, ValueType::int32);
      if (property.cells != nullptr) property.cells->add_id(id);
    }
    if (property.cells != nullptr) property.cells->end_cell();
  }

  void read_rows(Element& element) {
    for (Id row = 0; row < element.rows && !element.properties.empty(); ++row) {
      cursor_.pause();
      for (Property& property : element.properties) {
        if (property.length_type) {
          read_list(element, property);
        } else {
          read_value(element, property.type, property.target + row * property.stride,
                     property.target_type);
        }
      }
    }
  }

  /// An array that reading the rows will fill with a tuple of the columns each.
  static AnyArray place(const Element& element, std::span<Property* const> columns,
                        ValueType type) {
    for (const Property* column : columns) type = common_type(type, column->type);
    AnyArray values(type, element.rows * std::ssize(columns));
    std::byte* target = bytes_for_writing(values);
    for (Property* column : columns) {
      column->target = target;
      column->target_type = type;
      column->stride = static_cast<Id>(columns.size() * size_of(type));
      if (target != nullptr) target += size_of(type);
    }
    return values;
  }

  /// Empty unless the element has them all, and none has a place yet.
  static std::vector<Property*> columns_named(Element& element,
                                              std::span<const std::string_view> names) {
    std::vector<Property*> columns;
    for (const std::string_view name : names) {
      const auto found = std::ranges::find_if(element.properties, [&](const Property& property) {
        return property.name == name && !property.length_type && property.stride == 0;
      });
      if (found == element.properties.end()) return {};
      columns.push_back(&*found);
    }
    return columns;
  }

  static AnyArray place_points(Element& element) {
    const auto columns = columns_named(element, std::array<std::string_view, 3>{"x", "y", "z"});
    if (columns.empty()) fail("the vertices lack x, y or z");
    return place(element, columns, ValueType::float32);
  }

  static Property& corner_list(Element& element) {
    const auto list = std::ranges::find_if(element.properties, [](const Property& property) {
      return property.length_type &&
             (property.name == "vertex_indices" || property.name == "vertex_index");
    });
    if (list == element.properties.end()) fail("the faces lack the list vertex_indices");
    return *list;
  }

  void place_fields(Element& element, Association association) {
    const auto add = [&](std::string name, std::span<Property* const> columns, Role role) {
      fields_.add(association, {std::move(name), place(element, columns, columns[0]->type),
                                static_cast<int>(columns.size()), role});
    };
    for (const PlyGroup& group : ply_groups) {
      const auto columns =
          columns_named(element, std::span(group.properties).first(group.components));
      if (!columns.empty()) add(std::string(group.field), columns, group.role);
    }
    for (auto next = element.properties.begin(); next != element.properties.end();) {
      std::string name = next->name;
      if (next->length_type && next->cells == nullptr)
        left_out_.push_back(fmt::format("the list '{}'", name));
      if (next->length_type || next->stride > 0) {
        ++next;
        continue;
      }
      // The components of a field are NAME[0], NAME[1] and so on.
      const bool is_tuple = name.ends_with("[0]");
      if (is_tuple) name.resize(name.size() - 3);
      std::vector<Property*> columns;
      do {
        columns.push_back(&*next++);
      } while (next != element.properties.end() && is_tuple && !next->length_type &&
               next->name == fmt::format("{}[{}]", name, columns.size()));
      add(percent_unescaped(name), columns, Role::none);
    }
  }

  Cursor cursor_;
  FieldCollector fields_;
  const NoteSink& note_;
  bool is_text_ = true;
  ByteOrder order_ = ByteOrder::little;
  std::vector<std::string> left_out_;
};

}  // namespace

Dataset read_ply(const InputFile& file, const ReadOptions& options) {
  return PlyReader(file, options).read();
}

}  // namespace sluice::io
