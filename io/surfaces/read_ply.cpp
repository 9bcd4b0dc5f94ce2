#include <sluice/data/cell_lists.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/cursor.hpp>
#include <sluice/io/common/field_collector.hpp>
#include <sluice/io/common/numbers.hpp>
#include <sluice/io/common/percent_escapes.hpp>
#include <sluice/io/surfaces/ply_names.hpp>
#include <sluice/io/surfaces/surfaces.hpp>

#include <utility>

namespace sluice::io {
namespace {

struct Property {
  std::string name;
  ValueType type;
  /// Only a list has one.
  std::optional<ValueType> length_type;
  /// The values of all rows, in the file's byte order, and where each row's list begins.
  std::string bytes;
  std::vector<Id> offsets{0};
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
    std::set<std::string> seen;
    for (Element& element : elements) {
      if (!seen.insert(element.name).second)
        fail("two elements are named {}", excerpt(element.name));
      read_rows(element);
      if (element.name == "vertex") {
        mesh.points = take_points(element);
        add_fields(element, Association::point);
      } else if (element.name == "face" && element.rows > 0) {
        mesh.cells = take_faces(element);
        add_fields(element, Association::cell);
      } else if (element.rows > 0) {
        left_out_.push_back(fmt::format("the element '{}'", element.name));
      }
    }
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

  void read_values(ValueType type, Id count, std::string& bytes, const std::string& what) {
    if (!is_text_) {
      if (count > std::ssize(cursor_.rest()) / static_cast<Id>(size_of(type))) {
        cursor_.fail("the file ends early, within {}", what);
      }
      bytes += cursor_.bytes(count, size_of(type), what);
      return;
    }
    for (; count > 0; --count) {
      const std::string_view word = cursor_.word();
      if (word.empty()) cursor_.fail("the file ends early, within {}", what);
      alignas(double) std::array<char, sizeof(double)> value;
      if (!parse_number(word, type, value.data())) {
        cursor_.fail("{} in {} is no {}", excerpt(word), what, name_of(type));
      }
      bytes.append(value.data(), size_of(type));
    }
  }

  void read_rows(Element& element) {
    const std::string what = fmt::format("the {} rows of '{}'", element.rows, element.name);
    std::string length_bytes;
    for (Id row = 0; row < element.rows && !element.properties.empty(); ++row) {
      cursor_.pause();
      for (Property& property : element.properties) {
        Id length = 1;
        if (property.length_type) {
          length_bytes.clear();
          read_values(*property.length_type, 1, length_bytes, what);
          decode_numbers(length_bytes.data(), {*property.length_type, order_}, &length,
                         ValueType::int64, 1);
          if (length < 0) cursor_.fail("a list in {} has the length {}", what, length);
        }
        read_values(property.type, length, property.bytes, what);
        if (property.length_type) property.offsets.push_back(property.offsets.back() + length);
      }
    }
  }

  AnyArray take_values(Property& property, ValueType type) const {
    return cursor_.file().decode(std::exchange(property.bytes, {}), {property.type, order_}, type);
  }

  /// The properties as tuples, and out of the element. No value unless it has them all.
  std::optional<AnyArray> take(Element& element, std::span<const std::string_view> names) const {
    const auto find = [&](std::string_view name) {
      return std::ranges::find_if(element.properties, [&](const Property& property) {
        return property.name == name && !property.length_type;
      });
    };
    const auto is_missing = [&](auto name) { return find(name) == element.properties.end(); };
    if (std::ranges::any_of(names, is_missing)) return std::nullopt;
    std::vector<AnyArray> columns;
    for (const std::string_view name : names) {
      columns.push_back(take_values(*find(name), find(name)->type));
      element.properties.erase(find(name));
    }
    return interleave(columns);
  }

  AnyArray take_points(Element& element) const {
    const auto points = take(element, std::array<std::string_view, 3>{"x", "y", "z"});
    if (!points) fail("the vertices lack x, y or z");
    return as_coordinates(*points);
  }

  Cells take_faces(Element& element) const {
    const auto list = std::ranges::find_if(element.properties, [](const Property& property) {
      return property.length_type &&
             (property.name == "vertex_indices" || property.name == "vertex_index");
    });
    if (list == element.properties.end()) fail("the faces lack the list vertex_indices");
    const Cells layout = lay_out_cells(SurfacePart::polygons, Array<Id>::copy_of(list->offsets));
    const AnyArray ids = take_values(*list, index_type_for(list->offsets.back()));
    element.properties.erase(list);
    return with_connectivity(layout, ids);
  }

  void add_fields(Element& element, Association association) {
    for (const PlyGroup& group : ply_groups) {
      if (auto values = take(element, std::span(group.properties).first(group.components))) {
        fields_.add(association, {std::string(group.field), *values, group.components, group.role});
      }
    }
    for (auto next = element.properties.begin(); next != element.properties.end();) {
      std::string name = next->name;
      if (next->length_type) {
        left_out_.push_back(fmt::format("the list '{}'", next++->name));
        continue;
      }
      // The components of a field are NAME[0], NAME[1] and so on.
      const bool is_tuple = name.ends_with("[0]");
      if (is_tuple) name.resize(name.size() - 3);
      std::vector<AnyArray> columns;
      do {
        columns.push_back(take_values(*next, next->type));
        ++next;
      } while (next != element.properties.end() && is_tuple && !next->length_type &&
               next->name == fmt::format("{}[{}]", name, columns.size()));
      fields_.add(association,
                  {percent_unescaped(name), interleave(columns), static_cast<int>(columns.size())});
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
