#include <sluice/filters/contour/cases.hpp>

#include <algorithm>
#include <cmath>

namespace sluice {
namespace {

struct Segment {
  CrossedEdge from;
  CrossedEdge to;
};

std::vector<Segment> face_segments(const CellShape& shape, unsigned high_corners) {
  std::vector<Segment> segments;
  for (const std::vector<int>& face : shape.faces) {
    const auto corner = [&](std::size_t i) {
      return static_cast<std::uint8_t>(face[i % face.size()]);
    };
    const auto is_high = [&](std::size_t i) { return (high_corners >> corner(i) & 1) != 0; };
    for (std::size_t before = 0; before < face.size(); ++before) {
      if (is_high(before) || !is_high(before + 1)) continue;
      std::size_t last = before + 1;
      while (is_high(last + 1)) ++last;
      segments.push_back({{corner(before + 1), corner(before)}, {corner(last), corner(last + 1)}});
    }
  }
  return segments;
}

/// Removes one loop's segments.
ContourLoop take_loop(std::vector<Segment>& segments) {
  ContourLoop loop;
  for (auto segment = segments.begin(); segment != segments.end();) {
    const auto [from, to] = *segment;
    loop.push_back(from);
    segments.erase(segment);
    segment = std::ranges::find(segments, to, &Segment::from);
  }
  return loop;
}

/// Short diagonals are best. One that lies in a face is worst: the next cell could draw it too.
int diagonal_cost(const CellShape& shape, CrossedEdge a, CrossedEdge b) {
  const bool lies_in_face = std::ranges::any_of(shape.faces, [&](const std::vector<int>& face) {
    return std::ranges::all_of(std::array{a.high, a.low, b.high, b.low}, [&](int corner) {
      return std::ranges::find(face, corner) != face.end();
    });
  });
  double squared = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double gap = shape.corners[a.high][axis] + shape.corners[a.low][axis] -
                       shape.corners[b.high][axis] - shape.corners[b.low][axis];
    squared += gap * gap;
  }
  // Whole numbers, so that equal lengths tie on every machine.
  return static_cast<int>(std::lround(100 * std::sqrt(squared))) + (lies_in_face ? 100'000 : 0);
}

/// The triangulation with the cheapest diagonals, by dynamic programming over the loop's stretches.
std::vector<CrossedEdge> triangulate(const CellShape& shape, const ContourLoop& loop) {
  struct Stretch {
    int cost = 0;
    std::size_t apex = 0;
  };
  const std::size_t size = loop.size();
  std::vector<Stretch> stretches(size * size);
  const auto best = [&](std::size_t first, std::size_t last) -> Stretch& {
    return stretches[first * size + last];
  };
  for (std::size_t length = 2; length < size; ++length) {
    for (std::size_t first = 0, last = length; last < size; ++first, ++last) {
      Stretch& stretch = best(first, last);
      for (std::size_t apex = first + 1; apex < last; ++apex) {
        const int cost = best(first, apex).cost + best(apex, last).cost;
        if (stretch.apex == 0 || cost < stretch.cost) stretch = {cost, apex};
      }
      if (length + 1 < size) stretch.cost += diagonal_cost(shape, loop[first], loop[last]);
    }
  }
  std::vector<CrossedEdge> triangles;
  const auto emit = [&](const auto& self, std::size_t first, std::size_t last) -> void {
    if (last - first < 2) return;
    const std::size_t apex = best(first, last).apex;
    triangles.insert(triangles.end(), {loop[first], loop[apex], loop[last]});
    self(self, first, apex);
    self(self, apex, last);
  };
  emit(emit, 0, size - 1);
  return triangles;
}

}  // namespace

std::vector<ContourLoop> contour_loops(const CellShape& shape, unsigned high_corners) {
  std::vector<ContourLoop> loops;
  std::vector<Segment> segments = face_segments(shape, high_corners);
  while (!segments.empty()) loops.push_back(take_loop(segments));
  return loops;
}

std::vector<CrossedEdge> contour_case(const CellShape& shape, unsigned high_corners) {
  std::vector<CrossedEdge> edges;
  if (shape.corners.size() == 2) {
    if (high_corners == 0b01) edges.push_back({0, 1});
    if (high_corners == 0b10) edges.push_back({1, 0});
  } else if (shape.faces.size() == 1) {
    for (const auto& [from, to] : face_segments(shape, high_corners))
      edges.insert(edges.end(), {from, to});
  } else {
    for (const ContourLoop& loop : contour_loops(shape, high_corners))
      std::ranges::copy(triangulate(shape, loop), std::back_inserter(edges));
  }
  return edges;
}

}  // namespace sluice
