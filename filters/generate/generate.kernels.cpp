#include <sluice/algorithms/divider.hpp>
#include <sluice/algorithms/for_each.hpp>
#include <sluice/filters/generate/generate_kernels.hpp>

#include <cmath>
#include <numbers>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Turns a flat index into (i, j, k).
struct Unflatten {
  Divider by_x;
  Divider by_y;

  SLUICE_FUNCTION std::array<Id, 3> operator()(Id index) const {
    const auto [row, i] = by_x(index);
    const auto [k, j] = by_y(row);
    return {i, j, k};
  }
};

struct Wave {
  double sine;
  double cosine;
};

/// Made on the host, so that every device gets the same field to the last bit.
Array<Wave> waves_along(Id points, double periods) {
  Array<Wave> waves(points);
  Wave* out = waves.write(cpu());
  const double step =
      2 * std::numbers::pi * periods / static_cast<double>(std::max<Id>(points - 1, 1));
  for (Id i = 0; i < points; ++i) {
    const double angle = step * static_cast<double>(i);
    out[i] = {std::sin(angle), std::cos(angle)};
  }
  return waves;
}

/// SplitMix64's finaliser (Steele, Lea and Flood, 2014).
SLUICE_FUNCTION std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

Array<float> sample(const Extent& extent, Id first, Id count, const GenerateOptions& options) {
  const auto size = extent.size;
  const Unflatten unflatten{Divider(size[0]), Divider(size[1])};
  Array<float> values(count);
  float* out = write(values);
  if (options.kind == GeneratedKind::gyroid) {
    const std::array waves{waves_along(size[0], options.periods),
                           waves_along(size[1], options.periods),
                           waves_along(size[2], options.periods)};
    const Wave* x = read(waves[0]);
    const Wave* y = read(waves[1]);
    const Wave* z = read(waves[2]);
    for_each("gyroid", values.size(), [=] SLUICE_WORKLET(Id point) {
      const auto [i, j, k] = unflatten(first + point);
      out[point] = static_cast<float>(x[i].sine * y[j].cosine + y[j].sine * z[k].cosine +
                                      z[k].sine * x[i].cosine);
    });
  } else if (options.kind == GeneratedKind::sphere) {
    const auto longest = static_cast<double>(std::max<Id>(std::ranges::max(size) - 1, 1));
    for_each("sphere", values.size(), [=] SLUICE_WORKLET(Id point) {
      const auto index = unflatten(first + point);
      double squared = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const auto doubled = static_cast<double>(2 * index[axis] - (size[axis] - 1));
        squared += doubled * doubled;
      }
      out[point] = static_cast<float>(std::sqrt(squared) / longest);
    });
  } else {
    const std::uint64_t stream = scramble(static_cast<std::uint64_t>(options.seed) + 1);
    for_each("noise", values.size(), [=] SLUICE_WORKLET(Id point) {
      const std::uint64_t bits =
          scramble(stream + 0x9e3779b97f4a7c15 * std::uint64_t(first + point));
      out[point] = static_cast<float>(bits >> 40) * 0x1p-24F;
    });
  }
  return values;
}

Array<float> lattice_points(const Extent& extent) {
  const Unflatten unflatten{Divider(extent.size[0]), Divider(extent.size[1])};
  Array<float> points(3 * extent.point_count());
  float* out = write(points);
  for_each("lattice points", extent.point_count(), [=] SLUICE_WORKLET(Id point) {
    const auto index = unflatten(point);
    for (int axis = 0; axis < 3; ++axis) out[3 * point + axis] = static_cast<float>(index[axis]);
  });
  return points;
}

/// The cells that fill a cube, as its corners: bit 0 of a corner is x, bit 1 is y and bit 2 is z.
struct CubeFilling {
  CellType type;
  int cell_size;
  int corner_count;
  std::array<std::uint8_t, 24> corners;
};

constexpr CubeFilling one_hexahedron{CellType::hexahedron, 8, 8, {0, 1, 3, 2, 4, 5, 7, 6}};
constexpr CubeFilling six_tetrahedra{
    CellType::tetrahedron, 4, 24, {0, 1, 3, 7, 0, 3, 2, 7, 0, 2, 6, 7,
                                   0, 6, 4, 7, 0, 4, 5, 7, 0, 5, 1, 7}};

template <class Index>
Cells lattice_cells(const Extent& extent, CubeFilling filling) {
  const auto size = extent.size;
  const Unflatten unflatten{Divider(size[0] - 1), Divider(size[1] - 1)};
  Array<Index> connectivity(extent.cell_count() * filling.corner_count);
  Index* out = write(connectivity);
  for_each("lattice cells", extent.cell_count(), [=] SLUICE_WORKLET(Id cube) {
    const auto [i, j, k] = unflatten(cube);
    for (int entry = 0; entry < filling.corner_count; ++entry) {
      const int corner = filling.corners[entry];
      out[cube * filling.corner_count + entry] = static_cast<Index>(
          i + (corner & 1) + size[0] * (j + (corner >> 1 & 1) + size[1] * (k + (corner >> 2))));
    }
  });
  return Cells::uniform(filling.type, filling.cell_size, connectivity);
}

template <class Index>
Cells quadratic_tetrahedra(const Extent& extent) {
  const auto size = extent.size;
  const Unflatten unflatten{Divider(size[0] / 2), Divider(size[1] / 2)};
  const CubeFilling filling = six_tetrahedra;
  Array<Index> connectivity(extent.cell_count() / 8 * 6 * 10);
  Index* out = write(connectivity);
  for_each("quadratic cells", connectivity.size() / 10, [=] SLUICE_WORKLET(Id cell) {
    // Each node lies midway between two corners.
    constexpr std::array ends{0, 0, 1, 1, 2, 2, 3, 3, 0, 1, 1, 2, 2, 0, 0, 3, 1, 3, 2, 3};
    const auto [i, j, k] = unflatten(cell / 6);
    for (int node = 0; node < 10; ++node) {
      Id id = 2 * (i + size[0] * (j + size[1] * k));
      for (int end = 0; end < 2; ++end) {
        const int corner = filling.corners[cell % 6 * 4 + ends[2 * node + end]];
        id += (corner & 1) + size[0] * ((corner >> 1 & 1) + size[1] * (corner >> 2));
      }
      out[10 * cell + node] = static_cast<Index>(id);
    }
  });
  return Cells::uniform(CellType::quadratic_tetrahedron, 10, connectivity);
}

Dataset generate(const Extent& extent, Id first, Id count, const GenerateOptions& options) {
  const Fields fields{
      {.name = "f", .values = sample(extent, first, count, options), .role = Role::scalars}};
  if (options.cells == GeneratedCells::image) return {Image{extent}, fields};

  const CubeFilling filling =
      options.cells == GeneratedCells::hexahedra ? one_hexahedron : six_tetrahedra;
  const Cells cells = with_index_type(index_type_for(extent.point_count()), [&]<class Index>() {
    if (options.cells == GeneratedCells::quadratic_tetrahedra)
      return quadratic_tetrahedra<Index>(extent);
    return lattice_cells<Index>(extent, filling);
  });
  return {Mesh{lattice_points(extent), cells}, fields};
}

SLUICE_IMPLEMENT(generate_on, generate);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
