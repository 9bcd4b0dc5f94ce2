#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/messages.hpp>
#include <sluice/io/common/percent_escapes.hpp>
#include <sluice/io/common/value_output.hpp>
#include <sluice/io/surfaces/faces.hpp>
#include <sluice/io/surfaces/ply_names.hpp>
#include <sluice/io/surfaces/surfaces.hpp>

#include <fmt/format.h>

namespace sluice::io {
namespace {

constexpr Id rows_per_run = 8192;

/// Values that take one property for each component.
class Column {
 public:
  Column(const AnyArray& values, int components)
      : text_(values),
        bytes_(bytes_of(values)),
        components_(components),
        width_(size_of(values.type())) {}

  void append(std::string& row, Id tuple, bool is_text) const {
    append_values(row, tuple * components_, components_, is_text);
  }

  void append_values(std::string& row, Id first, Id count, bool is_text) const {
    if (is_text) return text_.append(row, first, count);
    row.append(bytes_.data() + first * width_, count * width_);
  }

 private:
  TextColumn text_;
  std::string_view bytes_;
  int components_;
  std::size_t width_;
};

bool is_customary(const std::string& name) {
  return name == "x" || name == "y" || name == "z" || name == "list" || name == "vertex_indices" ||
         std::ranges::any_of(ply_groups, [&](const PlyGroup& group) {
           return std::ranges::count(group.properties, name) > 0;
         });
}

const PlyGroup* group_for(const Field& field) {
  const auto group = std::ranges::find_if(ply_groups, [&](const PlyGroup& candidate) {
    return candidate.components == field.components &&
           (candidate.role == Role::scalars ? candidate.field == field.name
                                            : candidate.role == field.role);
  });
  return group == ply_groups.end() ? nullptr : &*group;
}

std::vector<std::string> property_names(const Field& field) {
  if (const PlyGroup* group = group_for(field)) {
    return {group->properties.begin(), group->properties.begin() + group->components};
  }
  const std::string name = percent_escaped(field.name, is_customary(field.name), "[");
  if (field.components == 1) return {name};
  std::vector<std::string> names;
  names.reserve(field.components);
  for (int component = 0; component < field.components; ++component) {
    names.push_back(fmt::format("{}[{}]", name, component));
  }
  return names;
}

class PlyWriter {
 public:
  PlyWriter(const Dataset& surface, const WriteOptions& options)
      : surface_(surface),
        mesh_(std::get<Mesh>(surface.geometry)),
        faces_(faces_of(mesh_, FaceShapes::polygons)),
        is_text_(options.encoding == Encoding::ascii),
        left_out_(cells_without_area(mesh_)) {
    if (surface.point_count() > INT32_MAX) fail("PLY cannot hold {} points", surface.point_count());
    header_ = fmt::format("ply\nformat {} 1.0\ncomment Written by Sluice\nelement vertex {}\n",
                          is_text_ ? "ascii" : "binary_little_endian", surface.point_count());
    vertex_columns_.push_back(declare(mesh_.points, {"x", "y", "z"}));
    declare_fields(surface.point_fields, vertex_columns_);

    const IdView first(faces_.points.offsets);
    for (Id face = 0; face < faces_.points.count() && !has_long_faces_; ++face) {
      has_long_faces_ = first[face + 1] - first[face] > UINT8_MAX;
    }
    header_ += fmt::format("element face {}\nproperty list {} int vertex_indices\n",
                           faces_.points.count(), has_long_faces_ ? "int" : "uchar");
    declare_fields(surface.cell_fields, face_columns_);
    add_names(left_out_, surface.global_fields);
    remark_left_out(options.note, left_out_,
                    "PLY holds only faces, and point and cell fields of numbers other than 64-bit "
                    "integers");
  }

  void write(OutputFile& file) const {
    file.write(header_ + "end_header\n");
    file.write_in_parallel(surface_.point_count(), rows_per_run,
                           [&](Id begin, Id end, std::string& rows) {
                             for (Id point = begin; point < end; ++point) {
                               end_row(rows, vertex_columns_, point);
                             }
                           });
    const IdView first(faces_.points.offsets);
    const Column ids(converted(faces_.points.ids, ValueType::int32), 1);
    file.write_in_parallel(
        faces_.points.count(), rows_per_run, [&](Id begin, Id end, std::string& rows) {
          for (Id face = begin; face < end; ++face) {
            const Id size = first[face + 1] - first[face];
            append_length(rows, size);
            ids.append_values(rows, first[face], size, is_text_);
            end_row(rows, face_columns_, faces_.cells.empty() ? face : faces_.cells[face]);
          }
        });
  }

 private:
  Column declare(const AnyArray& values, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      header_ +=
          fmt::format("property {} {}\n", ply_type_names[static_cast<int>(values.type())], name);
    }
    return {values, static_cast<int>(names.size())};
  }

  void declare_fields(const Fields& fields, std::vector<Column>& columns) {
    for (const Field& field : fields) {
      if (field.holds_strings() || ply_type_names[static_cast<int>(field.values.type())].empty()) {
        add_names(left_out_, {field});
        continue;
      }
      const PlyGroup* group = group_for(field);
      if (group != nullptr && group->field != field.name) {
        left_out_.push_back(fmt::format("the name of '{}'", field.name));
      }
      columns.push_back(declare(field.values, property_names(field)));
    }
  }

  void append_length(std::string& row, Id size) const {
    if (is_text_) {
      row += std::to_string(size) + ' ';
    } else if (has_long_faces_) {
      append_bytes(row, static_cast<std::int32_t>(size));
    } else {
      row += static_cast<char>(size);
    }
  }

  void end_row(std::string& row, const std::vector<Column>& columns, Id tuple) const {
    for (const Column& column : columns) column.append(row, tuple, is_text_);
    if (is_text_) row.back() = '\n';
  }

  const Dataset& surface_;
  const Mesh& mesh_;
  Faces faces_;
  bool is_text_;
  std::vector<std::string> left_out_;
  bool has_long_faces_ = false;
  std::string header_;
  std::vector<Column> vertex_columns_;
  std::vector<Column> face_columns_;
};

}  // namespace

void write_ply(OutputFile& file, const Dataset& surface, const WriteOptions& options) {
  PlyWriter(surface, options).write(file);
}

}  // namespace sluice::io
