#include <sluice/filters/clip/clip_cases.hpp>
#include <sluice/filters/clip/solids.hpp>

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>
#include <set>

namespace sluice {
namespace {

Facet without_repeats(Facet nodes) {
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  if (nodes.size() > 1 && nodes.front() == nodes.back()) nodes.pop_back();
  return nodes;
}

/// Ties can flatten part of a piece into two facets back to back.
void cancel_opposites(std::vector<Facet>& facets) {
  const std::vector<Facet> all = facets;
  std::erase_if(facets, [&](const Facet& facet) {
    return std::ranges::count_if(all, [&](const Facet& other) {
             return std::ranges::is_permutation(facet, other);
           }) > 1;
  });
}

class CaseMaker {
 public:
  explicit CaseMaker(const ClipState& state) : state_(state), shape_(*shape_of(state.type)) {}

  ClipCase make() {
    if (shape_.faces.size() > 1) {
      for (const ContourLoop& loop : contour_loops(shape_, state_.high))
        caps_.push_back(cap_of(loop));
    }
    if (state_.kept != KeptSide::below) add_side(true);
    if (state_.kept != KeptSide::above) add_side(false);
    if (state_.is_mirrored) std::ranges::for_each(result_.subdivision.pieces, turn_inside_out);
    return result_;
  }

 private:
  /// One sheet of the cut, facing the low side, and one of the edges that it crosses.
  struct Cap {
    CrossedEdge edge;
    std::vector<Facet> facets;
  };

  bool is_high(int corner) const { return (state_.high >> corner & 1) != 0; }

  int node_on(int a, int b) {
    const CrossedEdge edge{static_cast<std::uint8_t>(is_high(a) ? a : b),
                           static_cast<std::uint8_t>(is_high(a) ? b : a)};
    if ((state_.tied >> edge.high & 1) != 0) return edge.high;
    std::vector<CrossedEdge>& crossings = result_.crossings;
    const auto place = std::ranges::find(crossings, edge) - crossings.begin();
    if (place == std::ssize(crossings)) crossings.push_back(edge);
    return ClipCase::first_crossing + static_cast<int>(place);
  }

  /// The two corners that a node lies between.
  CrossedEdge ends_of(int node) const {
    if (node >= ClipCase::first_crossing) return result_.crossings[node - ClipCase::first_crossing];
    return {static_cast<std::uint8_t>(node), static_cast<std::uint8_t>(node)};
  }

  Vector corner_at(int corner) const {
    const auto [x, y, z] = shape_.corners[corner];
    return {x, y, z};
  }

  /// In a regular cell that is crossed halfway along its edges.
  Vector position(int node) const {
    if (node >= ClipCase::first_centre) return centres_[node - ClipCase::first_centre];
    return (corner_at(ends_of(node).high) + corner_at(ends_of(node).low)) * 0.5;
  }

  void add_side(bool is_above) {
    facets_.clear();
    std::iota(part_of_.begin(), part_of_.end(), 0);
    if (shape_.faces.empty()) return add_stick(is_above);
    for (const std::vector<int>& face : shape_.faces) add_face(face, is_above);
    if (shape_.faces.size() == 1) {
      for (const auto& [corner, facet] : facets_)
        add({facet.size() == 3 ? CellType::triangle : CellType::quad, facet});
      return;
    }
    for (const Cap& cap : caps_) add_cap(cap, is_above);
    std::map<int, std::vector<Facet>> parts;
    for (const auto& [corner, facet] : facets_) parts[part_of_[corner]].push_back(facet);
    for (auto& [corner, facets] : parts) fill(facets);
  }

  void add(const Subdivision::Piece& piece) { result_.subdivision.pieces.push_back(piece); }

  /// A vertex or a line.
  void add_stick(bool is_above) {
    const int last = static_cast<int>(shape_.corners.size()) - 1;
    if (is_high(0) != is_above && is_high(last) != is_above) return;
    if (last == 0) return add({CellType::vertex, {0}});
    const auto end = [&](int corner) {
      return is_high(corner) == is_above ? corner : node_on(0, 1);
    };
    if (end(0) != end(1)) add({CellType::line, {end(0), end(1)}});
  }

  void add_facet(int corner, const Facet& nodes) {
    const Facet facet = without_repeats(nodes);
    if (facet.size() == 5) {
      add_facet(corner, {facet[1], facet[2], facet[3]});
      add_facet(corner, {facet[0], facet[1], facet[3], facet[4]});
    } else if (facet.size() >= 3) {
      facets_.emplace_back(corner, facet);
    }
  }

  void join(int a, int b) {
    const int old_part = part_of_[b];
    const int new_part = part_of_[a];
    std::ranges::replace(part_of_, old_part, new_part);
  }

