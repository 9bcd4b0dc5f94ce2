#include <sluice/data/cell_lists.hpp>
#include <sluice/data/explicit_mesh.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/io/common/field_collector.hpp>
#include <sluice/io/common/hexahedra.hpp>
#include <sluice/io/common/numbers.hpp>
#include <sluice/io/common/pieces.hpp>
#include <sluice/io/xml/arrays.hpp>
#include <sluice/io/xml/names.hpp>
#include <sluice/io/xml/xml.hpp>

namespace sluice::io {
namespace {

/// The DataArray elements within one that may be missing.
std::vector<const XmlElement*> arrays_in(const XmlElement* parent) {
  std::vector<const XmlElement*> arrays;
  if (parent == nullptr) return arrays;
  for (const XmlElement& child : parent->children) {
    if (child.name == "DataArray" || child.name == "Array") arrays.push_back(&child);
  }
  return arrays;
}

const XmlElement* find_array(const XmlElement* parent, std::string_view name) {
  for (const XmlElement* array : arrays_in(parent)) {
    if (array->attribute_or("Name", "") == name) return array;
  }
  return nullptr;
}

class XmlReader {
 public:
  XmlReader(const InputFile& file, const ReadOptions& options)
      : document_(file), arrays_(document_, options.note), options_(options) {}

  Dataset read() const {
    const XmlElement& content = document_.content();
    std::vector<Dataset> pieces;
    for (const XmlElement& piece : content.children) {
      if (piece.name == "Piece") pieces.push_back(read_piece(piece));
    }
    if (pieces.empty()) document_.at(content).fail("<{}> has no <Piece>", content.name);
    if (pieces.size() > 1) {
      for (const Dataset& piece : pieces) validate(piece);
    }
    Dataset dataset = extent_of(pieces[0].geometry) != nullptr
                          ? join_grids(pieces, options_.note)
                          : join_meshes(std::move(pieces), options_.note);
    dataset.global_fields = global_fields(content);
    return dataset;
  }

 private:
  Fields global_fields(const XmlElement& content) const {
    FieldCollector fields(options_);
    for (const XmlElement* parent : {&content, content.child("Piece")}) {
      for (const XmlElement* array : arrays_in(parent->child("FieldData"))) {
        Field field{array->attribute_or("Name", "")};
        std::optional<Id> tuples;
        if (array->attribute("NumberOfTuples")) tuples = document_.count(*array, "NumberOfTuples");
        arrays_.read_field(*array, tuples, field);
        fields.add_global(std::move(field));
      }
    }
    return fields.finish({}).global_fields;
  }

  Dataset read_piece(const XmlElement& piece) const {
    const Dataset bare{geometry_of(piece)};
    FieldCollector fields(options_);
    collect(fields, Association::point, piece.child("PointData"), bare.point_count());
    collect(fields, Association::cell, piece.child("CellData"), bare.cell_count());
    Dataset dataset = fields.finish(bare.geometry);
    const auto version = parse_number<double>(document_.root().attribute_or("version", ""));
    if (version < 2.1) renumber_old_hexahedra(dataset);
    return dataset;
  }

  void collect(FieldCollector& fields, Association association, const XmlElement* data,
               Id tuples) const {
    for (const XmlElement* array : arrays_in(data)) {
      const std::string name = array->attribute_or("Name", "");
      fields.add(association, {.name = name, .role = role_in(*data, name)},
                 [=, this](Field& field) { arrays_.read_field(*array, tuples, field); });
    }
  }

  Geometry geometry_of(const XmlElement& piece) const {
    const std::string& type = document_.type();
    if (type == "UnstructuredGrid") return mesh_of(piece);
    if (type == "PolyData") return surface_of(piece);
    const Extent extent = extent_between(document_.bounds(piece, "Extent").data());
    validate(extent);
    if (type == "StructuredGrid")
      return CurvilinearGrid{extent, points(piece, extent.point_count())};
    if (type == "RectilinearGrid") return rectilinear_grid_of(piece, extent);
    Image image{extent};
    read_placement(document_, document_.content(), image);
    return image;
  }

  RectilinearGrid rectilinear_grid_of(const XmlElement& piece, const Extent& extent) const {
    if (extent.point_count() == 0) return {};
    const auto axes = arrays_in(piece.child("Coordinates"));
    if (axes.size() != 3)
      document_.at(piece).fail("the piece has coordinates for {} of 3 axes", axes.size());
    const auto along = [&](int axis) { return arrays_.numbers(*axes[axis], {extent.size[axis]}); };
    return {extent, in_common_coordinates({along(0), along(1), along(2)})};
  }

