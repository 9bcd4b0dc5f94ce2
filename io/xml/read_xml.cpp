#include <sluice/data/cell_lists.hpp>
#include <sluice/data/explicit_mesh.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/io/common/field_collector.hpp>
#include <sluice/io/common/grid_file.hpp>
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

std::vector<const XmlElement*> pieces_of(const XmlDocument& document) {
  const XmlElement& content = document.content();
  std::vector<const XmlElement*> pieces;
  for (const XmlElement& child : content.children) {
    if (child.name == "Piece") pieces.push_back(&child);
  }
  if (pieces.empty()) document.at(content).fail("<{}> has no <Piece>", content.name);
  return pieces;
}

bool is_grid(const XmlDocument& document) {
  return document.type() != "UnstructuredGrid" && document.type() != "PolyData";
}

Extent extent_of_piece(const XmlDocument& document, const XmlElement& piece) {
  const Extent extent = extent_between(document.bounds(piece, "Extent").data());
  validate(extent);
  return extent;
}

bool has_text_arrays(const XmlElement& piece) {
  return std::ranges::any_of(std::array{"PointData", "CellData", "Points"}, [&](const char* list) {
    return std::ranges::any_of(arrays_in(piece.child(list)),
                               [](auto* array) { return is_text(*array); });
  });
}

/// All values where there is no slab.
std::optional<Window> window_of(const Slab* slab, Span Slab::* items, Id components = 1) {
  if (slab == nullptr) return std::nullopt;
  return Window{(slab->*items).begin * components, (slab->*items).size() * components};
}

class XmlReader {
 public:
  XmlReader(const XmlDocument& document, const ReadOptions& options)
      : document_(document), arrays_(document_, options.note), options_(options) {}

  Dataset read() const {
    std::vector<Dataset> pieces;
    for (const XmlElement* piece : pieces_of(document_)) pieces.push_back(read_piece(*piece));
    if (pieces.size() > 1) {
      for (const Dataset& piece : pieces) validate(piece);
    }
    Dataset dataset = is_grid(document_) ? join_grids(pieces, options_.note)
                                         : join_stored_meshes(std::move(pieces), options_);
    dataset.global_fields = global_fields();
    return dataset;
  }

  /// Of one of the file's pieces. It is validated.
  Dataset read_slab(const XmlElement& piece, const Slab& slab) const {
    Dataset dataset = read_piece(piece, &slab);
    dataset.global_fields = global_fields();
    validate(dataset);
    return dataset;
  }

  Id bytes_of_piece(const XmlElement& piece) const {
    Id points = 0;
    Id cells = 0;
    Id ids = 0;
    if (is_grid(document_)) {
      points = extent_of_piece(document_, piece).point_count();
      cells = extent_of_piece(document_, piece).cell_count();
    } else {
      points = document_.count(piece, "NumberOfPoints");
      for (const std::string list : {"Cells", "Verts", "Lines", "Polys", "Strips"}) {
        const Id count = document_.count(piece, "NumberOf" + list, 0);
        const XmlElement* array = find_array(piece.child(list), "connectivity");
        cells += checked_product(count, 1);
        if (count > 0 && array) ids += is_text(*array) ? 3 * count : arrays_.most_values(*array);
      }
    }
    Id point_bytes = wanted_bytes(piece.child("PointData"), Association::point);
    for (const XmlElement* array : arrays_in(piece.child("Points")))
      point_bytes += arrays_.tuple_bytes(*array);
    return checked_product(points, point_bytes) + ids * Id{sizeof(std::int32_t)} +
           checked_product(cells, wanted_bytes(piece.child("CellData"), Association::cell));
  }

 private:
  Id wanted_bytes(const XmlElement* data, Association association) const {
    const FieldCollector fields(options_);
    const std::vector<const XmlElement*> arrays = arrays_in(data);
    const bool may_be_default = arrays.size() == 1 && options_.fields.contains(association, "");
    Id bytes = 0;
    for (const XmlElement* array : arrays) {
      const std::string name = array->attribute_or("Name", "");
      if (may_be_default ||
          fields.wants(association, {.name = name, .role = role_in(*data, name)})) {
        bytes += arrays_.tuple_bytes(*array);
      }
    }
    return bytes;
  }

