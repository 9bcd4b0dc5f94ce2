#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/messages.hpp>
#include <sluice/io/common/value_output.hpp>
#include <sluice/io/surfaces/faces.hpp>
#include <sluice/io/surfaces/surfaces.hpp>

#include <fmt/format.h>

namespace sluice::io {
namespace {

constexpr Id lines_per_run = 8192;

void write_tuples(OutputFile& file, std::string_view keyword, const AnyArray& values, Id width) {
  // As doubles, which is how they are read.
  const TextColumn column(converted(values, ValueType::float64));
  file.write_in_parallel(values.size() / width, lines_per_run,
                         [&](Id begin, Id end, std::string& text) {
                           for (Id tuple = begin; tuple < end; ++tuple) {
                             text += keyword;
                             column.append(text, tuple * width, width);
                             text.back() = '\n';
                           }
                         });
}

/// After each id come the `slashes`, each followed by that id again, for the point's texture
/// coordinates and normal. Returns how many lists were too short to be written.
Id write_lists(OutputFile& file, char keyword, const IdLists& lists, Id least,
               std::span<const std::string_view> slashes = {}) {
  const IdView first(lists.offsets);
  const IdView ids(lists.ids);
  std::atomic<Id> too_short = 0;
  file.write_in_parallel(lists.count(), lines_per_run, [&](Id begin, Id end, std::string& text) {
    for (Id list = begin; list < end; ++list) {
      if (first[list + 1] - first[list] < least) {
        ++too_short;
        continue;
      }
      text += keyword;
      for (Id at = first[list]; at < first[list + 1]; ++at) {
        const fmt::format_int id(ids[at] + 1);
        (text += ' ').append(id.data(), id.size());
        for (const std::string_view slash : slashes) (text += slash).append(id.data(), id.size());
      }
      text += '\n';
    }
  });
  return too_short;
}

}  // namespace

void write_obj(OutputFile& file, const Dataset& surface, const WriteOptions& options) {
  const auto& mesh = std::get<Mesh>(surface.geometry);
  file.write("# Written by Sluice\n");
  write_tuples(file, "v ", mesh.points, 3);

  Fields others = surface.point_fields;
  const auto write_attribute = [&](Role role, std::string_view keyword, int components) {
    const auto field = std::ranges::find(others, role, &Field::role);
    if (field == others.end() || field->components != components) return false;
    write_tuples(file, keyword, field->values, components);
    others.erase(field);
    return true;
  };
  std::vector<std::string_view> slashes;
  if (write_attribute(Role::texture_coordinates, "vt ", 2)) slashes.emplace_back("/");
  if (write_attribute(Role::normals, "vn ", 3)) slashes.emplace_back(slashes.empty() ? "//" : "/");

  const auto lists = surface_lists(mesh.cells);
  Id too_short = write_lists(file, 'p', lists[0], 1);
  too_short += write_lists(file, 'l', lists[1], 2);
  too_short += write_lists(file, 'f', faces_of(mesh, FaceShapes::polygons).points, 3, slashes);

  std::vector<std::string> lost;
  if (too_short > 0) lost.push_back(fmt::format("{} cells with too few points", too_short));
  add_names(lost, others);
  add_names(lost, surface.cell_fields);
  add_names(lost, surface.global_fields);
  remark_left_out(options.note, lost, "OBJ holds only cells, normals and texture coordinates");
}

}  // namespace sluice::io
