#include <sluice/data/cell_lists.hpp>
#include <sluice/data/explicit_mesh.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/cursor.hpp>
#include <sluice/io/common/hexahedra.hpp>
#include <sluice/io/common/percent_escapes.hpp>
#include <sluice/io/common/value_output.hpp>
#include <sluice/io/legacy/legacy.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sluice::io {
namespace {

std::string_view type_name(const Field& field) {
  constexpr std::array names{"char",  "unsigned_char", "short", "unsigned_short",
                             "int",   "unsigned_int",  "long",  "unsigned_long",
                             "float", "double"};
  return field.holds_strings() ? "string" : names[static_cast<int>(field.values.type())];
}

/// Never a word that a reader would take for a keyword where a name can stand.
std::string escaped_name(std::string_view name) {
  const std::string lower = lower_case(name);
  return percent_escaped(name, lower.starts_with("metadata") || lower == "null_array");
}

/// The cells as the format lists them: a polyhedron's faces stand in place of its points.
IdLists stored_lists(const Cells& cells) {
  IdLists points = point_lists(cells);
  if (cells.faces.empty()) return points;
  const IdLists faces = face_streams(cells.faces);
  const std::array first{IdView(points.offsets), IdView(faces.offsets)};
  const std::array numbers{IdView(points.ids), IdView(faces.ids)};
  std::vector<Id> offsets{0};
  std::vector<Id> ids;
  for (Id cell = 0; cell < cells.count; ++cell) {
    const int list = first[1][cell + 1] > first[1][cell] ? 1 : 0;
    for (Id at = first[list][cell]; at < first[list][cell + 1]; ++at) {
      ids.push_back(numbers[list][at]);
    }
    offsets.push_back(std::ssize(ids));
  }
  return {Array<Id>::copy_of(offsets), Array<Id>::copy_of(ids)};
}

bool needs_wide_ids(const Dataset& dataset) {
  const auto* mesh = std::get_if<Mesh>(&dataset.geometry);
  if (mesh == nullptr) return false;
  const Cells& cells = mesh->cells;
  const Id numbers = cells.count + cells.connectivity.size() + cells.faces.first_point.size() +
                     cells.faces.point_ids.size();
  return std::max(numbers, dataset.point_count()) > INT32_MAX;
}

/// The title cannot tell which cells were changed, so none may have the new type already.
std::vector<Retyping> stand_ins_for(const Geometry& geometry) {
  const auto* mesh = std::get_if<Mesh>(&geometry);
  if (mesh == nullptr) return {};
  std::vector<Retyping> changes = general_types_for(mesh->cells);
  std::erase_if(changes,
                [&](const Retyping& change) { return has_cell_of(mesh->cells, change.to); });
  return changes;
}

class LegacyWriter {
 public:
  LegacyWriter(OutputFile& file, const Dataset& dataset, const WriteOptions& options)
      : file_(file),
        dataset_(dataset),
        note_(options.note),
        is_binary_(options.encoding != Encoding::ascii),
        is_version_5_(needs_wide_ids(dataset) || has_higher_order_hexahedra(dataset.geometry)) {}

  void write() {
    std::string marks;
    for (const Retyping& change : stand_ins_) marks += title_mark(change);
    print("# vtk DataFile Version {}\nWritten by Sluice{}\n{}\n", is_version_5_ ? "5.1" : "4.2",
          marks, is_binary_ ? "BINARY" : "ASCII");
    std::visit([this](const auto& geometry) { write_geometry(geometry); }, dataset_.geometry);
    write_fields("CELL_DATA", dataset_.cell_count(), dataset_.cell_fields);
    write_fields("POINT_DATA", dataset_.point_count(), dataset_.point_fields);
    remark_left_out(note_, lost_roles_, "such a field is written as a plain array");
  }

