#include <sluice/data/explicit_mesh.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/io/common/field_collector.hpp>
#include <sluice/io/common/numbers.hpp>
#include <sluice/io/legacy/legacy_cells.hpp>
#include <sluice/io/legacy/legacy_dataset.hpp>

namespace sluice::io {
namespace {

enum class Kind : std::uint8_t { image, rectilinear, curvilinear, surface, unstructured };

/// An attribute whose heading is its keyword, a name and a type.
struct Attribute {
  std::string_view keyword;
  Role role;
  int components;
};

constexpr auto plain_attributes = std::to_array<Attribute>({
    {"vectors", Role::vectors, 3},
    {"normals", Role::normals, 3},
    {"tensors", Role::tensors, 9},
    {"tensors6", Role::tensors, 6},
    {"global_ids", Role::global_ids, 1},
    {"pedigree_ids", Role::pedigree_ids, 1},
    {"edge_flags", Role::none, 1},
});

constexpr std::array<std::string_view, 4> surface_sections{"vertices", "lines", "polygons",
                                                           "triangle_strips"};
constexpr std::array<std::string_view, 3> axis_sections{"x_coordinates", "y_coordinates",
                                                        "z_coordinates"};

class LegacyReader {
 public:
  LegacyReader(LegacyInput& input, const ReadOptions& options) : input_(input), fields_(options) {}

  Dataset read(const std::string& kind) {
    set_kind(kind);
    for (std::string word = input_.section(); !word.empty(); word = input_.section()) {
      if (read_data_section(word) || read_geometry_section(word)) continue;
      if (parse_number<double>(word)) {
        input_.fail("the number {} comes after all the values that were declared", excerpt(word));
      }
      input_.fail("{} is no keyword that can stand here", excerpt(word));
    }
    Dataset dataset = fields_.finish(geometry());
    check_declared("POINT_DATA", declared_points_, dataset.point_count());
    check_declared("CELL_DATA", declared_cells_, dataset.cell_count());
    return dataset;
  }

  Fields read_global_fields() {
    read_field_section();
    return fields_.finish({}).global_fields;
  }

 private:
  void set_kind(const std::string& name) {
    static const std::map<std::string, Kind> kinds{{"structured_points", Kind::image},
                                                   {"rectilinear_grid", Kind::rectilinear},
                                                   {"structured_grid", Kind::curvilinear},
                                                   {"polydata", Kind::surface},
                                                   {"unstructured_grid", Kind::unstructured}};
    if (!kinds.contains(name)) {
      input_.fail(
          "the dataset is {}, and not STRUCTURED_POINTS, RECTILINEAR_GRID, STRUCTURED_GRID, "
          "POLYDATA, UNSTRUCTURED_GRID or MULTIBLOCK",
          excerpt(name));
    }
    kind_ = kinds.at(name);
  }

  bool read_geometry_section(const std::string& word) {
    if (!sections_.insert(word).second) input_.fail("there is a second {}", excerpt(word));
    if (kind_ < Kind::surface && read_extent(word)) return true;
    if (kind_ >= Kind::curvilinear && word == "points") {
      points_ = read_coordinates("POINTS", 3);
      return true;
    }
    if (kind_ == Kind::image) return read_placement(word);
    if (kind_ == Kind::unstructured) return read_cells(word);
    for (int axis = 0; kind_ == Kind::rectilinear && axis < 3; ++axis) {
      if (word != axis_sections[axis]) continue;
      axes_[axis] = read_coordinates(word, 1);
      return true;
    }
    for (int part = 0; kind_ == Kind::surface && part < 4; ++part) {
      if (word != surface_sections[part]) continue;
      surface_[part] =
          typed_cells(read_legacy_cells(input_, word, points_.size() / 3), surface_parts[part]);
      return true;
    }
    // The blanking of version 2, which became ghost flags.
    return kind_ == Kind::curvilinear && word == "blanking" && read_blanking();
  }

  AnyArray read_coordinates(const std::string& section, int components) {
    const Id count = checked_product(input_.count("a number of points"), components);
    return as_coordinates(input_.numbers_of(input_.declare(section, count), components));
  }

  bool read_extent(const std::string& word) {
    if (word != "dimensions" && word != "extent") return false;
    Extent& extent = image_.extent;
    if (word == "dimensions") {
      for (Id& size : extent.size) size = input_.count("the grid's size");
    } else {
      const auto bounds = input_.numbers(ValueType::int32, 6, "EXTENT").as<std::int32_t>();
      extent = extent_between(bounds.read(cpu()));
      sections_.insert("dimensions");
    }
    validate(extent);
    return true;
  }

  bool read_placement(const std::string& word) {
    std::span<double> values;
    if (word == "origin") values = image_.origin;
    if (word == "spacing" || word == "aspect_ratio") values = image_.spacing;
    if (word == "direction") values = image_.direction;
    for (double& value : values) value = input_.real("the image's " + word);
    return !values.empty();
  }

  bool read_cells(const std::string& word) {
    if (word == "cells") {
      cells_ = read_legacy_cells(input_, "CELLS", points_.size() / 3);
    } else if (word == "cell_types") {
      const LegacyArray array{"CELL_TYPES", LegacyArray::Kind::numbers, ValueType::int32,
                              ValueType::uint8, input_.count("the number of cells")};
      types_ = input_.numbers_of(array).as<std::uint8_t>();
    }
    return word == "cells" || word == "cell_types";
  }

  bool read_blanking() {
    const Id count = input_.count("a number of points");
    auto flags = converted(input_.numbers_of(input_.declare("BLANKING", count)), ValueType::uint8)
                     .as<std::uint8_t>();
    for (std::uint8_t& flag : flags.host_for_writing()) flag = flag == 0 ? ghost::hidden_point : 0;
    fields_.add(Association::point, {std::string(ghost::field_name), flags});
    return true;
  }

