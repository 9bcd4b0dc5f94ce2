#include <sluice/data/cell_lists.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/compression.hpp>
#include <sluice/io/common/grid_cells.hpp>
#include <sluice/io/common/hexahedra.hpp>
#include <sluice/io/common/value_output.hpp>
#include <sluice/io/xml/names.hpp>
#include <sluice/io/xml/xml.hpp>

#include <fmt/ranges.h>

#include <ranges>
#include <utility>

namespace sluice::io {
namespace {

/// Large enough to compress well, small enough to stay in a core's cache.
constexpr Id block_bytes = Id{1} << 18;

AnyArray zero_terminated(const Field& field) {
  std::vector<std::int8_t> bytes;
  const auto positions = field.values.as<std::int32_t>();
  for (const std::int32_t position : positions.host()) {
    const std::string& text = (*field.strings)[position];
    if (text.find('\0') != std::string::npos) fail("XML cannot hold the string {}", excerpt(text));
    bytes.insert(bytes.end(), text.c_str(), text.c_str() + text.size() + 1);
  }
  return Array<std::int8_t>::copy_of(bytes);
}

/// Where each polyhedron's faces end, and -1 for other cells.
AnyArray face_ends(const IdLists& streams) {
  const IdView first(streams.offsets);
  Array<Id> ends(streams.count());
  Id* end = ends.write(cpu());
  for (Id cell = 0; cell < ends.size(); ++cell) {
    end[cell] = first[cell + 1] > first[cell] ? first[cell + 1] : -1;
  }
  return ends;
}

/// Gives the bytes from `begin` to `end`, which it may put together in `room`.
using BlockSource = FunctionRef<std::string_view(Id begin, Id end, std::string& room)>;

void write_compressed(OutputFile& file, Id size, BlockSource block) {
  const Id blocks = divide_rounding_up(size, block_bytes);
  Array<Id> header(3 + blocks);
  Id* word = header.write(cpu());
  std::ranges::copy(std::array{blocks, block_bytes, size % block_bytes}, word);
  const Id start = file.size();
  file.write(std::string(bytes_of(header).size(), '\0'));
  file.write_in_parallel(size, block_bytes, [&](Id begin, Id end, std::string& packed) {
    std::string room;
    compress(block(begin, end, room), packed);
    word[3 + begin / block_bytes] = std::ssize(packed);
  });
  file.write_at(start, bytes_of(header));
}

class XmlWriter {
 public:
  XmlWriter(const Dataset& dataset, Encoding encoding) : dataset_(dataset), encoding_(encoding) {
    std::visit([this](const auto& geometry) { add(geometry); }, dataset.geometry);
    print("    </Piece>\n  </{}>\n", type_);
  }

  void write(OutputFile& file) {
    if (encoding_ == Encoding::ascii) {
      write_inline(file);
    } else {
      write_appended(file);
    }
    file.write("</VTKFile>\n");
  }

 private:
  struct PlacedArray {
    /// The text between the array before and this one's tag, and that tag, still open.
    std::string lead;
    std::string_view tag;
    AnyArray values;
    int components;
    /// Whether these ids are written in the order of hexahedra and quads.
    bool is_reordered = false;
    Id offset = INT64_MAX;
  };

  template <class... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...);
  }

  void add_array(const Field& field, bool states_tuples = false) {
    const std::string_view tag = field.holds_strings() ? "Array" : "DataArray";
    print(R"(        <{} type="{}" Name="{}")", tag,
          field.holds_strings() ? "String" : xml_type_names[static_cast<int>(field.values.type())],
          xml_escaped(field.name));
    const bool holds_ids = field.role == Role::global_ids || field.role == Role::pedigree_ids;
    if (holds_ids && field.values.type() == ValueType::int64) print(R"( IdType="1")");
    if (field.components != 1) print(R"( NumberOfComponents="{}")", field.components);
    for (std::size_t component = 0; component < field.component_names.size(); ++component) {
      print(R"( ComponentName{}="{}")", component, xml_escaped(field.component_names[component]));
    }
    if (states_tuples) print(R"( NumberOfTuples="{}")", field.tuple_count());
    arrays_.push_back({std::exchange(text_, {}), tag,
                       field.holds_strings() ? zero_terminated(field) : field.values,
                       field.components});
  }

