#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/cursor.hpp>
#include <sluice/io/common/step.hpp>
#include <sluice/io/common/value_output.hpp>
#include <sluice/io/surfaces/faces.hpp>
#include <sluice/io/surfaces/growing.hpp>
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

/// Makes one point of the corners at one position, as the triangles come.
class Welder {
 public:
  /// A closed surface has half as many points as triangles.
  explicit Welder(Id triangles) : points_(triangles / 2 + triangles / 16) {}

  void expect(const Facet& facet) const {
    for (int corner = 1; corner <= 3; ++corner) points_.expect(facet[corner]);
  }

  void add(const Facet& facet) {
    const std::array ids{points_.number_of(facet[1]), points_.number_of(facet[2]),
                         points_.number_of(facet[3])};
    if (ids[0] == ids[1] || ids[1] == ids[2] || ids[2] == ids[0]) {
      ++collapsed_;
      return;
    }
    for (const std::int32_t id : ids) cells_.add_id(id);
    cells_.end_cell();
  }

  Dataset finish(const NoteSink& note) && {
    if (collapsed_ > 0) {
      remark_left_out(note, {fmt::format("{} triangles", collapsed_)},
                      "they have two corners at one position");
    }
    return {Mesh{std::move(points_).finish(), std::move(cells_).finish(), true}};
  }

 private:
  DistinctTriples<float> points_;
  GrowingCells cells_{SurfacePart::polygons};
  Id collapsed_ = 0;
};

Welder read_binary(const InputFile& file) {
  const std::string_view bytes = file.bytes();
  if (std::ssize(bytes) < header_bytes) fail("the file ends early, within its header");
  const Id count = declared_triangles(bytes);
  const Id present = (std::ssize(bytes) - header_bytes) / facet_bytes;
  if (count != present) {
    fail("byte {}: as binary STL, the header declares {} triangles, but the file holds {}",
         title_bytes, count, present);
  }
  const auto facet_at = [&](Id index) {
    Facet facet;
    std::memcpy(&facet, bytes.data() + header_bytes + index * facet_bytes, sizeof facet);
    return facet;
  };
  constexpr Id run = Id{1} << 14;
  constexpr Id lead = 8;
  const Step step("read", count);
  Welder welder(count);
  for (Id begin = 0; begin < count; begin += run) {
    const Id end = std::min(begin + run, count);
    for (Id index = begin; index < end; ++index) {
      if (index + lead < count) welder.expect(facet_at(index + lead));
      welder.add(facet_at(index));
    }
    file.release(bytes.substr(header_bytes + begin * facet_bytes, (end - begin) * facet_bytes));
    step.advance(end - begin);
  }
  return welder;
}

Facet read_facet(Cursor& cursor) {
  Facet facet{};
  // The normal follows from the corners, and is often left as zeros or worse.
  cursor.expect("normal");
  for (int axis = 0; axis < 3; ++axis) cursor.word();
  cursor.expect("outer");
  cursor.expect("loop");
  for (int corner = 1; corner <= 3; ++corner) {
    cursor.expect("vertex");
    for (float& coordinate : facet[corner])
      coordinate = static_cast<float>(cursor.real("a coordinate"));
  }
  cursor.expect("endloop");
  cursor.expect("endfacet");
  return facet;
}

Welder read_text(const InputFile& file) {
  Cursor cursor(file, file.text());
  Welder welder(0);
  while (!cursor.at_end()) {
    if (!lower_case(cursor.word()).starts_with("solid")) cursor.fail("expected solid");
    cursor.line();
    if (cursor.take("color")) cursor.line();
    while (cursor.take("facet")) {
      cursor.pause();
      welder.add(read_facet(cursor));
    }
    cursor.expect("endsolid");
    cursor.line();
  }
  return welder;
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
  return (is_text ? read_text(file) : read_binary(file)).finish(options.note);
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