  bool read_data_section(const std::string& word) {
    if (word == "point_data" || word == "cell_data") {
      association_ = word == "point_data" ? Association::point : Association::cell;
      tuples_ = input_.count("the number of values");
      declared().push_back(tuples_);
    } else if (word == "field") {
      read_field_section();
    } else {
      return association_ && read_attribute(word);
    }
    return true;
  }

  std::vector<Id>& declared() {
    return association_ == Association::point ? declared_points_ : declared_cells_;
  }

  int components(Id count) const {
    if (count < 1 || count > INT32_MAX) input_.fail("an array cannot have {} components", count);
    return static_cast<int>(count);
  }

  LegacyArray declare(const Field& field, Id tuples) {
    return input_.declare(fmt::format("array '{}'", field.name),
                          checked_product(tuples, field.components));
  }

  bool read_attribute(const std::string& word) {
    const auto plain = std::ranges::find(plain_attributes, word, &Attribute::keyword);
    if (plain != plain_attributes.end()) {
      const Field field{input_.name(), {}, plain->components, plain->role};
      read_field(field, declare(field, tuples_));
    } else if (word == "scalars") {
      read_scalars();
    } else if (word == "texture_coordinates") {
      const Field field{input_.name(),
                        {},
                        components(input_.count("a number of components")),
                        Role::texture_coordinates};
      read_field(field, declare(field, tuples_));
    } else if (word == "color_scalars") {
      const Field field{
          input_.name(), {}, components(input_.count("a number of components")), Role::scalars};
      read_field(field, colours(field.name, checked_product(tuples_, field.components)));
    } else if (word == "lookup_table") {
      const std::string name = input_.name();
      const LegacyArray table = colours(name, 4 * input_.count("the table's size"));
      input_.end_heading(table);
      input_.skip(table);
    } else {
      return false;
    }
    return true;
  }

  static LegacyArray colours(const std::string& name, Id count) {
    return {.what = fmt::format("array '{}'", name),
            .kind = LegacyArray::Kind::colours,
            .count = count};
  }

  void read_scalars() {
    Field field{.name = input_.name(), .role = Role::scalars};
    LegacyArray array = declare(field, tuples_);
    if (const auto count = parse_number<Id>(Cursor(input_).word_on_line())) {
      input_.word();
      field.components = components(*count);
      array.count = checked_product(tuples_, field.components);
    }
    if (input_.take("LOOKUP_TABLE")) input_.word_on_line();
    read_field(field, array);
  }

  void read_field_section() {
    input_.word();
    for (Id left = input_.count("the number of arrays"); left > 0; --left) {
      if (input_.take("NULL_ARRAY")) continue;
      Field field{input_.name()};
      field.components = components(input_.count("a number of components"));
      const Id tuples = input_.count("a number of tuples");
      if (association_ && tuples != tuples_) {
        input_.fail("array '{}' has {} of {} tuples", field.name, tuples, tuples_);
      }
      // The format has no keywords for these two, and VTK always names them so.
      if (field.name == "HigherOrderDegrees") field.role = Role::higher_order_degrees;
      if (field.name == "RationalWeights") field.role = Role::rational_weights;
      read_field(field, declare(field, tuples));
    }
  }

  void read_field(Field field, const LegacyArray& array) {
    input_.end_heading(array);
    FieldCollector::Decoder later;
    if (!association_ || fields_.wants(*association_, field)) {
      input_.read(array, field);
    } else {
      later = [start = input_, array](Field& stored) { LegacyInput(start).read(array, stored); };
      input_.skip(array);
    }
    field.component_names = input_.metadata(field.components);
    if (association_) {
      fields_.add(*association_, std::move(field), std::move(later));
    } else {
      fields_.add_global(std::move(field));
    }
  }

  Geometry geometry() {
    if (kind_ < Kind::surface && !sections_.contains("dimensions")) {
      input_.fail("the file ends without DIMENSIONS");
    }
    if (kind_ >= Kind::curvilinear && !sections_.contains("points")) {
      input_.fail("the file ends without POINTS");
    }
    switch (kind_) {
      case Kind::image:
        return image_;
      case Kind::rectilinear:
        return RectilinearGrid{image_.extent, in_common_coordinates(axes_)};
      case Kind::curvilinear:
        return CurvilinearGrid{image_.extent, points_};
      case Kind::surface:
        return Mesh{points_, surface_cells(surface_), true};
      case Kind::unstructured:
        break;
    }
    return Mesh{points_, typed_cells(cells_, types_)};
  }

  static void check_declared(std::string_view section, const std::vector<Id>& declared, Id actual) {
    for (const Id count : declared) {
      if (count != actual) fail("{} is for {}, but the dataset has {}", section, count, actual);
    }
  }

  LegacyInput& input_;
  FieldCollector fields_;
  Kind kind_ = Kind::image;
  std::set<std::string> sections_;

  Image image_;
  std::array<AnyArray, 3> axes_;
  AnyArray points_;
  std::array<Cells, 4> surface_;
  LegacyCells cells_;
  Array<std::uint8_t> types_;

  /// What the arrays that come next belong to; no value for the dataset as a whole.
  std::optional<Association> association_;
  Id tuples_ = 0;
  std::vector<Id> declared_points_;
  std::vector<Id> declared_cells_;
};

}  // namespace

Dataset read_legacy_dataset(LegacyInput& input, const std::string& kind,
                            const ReadOptions& options) {
  return LegacyReader(input, options).read(kind);
}

Fields read_legacy_fields(LegacyInput& input, const ReadOptions& options) {
  return LegacyReader(input, options).read_global_fields();
}

}  // namespace sluice::io