 private:
  template <class... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    file_.write(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  void write_values(const AnyArray& values, ValueType stored, int per_line) {
    if (!is_binary_) return write_text(file_, values, per_line);
    write_binary(file_, values, {stored, ByteOrder::big});
    file_.write("\n");
  }

  void write_coordinates(std::string_view section, const AnyArray& values, int components) {
    print("{} {} {}\n", section, values.size() / components, type_name({.values = values}));
    write_values(values, values.type(), 9);
  }

  void begin_dataset(std::string_view kind) {
    print("DATASET {}\n", kind);
    write_arrays(dataset_.global_fields);
  }

  void begin_grid(std::string_view kind, const Extent& extent) {
    begin_dataset(kind);
    print("DIMENSIONS {}\n", fmt::join(extent.size, " "));
    if (extent.first != Extent{}.first) {
      remark_left_out(note_, {"the extent's first index"},
                      "a .vtk grid counts from 0; the points keep their positions");
    }
  }

  void write_geometry(const Image& image) {
    if (image.direction != Image{}.direction) {
      remark(note_, "the image is written as a structured grid: .vtk has no direction matrix");
      return write_geometry(
          CurvilinearGrid{image.extent, explicit_points(image, ValueType::float64)});
    }
    begin_grid("STRUCTURED_POINTS", image.extent);
    print("SPACING {}\nORIGIN {}\n", fmt::join(image.spacing, " "),
          fmt::join(image.position({0, 0, 0}), " "));
  }

  void write_geometry(const RectilinearGrid& grid) {
    begin_grid("RECTILINEAR_GRID", grid.extent);
    for (int axis = 0; axis < 3; ++axis) {
      write_coordinates(fmt::format("{}_COORDINATES", "XYZ"[axis]), grid.coordinates[axis], 1);
    }
  }

  void write_geometry(const CurvilinearGrid& grid) {
    begin_grid("STRUCTURED_GRID", grid.extent);
    write_coordinates("POINTS", grid.points, 3);
  }

  void write_geometry(const Mesh& mesh) {
    is_surface_ = mesh.is_surface;
    begin_dataset(mesh.is_surface ? "POLYDATA" : "UNSTRUCTURED_GRID");
    write_coordinates("POINTS", mesh.points, 3);
    if (mesh.is_surface) {
      constexpr std::array sections{"VERTICES", "LINES", "POLYGONS", "TRIANGLE_STRIPS"};
      const auto lists = surface_lists(mesh.cells);
      for (std::size_t part = 0; part < lists.size(); ++part) {
        if (lists[part].count() > 0) write_cells(sections[part], lists[part]);
      }
      return;
    }
    const Cells cells = retyped(mesh.cells, stand_ins_);
    write_cells("CELLS", stored_lists(cells));
    print("CELL_TYPES {}\n", cells.count);
    write_values(types_of(cells), ValueType::int32, 32);
  }

  void write_cells(std::string_view section, const IdLists& lists) {
    if (is_version_5_) {
      print("{} {} {}\nOFFSETS vtktypeint64\n", section, lists.offsets.size(), lists.ids.size());
      write_values(lists.offsets, ValueType::int64, 9);
      print("CONNECTIVITY vtktypeint64\n");
      return write_values(lists.ids, ValueType::int64, 9);
    }
    print("{} {} {}\n", section, lists.count(), lists.count() + lists.ids.size());
    const IdView first(lists.offsets);
    const IdView ids(lists.ids);
    const TextColumn id_text(lists.ids);
    const auto as_text = [&](Id begin, Id end, std::string& text) {
      for (Id cell = begin; cell < end; ++cell) {
        const fmt::format_int size(first[cell + 1] - first[cell]);
        text.append(size.data(), size.size()) += ' ';
        id_text.append(text, first[cell], first[cell + 1] - first[cell]);
        text.back() = '\n';
      }
    };
    const auto as_binary = [&](Id begin, Id end, std::string& bytes) {
      bytes.resize(sizeof(std::uint32_t) * (end - begin + first[end] - first[begin]));
      auto* number = reinterpret_cast<std::uint32_t*>(bytes.data());
      for (Id cell = begin; cell < end; ++cell) {
        *number++ = __builtin_bswap32(first[cell + 1] - first[cell]);
        for (Id at = first[cell]; at < first[cell + 1]; ++at)
          *number++ = __builtin_bswap32(ids[at]);
      }
    };
    constexpr Id run = Id{1} << 14;
    if (!is_binary_) return file_.write_in_parallel(lists.count(), run, as_text);
    file_.write_in_parallel(lists.count(), run, as_binary);
    file_.write("\n");
  }

  void write_strings(const Field& field) {
    const auto positions = field.values.as<std::int32_t>();
    for (const std::int32_t position : positions.host()) {
      const std::string& text = (*field.strings)[position];
      if (!is_binary_) {
        file_.write(percent_escaped(text) + "\n");
        continue;
      }
      // The two highest bits of the length say that it takes one byte, or four.
      std::string length;
      if (text.size() < 0x40) {
        length += static_cast<char>(0xc0 | text.size());
      } else {
        append_bytes(length, __builtin_bswap32(0x40000000 | text.size()));
      }
      file_.write(length + text);
    }
    file_.write("\n");
  }

  void write_field(const Field& field) {
    if (field.holds_strings()) {
      write_strings(field);
    } else {
      write_values(field.values, field.values.type(), std::max(field.components, 9));
    }
    if (field.component_names.empty()) return;
    print("METADATA\nCOMPONENT_NAMES\n");
    for (const std::string& name : field.component_names) print("{}\n", percent_escaped(name));
    print("\n");
  }

  /// The heading of a field that is an active attribute; empty if it is written as a plain array.
  std::string attribute_heading(const Field& field) const {
    if (field.holds_strings() || field.values.empty()) return {};
    const std::string name = escaped_name(field.name);
    const auto heading = [&](std::string_view keyword, bool fits) {
      return fits ? fmt::format("{} {} {}\n", keyword, name, type_name(field)) : "";
    };
    // meshio stops at the attributes that only a surface gets here, and reads no POLYDATA anyway.
    switch (field.role) {
      case Role::scalars:
        return fmt::format("SCALARS {} {} {}\nLOOKUP_TABLE default\n", name, type_name(field),
                           field.components);
      case Role::vectors:
        return heading("VECTORS", field.components == 3);
      case Role::tensors:
        return heading("TENSORS", field.components == 9);
      case Role::normals:
        return heading("NORMALS", field.components == 3 && is_surface_);
      case Role::global_ids:
        return heading("GLOBAL_IDS", field.components == 1 && is_surface_);
      case Role::pedigree_ids:
        return heading("PEDIGREE_IDS", field.components == 1 && is_surface_);
      case Role::texture_coordinates:
        if (field.components > 3 || !is_surface_) return {};
        return fmt::format("TEXTURE_COORDINATES {} {} {}\n", name, field.components,
                           type_name(field));
      default:
        return {};
    }
  }

  void write_arrays(std::span<const Field> fields) {
    if (fields.empty()) return;
    print("FIELD FieldData {}\n", fields.size());
    for (const Field& field : fields) {
      if (field.role != Role::none && !field.values.empty()) {
        lost_roles_.push_back(fmt::format("the role of '{}'", field.name));
      }
      print("{} {} {} {}\n", escaped_name(field.name), field.components, field.tuple_count(),
            type_name(field));
      write_field(field);
    }
  }

  void write_fields(std::string_view section, Id tuples, const Fields& fields) {
    if (fields.empty()) return;
    print("{} {}\n", section, tuples);
    auto plain = fields.begin();
    for (auto field = fields.begin(); field != fields.end(); ++field) {
      const std::string heading = attribute_heading(*field);
      if (heading.empty()) continue;
      write_arrays({plain, field});
      plain = field + 1;
      file_.write(heading);
      write_field(*field);
    }
    write_arrays({plain, fields.end()});
  }

  OutputFile& file_;
  const Dataset& dataset_;
  const NoteSink& note_;
  bool is_binary_;
  bool is_version_5_;
  std::vector<Retyping> stand_ins_ = stand_ins_for(dataset_.geometry);
  bool is_surface_ = false;
  std::vector<std::string> lost_roles_;
};

}  // namespace

void write_legacy(OutputFile& file, const Dataset& dataset, const WriteOptions& options) {
  LegacyWriter(file, dataset, options).write();
}

}  // namespace sluice::io
