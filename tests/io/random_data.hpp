#pragma once

#include "support/datasets.hpp"

#include <bit>
#include <cmath>
#include <random>

namespace sluice::testing {

/// Makes datasets of any bits, with awkward names, within what a format says it holds.
class RandomData {
 public:
  struct Limits {
    bool strings = true;
    bool wide_integers = true;
    bool global_fields = true;
    bool component_names = true;
    bool slashes = true;
    bool first_index = true;
    bool direction = true;
    bool leading_flat_axes = true;
  };

  RandomData(unsigned seed, Limits limits) : random_(seed), limits_(limits) {}

  Id below(Id bound) { return static_cast<Id>(random_() % bound); }

  AnyArray values(ValueType type, Id count) {
    return with_value_type(type, [&]<class T>() -> AnyArray {
      using Bounds = std::numeric_limits<T>;
      const std::array special{Bounds::lowest(),
                               Bounds::max(),
                               Bounds::infinity(),
                               Bounds::denorm_min(),
                               Bounds::quiet_NaN(),
                               T(-Bounds::infinity()),
                               T(-T{})};
      Array<T> array(count);
      for (T& value : array.host_for_writing()) {
        value = std::bit_cast<std::array<T, 8 / sizeof(T)>>(random_())[0];
        // Text keeps no payload of a NaN.
        if (below(8) == 0 || std::isnan(value)) value = special[below(std::ssize(special))];
      }
      return array;
    });
  }

  AnyArray coordinates(ValueType type, Id count) {
    std::vector<double> numbers(count);
    for (double& number : numbers) number = real();
    return array_as(type, numbers);
  }

  Dataset with_fields(const Geometry& geometry) {
    Dataset dataset{geometry};
    dataset.point_fields = fields(dataset.point_count());
    dataset.cell_fields = fields(dataset.cell_count());
    if (limits_.global_fields) dataset.global_fields = fields(1 + below(3));
    return dataset;
  }

  Extent extent() {
    Extent result{{1 + below(4), 1 + below(4), 1 + below(4)}};
    result.size[below(3)] += 1;
    if (!limits_.leading_flat_axes) std::ranges::sort(result.size, std::greater());
    if (limits_.first_index) result.first = {below(9) - 4, below(9) - 4, below(9) - 4};
    return result;
  }

  Dataset image() {
    Image result{extent(), {real(), real(), real()}, {real(), real(), real()}};
    if (limits_.direction) std::ranges::generate(result.direction, [&] { return real(); });
    return with_fields(result);
  }

  Dataset rectilinear() {
    RectilinearGrid grid{extent()};
    const ValueType type = real_type();
    for (int axis = 0; axis < 3; ++axis) {
      grid.coordinates[axis] = coordinates(type, grid.extent.size[axis]);
    }
    return with_fields(grid);
  }

  Dataset curvilinear() {
    const Extent size = extent();
    return with_fields(CurvilinearGrid{size, coordinates(real_type(), 3 * size.point_count())});
  }

  /// Up to `most` cells of each of the shapes, in their order.
  Mesh mesh(const std::vector<std::pair<CellType, int>>& shapes, Id most = 3) {
    constexpr Id point_count = 12;
    std::vector<Cell> cells;
    for (const auto& [type, size] : shapes) {
      for (Id count = below(most + 1); count > 0; --count) {
        Cell& cell = cells.emplace_back(Cell{type});
        for (Id id = below(point_count - size); std::ssize(cell.points) < size;) {
          cell.points.push_back(id++);
        }
        if (type != CellType::polyhedron) continue;
        const auto& p = cell.points;
        cell.faces = {
            {p[0], p[2], p[1]}, {p[0], p[1], p[3]}, {p[1], p[2], p[3]}, {p[2], p[0], p[3]}};
      }
    }
    Mesh result = make_mesh(std::vector<double>(3 * point_count), cells);
    result.points = coordinates(real_type(), 3 * point_count);
    return result;
  }

  Dataset unstructured() {
    using enum CellType;
    return with_fields(mesh({{hexahedron, 8}, {polyline, 1}, {polyhedron, 4}, {triangle, 3}}));
  }

  Dataset surface() {
    using enum CellType;
    Mesh result = mesh({{vertex, 1}, {polyline, 3}, {quad, 4}, {polygon, 0}, {triangle_strip, 5}});
    result.is_surface = true;
    return with_fields(result);
  }

  Dataset polygons() {
    Mesh result = mesh({{CellType::triangle, 3}, {CellType::polygon, 6}});
    result.is_surface = true;
    Dataset dataset = with_fields(result);
    if (dataset.cell_count() == 0) dataset.cell_fields.clear();
    return dataset;
  }

 private:
  double real() { return std::ldexp(static_cast<double>(random_() >> 11) - 0x1p52, -48); }
  ValueType real_type() { return below(2) == 0 ? ValueType::float32 : ValueType::float64; }

  std::string text() {
    constexpr std::array parts{"a b", "<&>", "\"'",      "温度", "µ",   "%41", "\t\n", "=",
                               "[0]", "x",   "METADATA", "#",    "]]>", "\\",  "m/s"};
    return parts[below(std::ssize(parts) - (limits_.slashes ? 0 : 1))];
  }

  Fields fields(Id tuples) {
    Fields result;
    for (Id count = below(5); count > 0; --count) {
      const int components = 1 + static_cast<int>(below(4));
      const auto type = static_cast<ValueType>(below(10));
      if (!limits_.wide_integers && size_of(type) == 8 && !is_floating(type)) continue;
      Field field{text() + (below(2) == 0 ? text() : ""), values(type, tuples * components),
                  components};
      if (limits_.strings && below(5) == 0) {
        std::vector<std::string> strings(tuples * components);
        for (std::string& string : strings)
          string = below(3) == 0 ? "" : text() + std::string(below(90), '.');
        field = string_field(field.name, strings, components);
      }
      while (limits_.component_names && components == 2 && field.component_names.size() < 2) {
        field.component_names.push_back(text());
      }
      set_field(result, field);
    }
    return result;
  }

  std::mt19937_64 random_;
  Limits limits_;
};

}  // namespace sluice::testing
