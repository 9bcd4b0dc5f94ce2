#include "inputs.hpp"

#include <sluice/data/cell_shape.hpp>
#include <sluice/filters/contour.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <random>

namespace sluice::bench {
namespace {

using Ids = std::vector<std::int32_t>;

Array<float> wavy_points(const Extent& extent) {
  Array<float> points(3 * extent.point_count());
  float* out = points.write(cpu());
  for (Id k = 0; k < extent.size[2]; ++k) {
    for (Id j = 0; j < extent.size[1]; ++j) {
      const double shift = 3 * std::sin(0.05 * static_cast<double>(j + k));
      for (Id i = 0; i < extent.size[0]; ++i) {
        *out++ = static_cast<float>(static_cast<double>(i) + shift);
        *out++ = static_cast<float>(j);
        *out++ = static_cast<float>(k);
      }
    }
  }
  return points;
}

/// A cell's points, each as the digits of its steps along i, j and k from its block's first point.
struct CellPattern {
  CellType type;
  std::vector<std::string_view> points;
};

const CellPattern hexahedron{CellType::hexahedron,
                             {"000", "100", "110", "010", "001", "101", "111", "011"}};

/// Fills each block of `side` cells a side with the next of `fillings`.
Mesh tile(const Dataset& image, Id side, const std::vector<std::vector<CellPattern>>& fillings) {
  const Extent& extent = *extent_of(image.geometry);
  const auto [nx, ny, nz] = extent.size;
  Ids connectivity;
  Ids offsets{0};
  std::vector<std::uint8_t> types;
  std::size_t block = 0;
  for (Id k = 0; k + side < nz || k == 0; k += side) {
    for (Id j = 0; j + side < ny; j += side) {
      for (Id i = 0; i + side < nx; i += side) {
        for (const CellPattern& cell : fillings[block++ % fillings.size()]) {
          for (const std::string_view at : cell.points) {
            connectivity.push_back(static_cast<std::int32_t>(
                i + at[0] - '0' + nx * (j + at[1] - '0' + ny * (k + at[2] - '0'))));
          }
          offsets.push_back(static_cast<std::int32_t>(connectivity.size()));
          types.push_back(static_cast<std::uint8_t>(cell.type));
        }
      }
    }
  }
  const auto ids = Array<std::int32_t>::copy_of(connectivity);
  return {wavy_points(extent), fillings.size() == 1
                                   ? Cells::uniform(fillings[0][0].type, offsets[1], ids)
                                   : Cells::mixed(Array<std::uint8_t>::copy_of(types),
                                                  Array<std::int32_t>::copy_of(offsets), ids)};
}

}  // namespace

Input changed(const Input& input, const std::string& how, std::function<void(Dataset&)> change) {
  return {input.name + ", " + how, [make = input.make, change = std::move(change)] {
            Dataset dataset = make();
            change(dataset);
            return dataset;
          }};
}

Input generated(const GenerateOptions& options) {
  return {fmt::format("{} {} {} {}", static_cast<int>(options.kind), options.size, options.periods,
                      static_cast<int>(options.cells)),
          [=] { return generate(options); }};
}

Input gyroid(Id size, double periods, GeneratedCells cells) {
  return generated({.size = {size}, .periods = periods, .cells = cells});
}

Input surface_of(const Input& image) {
  return changed(image, "contour",
                 [](Dataset& dataset) { dataset = contour(dataset, {.values = {0.1}}); });
}

Input tets(Id size, double periods) {
  return gyroid(size, periods, GeneratedCells::tetrahedra);
}

Input stored_as(const Input& input, ValueType type, double scale, double shift) {
  return changed(
      input, fmt::format("{} {} {}", name_of(type), scale, shift), [=](Dataset& dataset) {
        const Array<float> original = dataset.point_fields[0].values.as<float>();
        dataset.point_fields[0].values = with_value_type(type, [&]<class T>() -> AnyArray {
          Array<T> values(original.size());
          std::ranges::transform(original.host(), values.write(cpu()), [&](float value) {
            return static_cast<T>(value * scale + shift);
          });
          return values;
        });
      });
}

Input with_five_fields(const Input& input) {
  return changed(input, "five fields", [](Dataset& dataset) {
    for (int field = 0; field < 5; ++field) {
      const int components = field == 4 ? 3 : 1;
      const Dataset noise = generate({.kind = GeneratedKind::noise,
                                      .size = {dataset.point_count(), components, 1},
                                      .seed = field});
      dataset.point_fields.push_back(
          {fmt::format("g{}", field), noise.point_fields[0].values, components});
    }
  });
}

Input shuffled(const Input& mesh) {
  return changed(mesh, "shuffled", [](Dataset& dataset) {
    Cells& cells = std::get<Mesh>(dataset.geometry).cells;
    std::int32_t* ids = cells.connectivity.as<std::int32_t>().write(cpu());
    const Id size = cells.uniform_size;
    std::mt19937_64 random(1);
    for (Id cell = cells.count - 1; cell > 0; --cell) {
      std::swap_ranges(ids + cell * size, ids + (cell + 1) * size,
                       ids + static_cast<Id>(random() % cell) * size);
    }
  });
}

Input rectilinear(const Input& image) {
  return changed(image, "rectilinear", [](Dataset& dataset) {
    RectilinearGrid grid{*extent_of(dataset.geometry)};
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<float> coordinates(grid.extent.size[axis]);
      for (std::size_t i = 0; i < coordinates.size(); ++i)
        coordinates[i] = std::pow(static_cast<float>(i), 1.2F);
      grid.coordinates[axis] = Array<float>::copy_of(coordinates);
    }
    dataset.geometry = grid;
  });
}

