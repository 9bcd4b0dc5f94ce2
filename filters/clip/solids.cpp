#include <sluice/data/cell_shape.hpp>
#include <sluice/filters/clip/solids.hpp>
#include <sluice/filters/contour/polyhedron.hpp>

#include <algorithm>
#include <optional>

namespace sluice {
namespace {

using Facets = std::vector<Facet>;

constexpr std::array solids{CellType::hexahedron, CellType::wedge, CellType::pyramid,
                            CellType::tetrahedron};
constexpr int unknown = -1;

/// A cell within a polyhedron, and the polyhedron that is left without it.
struct Fit {
  Subdivision::Piece piece;
  Facets rest;
};

/// Lays a shape's face on the facet that has the same directed edge, and takes that from `rest`.
bool lay_face(const std::vector<int>& face, Fit& fit) {
  std::vector<int>& nodes = fit.piece.nodes;
  const std::size_t size = face.size();
  for (auto facet = fit.rest.begin(); facet != fit.rest.end(); ++facet) {
    for (std::size_t turn = 0; turn < size && facet->size() == size; ++turn) {
      int known = 0;
      bool fits = true;
      for (std::size_t i = 0; i < size; ++i) {
        known += nodes[face[i]] != unknown ? 1 : 0;
        fits &= nodes[face[i]] == unknown || nodes[face[i]] == (*facet)[(i + turn) % size];
      }
      if (!fits || known < 2) continue;
      for (std::size_t i = 0; i < size; ++i) nodes[face[i]] = (*facet)[(i + turn) % size];
      fit.rest.erase(facet);
      return true;
    }
  }
  return false;
}

/// Fits all faces but the `open` one, beginning with an edge of the last. The faces of each shape
/// are listed so that, going backward, each shares an edge with one that has been laid.
std::optional<Fit> fit_from(CellType type, int open, const Facets& facets, int from, int to) {
  const CellShape& shape = *shape_of(type);
  Fit fit{{type, std::vector(shape.corners.size(), unknown)}, facets};
  fit.piece.nodes[shape.faces.back()[0]] = from;
  fit.piece.nodes[shape.faces.back()[1]] = to;
  for (int face = static_cast<int>(shape.faces.size()) - 1; face >= 0; --face) {
    if (face != open && !lay_face(shape.faces[face], fit)) return std::nullopt;
  }
  std::vector<int> sorted = fit.piece.nodes;
  std::ranges::sort(sorted);
  if (std::ranges::adjacent_find(sorted) != sorted.end()) return std::nullopt;
  if (open != unknown) {
    Facet& opening = fit.rest.emplace_back();
    for (const int corner : shape.faces[open])
      opening.insert(opening.begin(), fit.piece.nodes[corner]);
  }
  return fit;
}

std::optional<Subdivision::Piece> as_one_cell(const Facets& facets) {
  for (const CellType type : solids) {
    if (shape_of(type)->faces.size() != facets.size()) continue;
    for (const Facet& facet : facets) {
      for (std::size_t i = 0; i < facet.size(); ++i) {
        const auto fit = fit_from(type, unknown, facets, facet[i], facet[(i + 1) % facet.size()]);
        if (fit) return fit->piece;
      }
    }
  }
  return std::nullopt;
}

Facets facets_of(const Subdivision::Piece& piece) {
  Facets facets = shape_of(piece.type)->faces;
  for (Facet& facet : facets) {
    for (int& corner : facet) corner = piece.nodes[corner];
  }
  return facets;
}

/// A wedge that leaves a single cell when it is cut off at one of its quads.
std::vector<Subdivision::Piece> as_wedge_and_cell(const Facets& facets,
                                                  const NodePosition& position) {
  constexpr int first_quad = 1;
  for (const Facet& facet : facets) {
    for (std::size_t i = 0; i < 3 && facet.size() == 3; ++i) {
      const auto fit = fit_from(CellType::wedge, first_quad, facets, facet[i], facet[(i + 1) % 3]);
      const auto other = fit ? as_one_cell(fit->rest) : std::nullopt;
      if (fit && other && has_volume(facets_of(fit->piece), position) &&
          has_volume(fit->rest, position))
        return {fit->piece, *other};
    }
  }
  return {};
}

}  // namespace

bool has_volume(const Facets& facets, const NodePosition& position) {
  double volume = 0;
  for (const Facet& facet : facets) {
    volume += cone_volume({}, static_cast<int>(facet.size()),
                          [&](int corner) { return position(facet[corner]); });
  }
  return volume > 1e-9;
}

std::vector<Subdivision::Piece> fit_cells(const Facets& facets, const NodePosition& position) {
  if (const auto cell = as_one_cell(facets)) return {*cell};
  return as_wedge_and_cell(facets, position);
}

std::vector<Subdivision::Piece> cones_to(int tip, const Facets& facets) {
  std::vector<Subdivision::Piece> cones;
  for (const Facet& facet : facets) {
    if (std::ranges::count(facet, tip) > 0) continue;
    cones.push_back({facet.size() == 3 ? CellType::tetrahedron : CellType::pyramid,
                     {facet.rbegin(), facet.rend()}});
    cones.back().nodes.push_back(tip);
  }
  return cones;
}

void turn_inside_out(Subdivision::Piece& solid) {
  const bool is_prism = solid.type == CellType::wedge || solid.type == CellType::hexahedron;
  const auto top =
      is_prism ? solid.nodes.begin() + std::ssize(solid.nodes) / 2 : solid.nodes.end() - 1;
  std::reverse(solid.nodes.begin(), top);
  std::reverse(top, solid.nodes.end());
}

}  // namespace sluice