  void add_arrays(std::string_view tag, const Fields& fields) {
    print("      <{}{}>\n", tag, xml_roles(fields));
    for (const Field& field : fields) add_array(field, tag == "FieldData");
    print("      </{}>\n", tag);
  }

  void begin(const std::string& attributes, const std::string& of_piece) {
    // Readers renumber higher-order hexahedra in older versions, and meshio refuses newer ones.
    print(R"(<?xml version="1.0"?>
<VTKFile type="{}" version="{}" byte_order="LittleEndian" header_type="UInt64"{}>
  <{}{}>
)",
          type_, has_higher_order_hexahedra(dataset_.geometry) ? "2.2" : "1.0",
          encoding_ == Encoding::compressed ? R"( compressor="vtkZLibDataCompressor")" : "", type_,
          attributes);
    if (!dataset_.global_fields.empty()) add_arrays("FieldData", dataset_.global_fields);
    print("    <Piece{}>\n", of_piece);
    add_arrays("PointData", dataset_.point_fields);
    add_arrays("CellData", dataset_.cell_fields);
  }

  void begin_grid(const Extent& extent, const std::string& attributes = {}) {
    const std::string bounds = xml_extent(extent);
    begin(fmt::format(R"( WholeExtent="{}"{})", bounds, attributes),
          fmt::format(R"( Extent="{}")", bounds));
  }

  void add_points(const AnyArray& points) { add_arrays("Points", {{"Points", points, 3}}); }

  static Fields list_arrays(const IdLists& lists) {
    return {{"connectivity", lists.ids}, {"offsets", slice(lists.offsets, 1, lists.count())}};
  }

  void add(const Image& image) { begin_grid(image.extent, xml_placement(image)); }

  void add(const RectilinearGrid& grid) {
    begin_grid(grid.extent);
    const auto& [x, y, z] = grid.coordinates;
    add_arrays("Coordinates", {{"x", x}, {"y", y}, {"z", z}});
  }

  void add(const CurvilinearGrid& grid) {
    begin_grid(grid.extent);
    add_points(grid.points);
  }

  void add_surface(const Mesh& mesh) {
    const auto lists = surface_lists(mesh.cells);
    std::string counts = fmt::format(R"( NumberOfPoints="{}")", dataset_.point_count());
    for (std::size_t part = 0; part < lists.size(); ++part) {
      counts += fmt::format(R"( NumberOf{}="{}")", xml_surface_parts[part], lists[part].count());
    }
    begin({}, counts);
    add_points(mesh.points);
    for (std::size_t part = 0; part < lists.size(); ++part) {
      if (lists[part].count() > 0) add_arrays(xml_surface_parts[part], list_arrays(lists[part]));
    }
  }

  void add(const Mesh& mesh) {
    if (mesh.is_surface) return add_surface(mesh);
    begin({}, fmt::format(R"( NumberOfPoints="{}" NumberOfCells="{}")", dataset_.point_count(),
                          mesh.cells.count));
    add_points(mesh.points);
    Fields arrays = list_arrays(point_lists(mesh.cells));
    arrays.push_back({"types", types_of(mesh.cells)});
    if (!mesh.cells.faces.empty()) {
      const IdLists streams = face_streams(mesh.cells.faces);
      arrays.push_back({"faces", streams.ids});
      arrays.push_back({"faceoffsets", face_ends(streams)});
    }
    stand_ins_ = general_types_for(mesh.cells);
    if (!stand_ins_.empty()) {
      // Of two arrays of one name VTK takes the first, and meshio, which has no voxels, the last.
      arrays.push_back({"types", types_of(with_types(mesh.cells, stand_ins_))});
      arrays.push_back({"connectivity", mesh.cells.connectivity});
    }
    add_arrays("Cells", arrays);
    arrays_.back().is_reordered = !stand_ins_.empty();
  }

  const Cells& cells() const { return std::get<Mesh>(dataset_.geometry).cells; }

  AnyArray values_of(const PlacedArray& array) const {
    return array.is_reordered ? retyped(cells(), stand_ins_).connectivity : array.values;
  }

  void compress_array(OutputFile& file, const PlacedArray& array) const {
    const std::string_view bytes = bytes_of(array.values);
    const auto width = static_cast<Id>(size_of(array.values.type()));
    write_compressed(file, std::ssize(bytes), [&](Id begin, Id end, std::string& room) {
      if (!array.is_reordered) return bytes.substr(begin, end - begin);
      room.resize(end - begin);
      reorder_corners(cells(), stand_ins_, begin / width, end / width, room.data());
      return std::string_view(room);
    });
  }

  void write_inline(OutputFile& file) const {
    for (const PlacedArray& array : arrays_) {
      file.write(array.lead + " format=\"ascii\">\n");
      write_text(file, values_of(array),
                 array.components * divide_rounding_up(6, array.components));
      file.write(fmt::format("        </{}>\n", array.tag));
    }
    file.write(text_);
  }

  std::string head() const {
    std::string text;
    for (const PlacedArray& array : arrays_) {
      text += fmt::format("{} format=\"appended\" offset=\"{}\"/>\n", array.lead, array.offset);
    }
    return text + text_;
  }

  void write_appended(OutputFile& file) {
    // The head is written last, once the offsets are known, into room for the longest.
    file.write(std::string(head().size(), ' '));
    file.write("\n  <AppendedData encoding=\"raw\">\n   _");
    const Id start = file.size();
    // Last first: meshio renumbers the offsets one by one, and in the other order mixes them up.
    for (PlacedArray& array : std::views::reverse(arrays_)) {
      array.offset = file.size() - start;
      if (encoding_ == Encoding::compressed) {
        compress_array(file, array);
      } else {
        file.write(bytes_of(Array<Id>::copy_of({array.values.bytes().size()})));
        file.write(bytes_of(values_of(array)));
      }
    }
    file.write_at(0, head());
    file.write("\n  </AppendedData>\n");
  }

  const Dataset& dataset_;
  Encoding encoding_;
  std::string_view type_ = xml_type(dataset_.geometry);
  std::vector<Retyping> stand_ins_;
  std::vector<PlacedArray> arrays_;
  /// What follows the last of the arrays.
  std::string text_;
};

}  // namespace