Input curvilinear(const Input& image) {
  return changed(image, "curvilinear", [](Dataset& dataset) {
    const Extent extent = *extent_of(dataset.geometry);
    dataset.geometry = CurvilinearGrid{extent, wavy_points(extent)};
  });
}

Input mixed_cells(const Input& image) {
  return changed(image, "mixed", [](Dataset& dataset) {
    dataset.geometry = tile(dataset, 1,
                            {{hexahedron},
                             {{CellType::wedge, {"000", "100", "110", "001", "101", "111"}},
                              {CellType::wedge, {"000", "110", "010", "001", "111", "011"}}}});
  });
}

Input polyhedra(const Input& image) {
  return changed(image, "polyhedra", [](Dataset& dataset) {
    Mesh mesh = tile(dataset, 1, {{{CellType::polyhedron, hexahedron.points}}});
    const std::int32_t* ids = mesh.cells.connectivity.as<std::int32_t>().read(cpu());
    std::vector<Id> first_face{0};
    std::vector<Id> first_point{0};
    std::vector<Id> points;
    for (Id cell = 0; cell < mesh.cells.count; ++cell) {
      for (const std::vector<int>& face : shape_of(CellType::hexahedron)->faces) {
        for (const int corner : face) points.push_back(ids[8 * cell + corner]);
        first_point.push_back(std::ssize(points));
      }
      first_face.push_back(std::ssize(first_point) - 1);
    }
    mesh.cells.faces = {Array<Id>::copy_of(first_face), Array<Id>::copy_of(first_point),
                        Array<Id>::copy_of(points)};
    dataset.geometry = mesh;
  });
}

Input quadratic_hexahedra(const Input& image) {
  return changed(image, "quadratic", [](Dataset& dataset) {
    dataset.geometry =
        tile(dataset, 2,
             {{{CellType::quadratic_hexahedron,
                {"000", "200", "220", "020", "002", "202", "222", "022", "100", "210",
                 "120", "010", "102", "212", "122", "012", "001", "201", "221", "021"}}}});
  });
}

Input triangles(const Input& image) {
  return changed(image, "triangles", [](Dataset& dataset) {
    Mesh mesh = tile(dataset, 1,
                     {{{CellType::triangle, {"000", "100", "110"}},
                       {CellType::triangle, {"000", "110", "010"}}}});
    mesh.is_surface = true;
    dataset.geometry = mesh;
  });
}

}  // namespace sluice::bench