  Fields global_fields() const {
    const XmlElement& content = document_.content();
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

  Dataset read_piece(const XmlElement& piece, const Slab* slab = nullptr) const {
    const Geometry geometry = geometry_of(piece, slab);
    const Dataset stored{slab != nullptr ? Image{extent_of_piece(document_, piece)} : geometry};
    FieldCollector fields(options_);
    collect(fields, Association::point, piece.child("PointData"), stored.point_count(),
            window_of(slab, &Slab::points));
    collect(fields, Association::cell, piece.child("CellData"), stored.cell_count(),
            window_of(slab, &Slab::cells));
    Dataset dataset = fields.finish(geometry);
    const auto version = parse_number<double>(document_.root().attribute_or("version", ""));
    if (version < 2.1) renumber_old_hexahedra(dataset);
    return dataset;
  }

  void collect(FieldCollector& fields, Association association, const XmlElement* data, Id tuples,
               std::optional<Window> wanted) const {
    for (const XmlElement* array : arrays_in(data)) {
      const std::string name = array->attribute_or("Name", "");
      fields.add(association, {.name = name, .role = role_in(*data, name)},
                 [=, this](Field& field) { arrays_.read_field(*array, tuples, field, wanted); });
    }
  }

  Geometry geometry_of(const XmlElement& piece, const Slab* slab) const {
    const std::string& type = document_.type();
    if (type == "UnstructuredGrid") return mesh_of(piece);
    if (type == "PolyData") return surface_of(piece);
    const Extent stored = extent_of_piece(document_, piece);
    const Extent extent = slab != nullptr ? slab->extent : stored;
    if (type == "StructuredGrid") {
      return CurvilinearGrid{
          extent, points(piece, stored.point_count(), window_of(slab, &Slab::points, 3))};
    }
    if (type == "RectilinearGrid") {
      const Dataset whole{rectilinear_grid_of(piece, stored)};
      return (slab != nullptr ? slab_of(whole, *slab) : whole).geometry;
    }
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

  AnyArray points(const XmlElement& piece, Id count, std::optional<Window> wanted = {}) const {
    const auto arrays = arrays_in(piece.child("Points"));
    if (arrays.empty() && count == 0) return {};
    if (arrays.empty()) document_.at(piece).fail("the piece lacks its {} points", count);
    const Id components = document_.count(*arrays[0], "NumberOfComponents", 3);
    if (components != 3)
      document_.at(*arrays[0]).fail("points have 3 components, not {}", components);
    return as_coordinates(arrays_.numbers(*arrays[0], {.count = 3 * count, .window = wanted}));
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

  const XmlDocument& document_;
  XmlArrays arrays_;
  const ReadOptions& options_;
};

/// Stays open from slab to slab, since finding the arrays can take a pass over the file.
struct OpenGrid {
  explicit OpenGrid(const std::filesystem::path& path) : file(path) {
    file.read([&](const InputFile&) { return &document.emplace(file); });
  }

  Dataset read(const XmlElement& piece, const Slab& slab, const ReadOptions& options) const {
    const Dataset dataset = in_file(file.path(), [&] {
      return file.read(
          [&](const InputFile&) { return XmlReader(*document, options).read_slab(piece, slab); });
    });
    file.release_all();
    return dataset;
  }

  InputFile file;
  std::optional<XmlDocument> document;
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
  return XmlReader(XmlDocument(file), options).read();
}

std::size_t xml_bytes(const InputFile& file, const ReadOptions& options) {
  const XmlDocument document(file);
  const XmlReader reader(document, options);
  std::size_t bytes = 0;
  for (const XmlElement* piece : pieces_of(document)) bytes += reader.bytes_of_piece(*piece);
  return bytes;
}

std::optional<GridFile> open_xml_grid(const std::filesystem::path& path,
                                      const ReadOptions& options) {
  const auto open = std::make_shared<const OpenGrid>(path);
  const XmlDocument& document = *open->document;
  const std::vector<const XmlElement*> pieces = pieces_of(document);
  if (!is_grid(document) || has_text_arrays(*pieces[0])) return std::nullopt;
  std::vector<GridFile> files;
  std::vector<Extent> extents;
  for (const XmlElement* piece : pieces) {
    extents.push_back(extent_of_piece(document, *piece));
    const Id bytes = XmlReader(document, options).bytes_of_piece(*piece);
    files.push_back({extents.back(),
                     static_cast<std::size_t>(
                         divide_rounding_up(bytes, std::max<Id>(extents.back().point_count(), 1))),
                     [open, piece](const Slab& slab, const ReadOptions& wanted) {
                       return open->read(*piece, slab, wanted);
                     }});
  }
  if (files.size() == 1) return files[0];
  const Extent whole = extent_between(document.bounds(document.content(), "WholeExtent").data());
  validate(whole);
  return GridFile{
      whole, files[0].bytes_per_point, [=](const Slab& slab, const ReadOptions& wanted) {
        return slab_from_pieces(
            whole, slab, extents, [&](std::size_t piece) { return files[piece]; }, wanted);
      }};
}

}  // namespace sluice::io
