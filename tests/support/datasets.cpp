#include "support/datasets.hpp"

#include <sluice/algorithms/cpu/threads.hpp>

#include <gtest/gtest.h>

namespace sluice::testing {
namespace {

std::string bytes_of_array(const AnyArray& array) {
  const auto bytes = array.bytes().host();
  return std::string(name_of(array.type())) + ' ' + std::to_string(array.size()) + ' ' +
         std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

PolyhedronFaces faces_of(const std::vector<Cell>& cells) {
  std::vector<Id> first_face{0};
  std::vector<Id> first_point{0};
  std::vector<Id> points;
  for (const Cell& cell : cells) {
    for (const std::vector<Id>& face : cell.faces) {
      points.insert(points.end(), face.begin(), face.end());
      first_point.push_back(std::ssize(points));
    }
    first_face.push_back(std::ssize(first_point) - 1);
  }
  if (points.empty()) return {};
  return {Array<Id>::copy_of(first_face), Array<Id>::copy_of(first_point),
          Array<Id>::copy_of(points)};
}

}  // namespace

AnyArray array_as(ValueType type, const std::vector<double>& values) {
  return with_value_type(type, [&]<class T>() -> AnyArray {
    return Array<T>::copy_of(std::vector<T>(values.begin(), values.end()));
  });
}

std::vector<double> as_doubles(const AnyArray& array) {
  return with_value_type(array.type(), [&]<class T>() {
    const auto values = array.as<T>().host();
    return std::vector<double>(values.begin(), values.end());
  });
}

std::vector<double> values_of(const Fields& fields, const std::string& name) {
  const Field* field = find_field(fields, name);
  if (field == nullptr) throw std::runtime_error("no field " + name);
  return as_doubles(field->values);
}

void PrintTo(const Cell& cell, std::ostream* stream) {
  *stream << info_of(cell.type).name << ' ' << ::testing::PrintToString(cell.points);
}

Mesh make_mesh(const std::vector<double>& points, const std::vector<Cell>& cells,
               ValueType index_type) {
  std::vector<double> connectivity;
  std::vector<double> offsets{0};
  std::vector<std::uint8_t> types;
  bool is_uniform = !cells.empty();
  for (const Cell& cell : cells) {
    connectivity.insert(connectivity.end(), cell.points.begin(), cell.points.end());
    offsets.push_back(static_cast<double>(connectivity.size()));
    types.push_back(static_cast<std::uint8_t>(cell.type));
    is_uniform &= cell.type == cells[0].type && cell.points.size() == cells[0].points.size();
  }
  const AnyArray ids = array_as(index_type, connectivity);
  Mesh mesh{
      Array<double>::copy_of(points),
      is_uniform
          ? Cells::uniform(cells[0].type, static_cast<int>(cells[0].points.size()), ids)
          : Cells::mixed(Array<std::uint8_t>::copy_of(types), array_as(index_type, offsets), ids)};
  mesh.cells.faces = faces_of(cells);
  return mesh;
}

std::vector<Cell> cells_of(const Dataset& mesh) {
  const Cells& cells = std::get<Mesh>(mesh.geometry).cells;
  std::vector<Cell> result(cells.count);
  with_index_type(cells.index_type(), [&]<class Index>() {
    const auto view = cells.read<Index>(cpu());
    for (Id cell = 0; cell < cells.count; ++cell) {
      result[cell].type = view.type(cell);
      result[cell].points.assign(view.points(cell), view.points(cell) + view.size(cell));
    }
  });
  if (cells.faces.empty()) return result;
  const auto first_face = cells.faces.first_face.host();
  const auto first_point = cells.faces.first_point.host();
  const Id* ids = cells.faces.point_ids.read(cpu());
  for (Id cell = 0; cell < cells.count; ++cell) {
    for (Id face = first_face[cell]; face < first_face[cell + 1]; ++face) {
      result[cell].faces.emplace_back(ids + first_point[face], ids + first_point[face + 1]);
    }
  }
  return result;
}

std::vector<double> points_of(const Dataset& mesh) {
  return as_doubles(std::get<Mesh>(mesh.geometry).points);
}

std::string bytes_of(const Fields& fields) {
  std::string bytes;
  for (const Field& field : fields) bytes += field.name + ' ' + bytes_of_array(field.values);
  return bytes;
}

std::string bytes_of(const Dataset& mesh) {
  const auto& [points, cells, is_surface] = std::get<Mesh>(mesh.geometry);
  std::string bytes = std::to_string(static_cast<int>(cells.uniform_type));
  for (const AnyArray& array : std::initializer_list<AnyArray>{
           points, cells.connectivity, cells.offsets, cells.types, cells.faces.first_face,
           cells.faces.first_point, cells.faces.point_ids}) {
    bytes += bytes_of_array(array);
  }
  return bytes + bytes_of(mesh.point_fields) + bytes_of(mesh.cell_fields) +
         bytes_of(mesh.global_fields);
}

void expect_same_everywhere(const Device& device,
                            const std::function<std::string(const Device&)>& run) {
  const std::string expected = run(device);
  for (const int threads : {1, 2, 5}) {
    run_with_threads(threads, [&] {
      EXPECT_TRUE(run(cpu()) == expected)
          << device.name() << " differs from " << threads << " threads";
    });
  }
}

}  // namespace sluice::testing
