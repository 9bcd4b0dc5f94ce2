#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/filters/merge_points.hpp>
#include <sluice/io/common/cursor.hpp>
#include <sluice/io/common/value_output.hpp>
#include <sluice/io/surfaces/faces.hpp>
#include <sluice/io/surfaces/surfaces.hpp>

#include <cmath>
#include <cstring>

namespace sluice::io {
namespace {

constexpr Id title_bytes = 80;
constexpr Id header_bytes = 84;
constexpr Id facet_bytes = 50;

/// The normal, then the three corners.
using Facet = std::array<std::array<float, 3>, 4>;

Id declared_triangles(std::string_view bytes) {
  std::uint32_t count = 0;
  std::memcpy(&count, bytes.data() + title_bytes, sizeof count);
  return count;
}

Array<float> binary_corners(const InputFile& file) {
  const std::string_view bytes = file.bytes();
  if (std::ssize(bytes) < header_bytes) fail("the file ends early, within its header");
  const Id count = declared_triangles(bytes);
  const Id present = (std::ssize(bytes) - header_bytes) / facet_bytes;
  if (count != present) {
    fail("byte {}: as binary STL, the header declares {} triangles, but the file holds {}",
         title_bytes, count, present);
  }
  Array<float> corners(9 * count);
  float* target = corners.write(cpu());
  for_each_chunk("read", count, [&](Id begin, Id end) {
    const auto facets =
        bytes.substr(header_bytes + begin * facet_bytes, (end - begin) * facet_bytes);
    for (Id index = 0; index < end - begin; ++index) {
      std::memcpy(target + 9 * (begin + index),
                  facets.data() + index * facet_bytes + 3 * sizeof(float), 9 * sizeof(float));
    }
    file.release(facets);
  });
  return corners;
}

void read_facet(Cursor& cursor, std::vector<float>& corners) {
  // The normal follows from the corners, and is often left as zeros or worse.
  cursor.expect("normal");
  for (int axis = 0; axis < 3; ++axis) cursor.word();
  cursor.expect("outer");
  cursor.expect("loop");
  for (int corner = 0; corner < 3; ++corner) {
    cursor.expect("vertex");
    for (int axis = 0; axis < 3; ++axis) {
      corners.push_back(static_cast<float>(cursor.real("a coordinate")));
    }
  }
  cursor.expect("endloop");
  cursor.expect("endfacet");
}

Array<float> text_corners(const InputFile& file) {
  Cursor cursor(file, file.text());
  std::vector<float> corners;
  while (!cursor.at_end()) {
    if (!lower_case(cursor.word()).starts_with("solid")) cursor.fail("expected solid");
    cursor.line();
    if (cursor.take("color")) cursor.line();
    while (cursor.take("facet")) {
      cursor.pause();
      read_facet(cursor, corners);
    }
    cursor.expect("endsolid");
    cursor.line();
  }
  return Array<float>::copy_of(corners);
}

void set_normal(Facet& facet) {
  std::array<double, 3> normal{};
  const auto side = [&](int corner, int axis) -> double {
    return static_cast<double>(facet[corner][axis % 3]) - facet[1][axis % 3];
  };
  for (int axis = 0; axis < 3; ++axis) {
    normal[axis] = side(2, axis + 1) * side(3, axis + 2) - side(2, axis + 2) * side(3, axis + 1);
  }
  const double length =
      std::sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
  for (int axis = 0; axis < 3; ++axis) {
    facet[0][axis] = length > 0 ? static_cast<float>(normal[axis] / length) : 0;
  }
}

void append_text(std::string& text, const Facet& facet) {
  const auto& [normal, a, b, c] = facet;
  // As doubles, which is how many programs read them.
  const auto spell = [](const std::array<float, 3>& v) {
    return fmt::format("{} {} {}", double{v[0]}, double{v[1]}, double{v[2]});
  };
  fmt::format_to(std::back_inserter(text),
                 "facet normal {}\n outer loop\n  vertex {}\n  vertex {}\n  vertex {}\n endloop\n"
                 "endfacet\n",
                 spell(normal), spell(a), spell(b), spell(c));
}

void remark_losses(const Dataset& surface, const NoteSink& note) {
  const auto& mesh = std::get<Mesh>(surface.geometry);
  std::vector<std::string> lost = cells_without_area(mesh);
  if (mesh.cells.count == 0 && !mesh.points.empty()) lost.emplace_back("the points");
  if (mesh.points.type() == ValueType::float64) lost.emplace_back("the points' double precision");
  add_names(lost, surface.point_fields);
  add_names(lost, surface.cell_fields);
  add_names(lost, surface.global_fields);
  remark_left_out(note, lost, "STL holds only float32 triangles");
}

}  // namespace

bool is_whole_binary_stl(std::string_view bytes) {
  return std::ssize(bytes) >= header_bytes &&
         std::ssize(bytes) == header_bytes + facet_bytes * declared_triangles(bytes);
}

Dataset read_stl(const InputFile& file, const ReadOptions& options) {
  const std::string_view start = file.text().substr(0, 512);
  const bool is_text = !is_whole_binary_stl(file.bytes()) &&
                       start.find('\0') == std::string_view::npos &&
                       lower_case(trimmed(start)).starts_with("solid");
  const Array<float> corners = is_text ? text_corners(file) : binary_corners(file);
  const Id count = corners.size() / 3;
  if (count == 0) return {Mesh{.is_surface = true}};
  const Cells cells =
      Cells::uniform(CellType::triangle, 3, multiples(1, count, index_type_for(count)));
  Dataset surface = merge_points({Mesh{corners, cells, true}}, {});
  if (const Id lost = cells.count - surface.cell_count(); lost > 0) {
    remark_left_out(options.note, {fmt::format("{} triangles", lost)},
                    "they have two corners at one position");
  }
  return surface;
}

void write_stl(OutputFile& file, const Dataset& surface, const WriteOptions& options) {
  const auto& mesh = std::get<Mesh>(surface.geometry);
  const bool is_text = options.encoding == Encoding::ascii;
  const IdLists triangles = faces_of(mesh, FaceShapes::triangles).points;
  if (triangles.count() > UINT32_MAX) fail("STL cannot hold {} triangles", triangles.count());
  remark_losses(surface, options.note);

  std::string header =
      is_text ? "solid sluice\n" : fmt::format("{:{}}", "Written by Sluice", title_bytes);
  if (!is_text) append_bytes(header, static_cast<std::uint32_t>(triangles.count()));
  file.write(header);
  const auto points = converted(mesh.points, ValueType::float32).as<float>();
  const float* positions = points.read(cpu());
  const IdView ids(triangles.ids);
  file.write_in_parallel(triangles.count(), 4096, [&](Id begin, Id end, std::string& bytes) {
    for (Id triangle = begin; triangle < end; ++triangle) {
      Facet facet;
      for (int corner = 0; corner < 3; ++corner) {
        std::copy_n(positions + 3 * ids[3 * triangle + corner], 3, facet[1 + corner].begin());
      }
      set_normal(facet);
      if (is_text) {
        append_text(bytes, facet);
      } else {
        append_bytes(bytes, facet);
        append_bytes(bytes, std::uint16_t{0});
      }
    }
  });
  if (is_text) file.write("endsolid sluice\n");
}

}  // namespace sluice::io