  AnyArray points(const XmlElement& piece, Id count) const {
    const auto arrays = arrays_in(piece.child("Points"));
    if (arrays.empty() && count == 0) return {};
    if (arrays.empty()) document_.at(piece).fail("the piece lacks its {} points", count);
    const Id components = document_.count(*arrays[0], "NumberOfComponents", 3);
    if (components != 3)
      document_.at(*arrays[0]).fail("points have 3 components, not {}", components);
    return as_coordinates(arrays_.numbers(*arrays[0], {3 * count}));
  }

  const XmlElement& array_of(const XmlElement& piece, std::string_view list,
                             std::string_view name) const {
    const XmlElement* array = find_array(piece.child(list), name);
    if (array == nullptr) document_.at(piece).fail("<{}> lacks the array '{}'", list, name);
    return *array;
  }

  /// `lay_out` makes cells of the offsets, which are freed before the ids are read if they can be.
  Cells cells_of(const XmlElement& piece, std::string_view list, Id count, Id point_count,
                 FunctionRef<Cells(const AnyArray&)> lay_out) const {
    if (count == 0) return {};
    const XmlElement& ids = array_of(piece, list, "connectivity");
    const Cells layout = lay_out(arrays_.numbers(
        array_of(piece, list, "offsets"), {count, index_type_for(arrays_.most_values(ids)), true}));
    const Id size = checked_product(connectivity_size(layout), 1);
    return with_connectivity(
        layout, arrays_.numbers(ids, {size, index_type_for(std::max(size, point_count))}));
  }

  Mesh surface_of(const XmlElement& piece) const {
    const Id point_count = document_.count(piece, "NumberOfPoints");
    std::array<Cells, 4> parts;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const std::string_view list = xml_surface_parts[part];
      const Id count = document_.count(piece, fmt::format("NumberOf{}", list), 0);
      parts[part] = cells_of(piece, list, count, point_count, [&](const AnyArray& offsets) {
        return lay_out_cells(surface_parts[part], offsets);
      });
    }
    return {points(piece, point_count), surface_cells(parts), true};
  }

  Mesh mesh_of(const XmlElement& piece) const {
    const Id point_count = document_.count(piece, "NumberOfPoints");
    const Id count = document_.count(piece, "NumberOfCells");
    Cells cells = cells_of(piece, "Cells", count, point_count, [&](const AnyArray& offsets) {
      const auto types =
          arrays_.numbers(array_of(piece, "Cells", "types"), {count, ValueType::uint8});
      return lay_out_cells(types.as<std::uint8_t>(), offsets);
    });
    if (has_cell_of(cells, CellType::polyhedron)) {
      cells.faces = faces_of(piece, cells);
    }
    return {points(piece, point_count), cells};
  }

  PolyhedronFaces faces_of(const XmlElement& piece, const Cells& cells) const {
    const auto ids = [&](std::string_view name, std::optional<Id> count, bool are_offsets) {
      return arrays_.numbers(array_of(piece, "Cells", name),
                             {count, ValueType::int64, are_offsets});
    };
    if (find_array(piece.child("Cells"), "face_offsets") != nullptr) {
      return gather_faces(
          {ids("face_offsets", {}, true), ids("face_connectivity", {}, false)},
          {ids("polyhedron_offsets", cells.count, true), ids("polyhedron_to_faces", {}, false)});
    }
    const auto stream = ids("faces", {}, false).as<Id>();
    const auto ends = ids("faceoffsets", cells.count, false).as<Id>();
    const auto types = types_of(cells);
    const std::uint8_t* type = types.read(cpu());
    FaceStreamReader reader;
    Id used = 0;
    for (const Id end : ends.host()) {
      if (CellType{*type++} != CellType::polyhedron) {
        reader.add_other_cell();
        continue;
      }
      used += static_cast<Id>(reader.add_polyhedron(stream.host().subspan(used)));
      if (used != end) document_.at(piece).fail("the faceoffsets do not match the faces");
    }
    return reader.faces();
  }

  XmlDocument document_;
  XmlArrays arrays_;
  const ReadOptions& options_;
};

}  // namespace

bool is_xml_dataset(std::string_view type) {
  return type == "ImageData" || type == "RectilinearGrid" || type == "StructuredGrid" ||
         type == "PolyData" || type == "UnstructuredGrid";
}

Role role_in(const XmlElement& data, std::string_view name) {
  for (std::size_t role = 1; role < xml_role_names.size(); ++role) {
    const std::string* active = data.attribute(xml_role_names[role]);
    if (active != nullptr && *active == name) return static_cast<Role>(role);
  }
  return Role::none;
}

void read_placement(const XmlDocument& document, const XmlElement& element, Image& image) {
  document.read_reals(element, "Origin", image.origin);
  document.read_reals(element, "Spacing", image.spacing);
  document.read_reals(element, "Direction", image.direction);
}

Dataset read_xml(const InputFile& file, const ReadOptions& options) {
  return XmlReader(file, options).read();
}

}  // namespace sluice::io