  /// Each run of kept corners, from the edge before it to the edge after. The contour separates
  /// high corners, so two runs of low ones are joined across the face.
  void add_face(const std::vector<int>& face, bool is_above) {
    const auto corner = [&](std::size_t i) { return face[i % face.size()]; };
    const auto is_kept = [&](std::size_t i) { return is_high(corner(i)) == is_above; };
    if (std::ranges::all_of(face, [&](int each) { return is_high(each) == is_above; })) {
      for (const int each : face) join(face[0], each);
      return add_facet(face[0], face);
    }
    Facet between_runs;
    std::vector<int> run_starts;
    for (std::size_t before = 0; before < face.size(); ++before) {
      if (is_kept(before) || !is_kept(before + 1)) continue;
      Facet run{node_on(corner(before), corner(before + 1))};
      std::size_t next = before + 1;
      for (; is_kept(next); ++next) {
        run.push_back(corner(next));
        join(corner(before + 1), corner(next));
      }
      run.push_back(node_on(corner(next - 1), corner(next)));
      add_facet(corner(before + 1), run);
      between_runs.insert(between_runs.end(), {run.front(), run.back()});
      run_starts.push_back(corner(before + 1));
    }
    if (is_above || run_starts.size() < 2) return;
    join(run_starts[0], run_starts[1]);
    add_facet(run_starts[0], between_runs);
  }

  bool is_flat_quad(const Facet& nodes) const {
    if (nodes.size() != 4 || std::set(nodes.begin(), nodes.end()).size() != 4) return false;
    const auto from_first = [&](int i) { return position(nodes[i]) - position(nodes[0]); };
    return std::abs(dot(from_first(1), cross(from_first(2), from_first(3)))) < 1e-9;
  }

  /// A loop that is no triangle or flat quad is spanned from its centre.
  Cap cap_of(const ContourLoop& loop) {
    Facet nodes;
    for (const CrossedEdge edge : loop) nodes.push_back(node_on(edge.high, edge.low));
    nodes = without_repeats(nodes);
    if (nodes.size() <= 3 || is_flat_quad(nodes)) return {loop.front(), {nodes}};
    Cap cap{loop.front()};
    const int centre = add_centre({nodes});
    for (std::size_t i = 0; i < nodes.size(); ++i)
      cap.facets.push_back({centre, nodes[i], nodes[(i + 1) % nodes.size()]});
    return cap;
  }

  void add_cap(const Cap& cap, bool is_above) {
    for (Facet facet : cap.facets) {
      if (!is_above) std::ranges::reverse(facet);
      add_facet(is_above ? cap.edge.high : cap.edge.low, facet);
    }
  }

  /// No cone is inside out if its tip is a cap's centre, since all that it stands on then lies on
  /// the cell's faces. Without such a cap the part is convex, and its own centre serves.
  void fill(std::vector<Facet>& facets) {
    const NodePosition where = [this](int node) { return position(node); };
    cancel_opposites(facets);
    if (!has_volume(facets, where)) return;
    int tip = 0;
    for (const Facet& facet : facets) tip = std::max(tip, std::ranges::max(facet));
    std::vector<Subdivision::Piece> pieces;
    if (tip < ClipCase::first_centre) {
      pieces = fit_cells(facets, where);
      if (pieces.empty()) tip = add_centre(facets);
    }
    if (pieces.empty()) pieces = cones_to(tip, facets);
    for (const Subdivision::Piece& piece : pieces) add(piece);
  }

  /// The mean of the nodes, as a weight for each node before `first_centre`.
  int add_centre(const std::vector<Facet>& facets) {
    std::set<int> nodes;
    for (const Facet& facet : facets) nodes.insert(facet.begin(), facet.end());
    std::vector<Subdivision::AddedNode>& added = result_.subdivision.added;
    added.push_back({std::vector<double>(ClipCase::first_centre)});
    Vector& centre = centres_.emplace_back();
    for (const int node : nodes) {
      added.back().weights[node] = 1 / static_cast<double>(nodes.size());
      centre = centre + position(node) * added.back().weights[node];
    }
    return ClipCase::first_centre + static_cast<int>(added.size()) - 1;
  }

  ClipState state_;
  const CellShape& shape_;
  ClipCase result_;
  std::vector<Cap> caps_;
  std::vector<Vector> centres_;
  /// Each with a kept corner of the part that it bounds.
  std::vector<std::pair<int, Facet>> facets_;
  /// Kept corners that hang together have the same entry.
  std::array<int, ClipCase::first_crossing> part_of_{};
};

}  // namespace

const ClipCase& clip_case(const ClipState& state) {
  static std::mutex mutex;
  static std::map<ClipState, ClipCase> made;
  const std::scoped_lock lock(mutex);
  const auto found = made.find(state);
  return found != made.end() ? found->second
                             : made.emplace(state, CaseMaker(state).make()).first->second;
}

}  // namespace sluice
