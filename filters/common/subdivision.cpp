#include <sluice/algorithms/error.hpp>
#include <sluice/filters/common/cell_nodes.hpp>
#include <sluice/filters/common/subdivision.hpp>

#include <fmt/format.h>

#include <map>
#include <numeric>

namespace sluice {
namespace {

constexpr LatticeNode step_i{1, 0, 0};
constexpr LatticeNode step_j{0, 1, 0};
constexpr LatticeNode step_k{0, 0, 1};

/// Clipping ears from a concave polygon takes quadratic time.
constexpr int most_polygon_points = 1 << 16;

/// Covers a lattice of nodes with linear cells.
class Tiler {
 public:
  Tiler(std::vector<LatticeNode> nodes, const CellLayout& layout)
      : nodes_(std::move(nodes)), size_(layout.size) {
    for (const LatticeNode& node : nodes_) numbers_.emplace(node, numbers_.size());
  }

  /// Adds a cell of this form wherever the lattice has all its corners.
  Tiler& tile(CellType type, const std::vector<LatticeNode>& corners) {
    for (const LatticeNode& node : nodes_) {
      Subdivision::Piece piece{type};
      for (const LatticeNode& corner : corners) {
        const auto found = numbers_.find(node + corner);
        if (found != numbers_.end()) piece.nodes.push_back(found->second);
      }
      if (piece.nodes.size() == corners.size()) result_.pieces.push_back(piece);
    }
    return *this;
  }

  Tiler& tile_extruded(CellType type, std::vector<LatticeNode> base) {
    for (std::size_t corner = 0, size = base.size(); corner < size; ++corner)
      base.push_back(base[corner] + step_k);
    return tile(type, base);
  }

  /// A quadratic cell's missing centre is half the sum of the four nodes beside it, less a quarter
  /// of the four diagonally from it, as the cell's shape functions have it.
  Subdivision finish() {
    for (std::size_t number = size_; number < nodes_.size(); ++number) {
      const LatticeNode centre = nodes_[number];
      const auto [u, v] = plane_through(centre);
      Subdivision::AddedNode added{std::vector<double>(size_)};
      const std::array sides{centre - u, centre + u, centre - v, centre + v};
      const std::array corners{centre - u - v, centre + u - v, centre + u + v, centre - u + v};
      for (int i = 0; i < 4; ++i) {
        add_weights(added.weights, sides[i], 0.5);
        add_weights(added.weights, corners[i], -0.25);
        added.corners[i] = numbers_.at(corners[i]);
      }
      result_.added.push_back(added);
    }
    return result_;
  }

 private:
  std::pair<LatticeNode, LatticeNode> plane_through(LatticeNode centre) const {
    std::vector<LatticeNode> directions;
    for (const LatticeNode step : {step_i, step_j, step_k, step_j - step_i}) {
      if (numbers_.contains(centre - step) && numbers_.contains(centre + step))
        directions.push_back(step);
    }
    return {directions.at(0), directions.at(1)};
  }

  void add_weights(std::vector<double>& weights, LatticeNode node, double factor) const {
    const int number = numbers_.at(node);
    if (number < size_) {
      weights[number] += factor;
      return;
    }
    for (int own = 0; own < size_; ++own)
      weights[own] += factor * result_.added.at(number - size_).weights[own];
  }