std::string_view xml_extension(const Geometry& geometry) {
  if (const auto* mesh = std::get_if<Mesh>(&geometry)) return mesh->is_surface ? ".vtp" : ".vtu";
  if (std::holds_alternative<Image>(geometry)) return ".vti";
  return std::holds_alternative<RectilinearGrid>(geometry) ? ".vtr" : ".vts";
}

std::string xml_extent(const Extent& extent) {
  std::vector<Id> bounds;
  for (int axis = 0; axis < 3; ++axis) {
    bounds.push_back(extent.first[axis]);
    bounds.push_back(extent.first[axis] + extent.size[axis] - 1);
  }
  return fmt::to_string(fmt::join(bounds, " "));
}

std::string xml_placement(const Image& image) {
  return fmt::format(R"( Origin="{}" Spacing="{}" Direction="{}")", fmt::join(image.origin, " "),
                     fmt::join(image.spacing, " "), fmt::join(image.direction, " "));
}

std::string xml_roles(const Fields& fields) {
  std::string text;
  for (const Field& field : fields) {
    if (find_field(fields, field.role) != &field || field.role == Role::none) continue;
    text += fmt::format(R"( {}="{}")", xml_role_names[static_cast<int>(field.role)],
                        xml_escaped(field.name));
  }
  return text;
}

std::string_view xml_type(const Geometry& geometry) {
  if (const auto* mesh = std::get_if<Mesh>(&geometry))
    return mesh->is_surface ? "PolyData" : "UnstructuredGrid";
  if (std::holds_alternative<Image>(geometry)) return "ImageData";
  return std::holds_alternative<RectilinearGrid>(geometry) ? "RectilinearGrid" : "StructuredGrid";
}

void write_xml(OutputFile& file, const Dataset& dataset, const WriteOptions& options) {
  XmlWriter(dataset, options.encoding.value_or(Encoding::compressed)).write(file);
}

}  // namespace sluice::io
