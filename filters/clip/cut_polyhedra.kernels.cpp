#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/clip/cut_polyhedra.hpp>
#include <sluice/filters/common/make_cells.hpp>
#include <sluice/filters/common/selection.hpp>
#include <sluice/filters/common/side_table.hpp>
#include <sluice/filters/contour/polyhedron.hpp>
#include <sluice/filters/contour/ring_clipper.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// The faces of all 3D cells.
PolyhedronFaces faces_of(const Cells& cells) {
  const MeshSides sides(cells, 3, this_device());
  const Id count = cells.count;
  const Offsets face_counts = count_and_scan(
      "count faces", count, [=] SLUICE_WORKLET(Id cell) { return sides.count(cell); });
  const Offsets corner_counts = count_and_scan("count corners", count, [=] SLUICE_WORKLET(Id cell) {
    Id corners = 0;
    for (int face = 0; face < sides.count(cell); ++face)
      corners += sides.corners(cell, face).size();
    return corners;
  });
  PolyhedronFaces faces{filled<Id>(count + 1, face_counts.total),
                        filled<Id>(face_counts.total + 1, corner_counts.total),
                        Array<Id>(corner_counts.total)};
  const Offsets::View first_face = read(face_counts);
  const Offsets::View first_corner = read(corner_counts);
  Id* face_starts = write(faces.first_face);
  Id* corner_starts = write(faces.first_point);
  Id* ids = write(faces.point_ids);
  for_each({"list faces", 1024}, count, [=] SLUICE_WORKLET(Id cell) {
    face_starts[cell] = first_face[cell];
    Id next = first_corner[cell];
    for (int face = 0; face < sides.count(cell); ++face) {
      corner_starts[first_face[cell] + face] = next;
      const MeshSides::Corners corners = sides.corners(cell, face);
      for (int corner = 0; corner < corners.size(); ++corner) ids[next++] = corners[corner];
    }
  });
  return faces;
}

struct FaceCutter {
  MeshSides sides;
  Polyhedra polyhedra;
  RingClipper clipper;
  KeptSide kept;
  Offsets::View first_segment;
  Polyhedra::Segment* segments;

  template <class Out>
  SLUICE_FUNCTION void operator()(Id item, Out& out) const {
    const Id cell = kept == KeptSide::both ? item / 2 : item;
    const bool keeps_high = kept == KeptSide::both ? item % 2 == 0 : kept == KeptSide::above;
    if (sides.count(cell) == 0) return;
    bool has_higher = false;
    bool has_lower = false;
    const IdReader ids = sides.cells().points(cell);
    for (Id i = 0, size = sides.cells().size(cell); i < size; ++i) {
      has_higher |= clipper.heights[ids[i]] > 0;
      has_lower |= clipper.heights[ids[i]] < 0;
    }
    const bool is_cut = has_higher && has_lower;
    if (!is_cut && keeps_high == has_lower) return;

    const Polyhedra::Orientation orientation = Out::only_counts
                                                   ? Polyhedra::Orientation{.has_faces_alike = true}
                                                   : polyhedra.orientation(cell);
    for (int face = 0; face < sides.count(cell); ++face) {
      const MeshSides::Corners ring = sides.corners(cell, face);
      const bool is_backward =
          !polyhedra.faces_outward(orientation, polyhedra.first_face(cell) + face);
      if (is_cut) {
        clipper.clip(ring, keeps_high, is_backward, item, out);
      } else {
        const auto key_at = [&](int i) { return EdgeKey{ring[i], ring[i]}; };
        RingClipper::add_polygon(0, ring.size(), key_at, is_backward, item, out);
      }
    }
    if (!is_cut) return;
    polyhedra.for_each_loop(
        cell, segments + first_segment[item], [&](const Polyhedra::Segment* loop, int size) {
          const auto key_at = [&](int i) {
            return clipper.key(loop[i].from.high, loop[i].from.low);
          };
          RingClipper::add_polygon(0, size, key_at,
                                   polyhedra.faces_outward(orientation, loop[0].face) != keeps_high,
                                   item, out);
        });
  }
};