  std::vector<LatticeNode> nodes_;
  int size_;
  std::map<LatticeNode, int> numbers_;
  Subdivision result_;
};

const std::vector<LatticeNode> square{{0, 0}, {1, 0}, {1, 1}, {0, 1}};
const std::vector<LatticeNode> upright_triangle{{0, 0}, {1, 0}, {0, 1}};
const std::vector<LatticeNode> inverted_triangle{{1, 0}, {1, 1}, {0, 1}};

/// Between upright and inverted tetrahedra lie octahedra, each cut in four around a diagonal.
Subdivision tile_tetrahedron(Tiler tiler, int diagonal) {
  tiler.tile(CellType::tetrahedron, {{}, step_i, step_j, step_k});
  tiler.tile(CellType::tetrahedron, {{1, 1, 0}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}});
  const std::vector<LatticeNode> middles = tetrahedron_nodes(2);
  const auto end = [&](int axis, int which) {
    return middles[tetrahedron_diagonals[(diagonal + axis) % 3][which]];
  };
  for (int quarter = 0; quarter < 4; ++quarter) {
    tiler.tile(CellType::tetrahedron,
               {end(0, 0), end(0, 1), end(1, quarter & 1), end(2, quarter >> 1)});
  }
  return tiler.finish();
}

Subdivision tile_lattice(const CellLayout& layout, const NodeLattice& lattice) {
  Tiler tiler(lattice.nodes, layout);
  switch (lattice.form) {
    case CellType::lagrange_curve:
      return tiler.tile(CellType::line, {{}, step_i}).finish();
    case CellType::lagrange_triangle:
      return tiler.tile(CellType::triangle, upright_triangle)
          .tile(CellType::triangle, inverted_triangle)
          .finish();
    case CellType::lagrange_quad:
      return tiler.tile(CellType::quad, square).finish();
    case CellType::lagrange_tetrahedron:
      return tile_tetrahedron(tiler, layout.diagonal);
    case CellType::lagrange_wedge:
      return tiler.tile_extruded(CellType::wedge, upright_triangle)
          .tile_extruded(CellType::wedge, inverted_triangle)
          .finish();
    default:
      return tiler.tile_extruded(CellType::hexahedron, square).finish();
  }
}

/// Triangles around the centre of a triangular face, and quads around that of a square one.
Subdivision fan_out(const CentredFace& face) {
  const std::size_t ring = face.size() - 1;
  const auto around = [&](std::size_t i) { return face[1 + i % ring]; };
  Subdivision result;
  for (std::size_t i = 0; i < ring; ++i) {
    if (ring == 6)
      result.pieces.push_back({CellType::triangle, {face[0], around(i), around(i + 1)}});
    if (ring == 8 && i % 2 == 1) {
      result.pieces.push_back({CellType::quad, {face[0], around(i), around(i + 1), around(i + 2)}});
    }
  }
  return result;
}

/// For cells with a node in the middle of every face and of the body.
Subdivision cones_from(int centre, const std::vector<CentredFace>& faces) {
  Subdivision result;
  for (const CentredFace& face : faces) {
    for (Subdivision::Piece& piece : fan_out(face).pieces) {
      piece.nodes.push_back(centre);
      result.pieces.push_back(
          {piece.type == CellType::quad ? CellType::pyramid : CellType::tetrahedron, piece.nodes});
    }
  }
  return result;
}

/// A pyramid on each quarter of the base, a tetrahedron between each two, and two more pyramids on
/// the square of the upper mid-edge nodes. LatticeNode 13, the centre of the base, is added.
Subdivision split_pyramid() {
  Subdivision result{
      {{CellType::pyramid, {9, 10, 11, 12, 4}}, {CellType::pyramid, {9, 10, 11, 12, 13}}},
      {{std::vector<double>(13), {0, 1, 2, 3}}}};
  for (int corner = 0; corner < 4; ++corner) {
    result.pieces.push_back(
        {CellType::pyramid, {corner, 5 + corner, 13, 5 + (corner + 3) % 4, 9 + corner}});
    result.pieces.push_back(
        {CellType::tetrahedron, {5 + corner, 13, 9 + corner, 9 + (corner + 1) % 4}});
    result.added[0].weights[corner] = -0.25;
    result.added[0].weights[5 + corner] = 0.5;
  }
  return result;
}

/// Each `width` consecutive points make a piece. Every other triangle of a strip is turned over.
Subdivision chain(CellType type, int width, int size) {
  Subdivision result;
  for (int first = 0; first + width <= size; ++first) {
    std::vector<int> nodes(width);
    std::iota(nodes.begin(), nodes.end(), first);
    if (width == 3 && first % 2 == 1) std::swap(nodes[0], nodes[1]);
    result.pieces.push_back({type, nodes});
  }
  return result;
}

}  // namespace

bool has_subdivision(CellType type) {
  return type != CellType::convex_point_set && type < CellType::lagrange_pyramid;
}

Subdivision subdivide(const CellLayout& layout) {
  using enum CellType;
  const CellType type = layout.type;
  const int size = layout.size;
  if (const std::vector<CentredFace> faces = centred_faces(layout); !faces.empty())
    return faces.size() == 1 ? fan_out(faces.front()) : cones_from(size - 1, faces);
  if (type == quadratic_pyramid) return split_pyramid();
  if (const std::optional<NodeLattice> lattice = lattice_of(layout))
    return tile_lattice(layout, *lattice);
  switch (type) {
    case empty:
      return {};
    case poly_vertex:
      return chain(vertex, 1, size);
    case polyline:
      return chain(line, 2, size);
    case triangle_strip:
      return chain(triangle, 3, size);
    case polygon:
    case quadratic_polygon:
      if (size > most_polygon_points) {
        throw Error(
            fmt::format("a polygon has {} points, and the limit is {}", size, most_polygon_points));
      }
      return chain(triangle, 3, size);
    default:
      return chain(type, size, size);
  }
}

}  // namespace sluice