/// A polyhedron lists each of its faces' points once.
struct PolyhedronMaker {
  const Id* first_face;
  const Id* first_point;
  const Id* ids;
  const Id* sources;
  int sides;

  template <class Out>
  SLUICE_FUNCTION void operator()(Id cell, Out& out) const {
    out.begin(CellType::polyhedron, sources[first_face[cell]] / sides);
    const Id begin = first_point[first_face[cell]];
    for (Id i = begin; i < first_point[first_face[cell + 1]]; ++i) {
      Id earlier = begin;
      while (ids[earlier] != ids[i]) ++earlier;
      if (earlier == i) out.add(ids[i]);
    }
  }
};

MadeCells cut_faces(const Mesh& mesh, const Heights& heights, KeptSide kept, int sides) {
  const RingClipper clipper{heights};
  const BitField high = pack_bits("find high points", mesh.points.size() / 3,
                                  [=] SLUICE_WORKLET(Id point) { return clipper.is_high(point); });
  const PolyhedronFaces faces = faces_of(mesh.cells);
  const Polyhedra polyhedra(faces, {mesh.points, this_device()}, read(high), this_device());
  const Id items = sides * mesh.cells.count;
  const Offsets segments =
      count_and_scan({"count segments", 256}, items, [=] SLUICE_WORKLET(Id item) {
        int count = 0;
        polyhedra.for_each_segment(item / sides, [&](const Polyhedra::Segment&) { ++count; });
        return count;
      });
  Array<Polyhedra::Segment> space(segments.total);
  return make_cells(
      {"cut faces", 128}, items, mesh.points.size() / 3, Sources::kept,
      FaceCutter{
          {mesh.cells, 3, this_device()}, polyhedra, clipper, kept, read(segments), write(space)});
}

RankedBits find_crossings(const AnyArray& corners) {
  const IdReader ends(corners, this_device());
  return rank_bits(pack_bits("find crossings", corners.size() / 2,
                             [=] SLUICE_WORKLET(Id i) { return ends[2 * i] != ends[2 * i + 1]; }));
}

MadeCells assemble(const MadeCells& faces, const RankedBits& is_crossing, const IdReader& numbers,
                   int sides, Id first_new, Id point_count) {
  const Id face_count = faces.cells.count;
  const Id* sources = read(faces.sources);
  const IdReader offsets(faces.cells.offsets, this_device());
  const IdReader ends(faces.cells.connectivity, this_device());
  const RankedBits::View crossings = read(is_crossing);
  const PolyhedronFaces result{
      list_set_bits(rank_bits(pack_bits("find first faces", face_count + 1,
                                        [=] SLUICE_WORKLET(Id face) {
                                          return face == 0 || face == face_count ||
                                                 sources[face] != sources[face - 1];
                                        }))),
      copy(generated(face_count + 1, [=] SLUICE_WORKLET(Id face) { return offsets[face] / 2; })),
      copy(generated(faces.cells.connectivity.size() / 2, [=] SLUICE_WORKLET(Id i) {
        return crossings.test(i) ? first_new + numbers[crossings.rank(i)] : ends[2 * i];
      }))};
  MadeCells made =
      make_cells({"list points", 256}, result.first_face.size() - 1, point_count, Sources::kept,
                 PolyhedronMaker{read(result.first_face), read(result.first_point),
                                 read(result.point_ids), sources, sides});
  made.cells.faces = result;
  return made;
}

}  // namespace

CutPolyhedra::CutPolyhedra(const Mesh& mesh, const Heights& heights, KeptSide kept)
    : sides_(kept == KeptSide::both ? 2 : 1),
      faces_(cut_faces(mesh, heights, kept, sides_)),
      is_crossing_(find_crossings(faces_.cells.connectivity)) {}

AnyArray CutPolyhedra::crossings() const {
  return compact(faces_.cells.connectivity, 2, {is_crossing_});
}

MadeCells CutPolyhedra::cells(const IdReader& numbers, Id first_new, Id point_count) const {
  if (faces_.cells.count == 0) return {};
  return assemble(faces_, is_crossing_, numbers, sides_, first_new, point_count);
}

}  // namespace sluice::SLUICE_DEVICE
