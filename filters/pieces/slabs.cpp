#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/data/piece_marks.hpp>
#include <sluice/filters/pieces/join.hpp>
#include <sluice/filters/pieces/slabs.hpp>
#include <sluice/filters/pieces/zones.hpp>

#include <algorithm>

namespace sluice {
namespace {

/// Leaves room for the corners that filters make of one layer.
constexpr int corner_bits = 36;

int last_axis(const Extent& extent) {
  return extent.size[2] > 1 ? 2 : extent.size[1] > 1 ? 1 : 0;
}

/// Values that are on a GPU stay there, if the part is aligned as its kernels expect.
AnyArray tuples_of(const AnyArray& values, Id components, Span span, Memory& memory) {
  constexpr std::size_t alignment = 256;
  const std::size_t width = components * size_of(values.type());
  const std::shared_ptr<Buffer>& buffer = values.buffer();
  if (&memory == &host_memory() || values.empty() || !buffer->is_current_in(memory) ||
      span.begin * width % alignment != 0 || span.size() * components == values.size()) {
    return slice(values, span.begin * components, span.size() * components);
  }
  auto* start = static_cast<std::byte*>(const_cast<void*>(buffer->read(memory)));
  return {values.type(), std::make_shared<Buffer>(start + span.begin * width, span.size() * width,
                                                  memory, buffer, Lending::frozen)};
}

/// Layers are counted from the whole's first.
struct Layers {
  Extent whole;
  Span own;
  int ghosts;

  int axis() const { return last_axis(whole); }
  Id count() const { return whole.size[axis()] - 1; }

  Span with_ghosts(int layers) const {
    return {std::max<Id>(own.begin - layers, 0), std::min(own.end + layers, count())};
  }

  /// The points of these planes.
  Extent extent_of_planes(Span planes) const {
    Extent extent = whole;
    extent.first[axis()] += planes.begin;
    extent.size[axis()] = planes.size();
    return extent;
  }

  Extent extent_of_layers(Span layers) const {
    return extent_of_planes({layers.begin, layers.end + 1});
  }

  /// The plane between two slabs is counted by the later.
  Span own_planes() const { return {own.begin, own.end + (own.end == count() ? 1 : 0)}; }

  /// Whether another piece has that layer too, as far as this one's ghost layers go.
  bool is_shared(Id layer) const {
    return (own.begin > 0 && layer < own.begin + ghosts) ||
           (own.end < count() && layer >= own.end - ghosts);
  }

  Zone zone_of(Id layer) const {
    const Id depth = std::max<Id>({own.begin - layer, layer - own.end + 1, 0});
    return {.key = layer << corner_bits,
            .depth = static_cast<std::int16_t>(depth),
            .is_earlier = layer < own.begin,
            .names_points = layer + 1 == own.begin || (layer + 1 == own.end && own.end < count())};
  }

  std::vector<Zone> zones() const {
    std::vector<Zone> list(1);
    for (Id layer = with_ghosts(ghosts).begin; layer < with_ghosts(ghosts).end; ++layer) {
      if (is_shared(layer)) list.push_back(zone_of(layer));
    }
    return list;
  }
};

/// A grid's extent says which cells are ghosts, so it is marked only when a filter is to cut it up.
class SlabHalo final : public ZonedHalo {
 public:
  SlabHalo(const Layers& layers, Memory& memory)
      : ZonedHalo(layers.zones(), false), layers_(layers), memory_(memory) {}

  const Extent& whole() const { return layers_.whole; }

  Dataset marked(Dataset piece) const override {
    if (!is_grid(piece) || zones().size() == 1) return piece;
    const AnyArray marks = zones().size() <= 256 ? AnyArray(marks_of<std::uint8_t>(piece))
                                                 : marks_of<std::int32_t>(piece);
    set_field(piece.cell_fields, {std::string(piece_marks), marks});
    return piece;
  }

  Dataset within(const Dataset& piece, int layers) const override {
    if (!is_grid(piece)) return ZonedHalo::within(piece, layers);
    return slab_of(
        piece, {*extent_of(piece.geometry), layers_.extent_of_layers(layers_.with_ghosts(layers))},
        memory_);
  }

  Dataset flagged(const Dataset& piece, int layers) const override {
    if (!is_grid(piece)) return ZonedHalo::flagged(piece, layers);
    Dataset grid = within(piece, layers);
    const Extent extent = *extent_of(grid.geometry);
    flag_outside(Slab(extent, layers_.extent_of_planes(layers_.own_planes())).points,
                 grid.point_fields, grid.point_count());
    flag_outside(Slab(extent, layers_.extent_of_layers(layers_.own)).cells, grid.cell_fields,
                 grid.cell_count());
    return grid;
  }

  Dataset own_points(const Dataset& piece) const override {
    if (!is_grid(piece)) return ZonedHalo::own_points(piece);
    return slab_of({piece.geometry, piece.point_fields, {}, piece.global_fields},
                   {*extent_of(piece.geometry), layers_.extent_of_planes(layers_.own_planes())},
                   memory_);
  }

  Part part(const Dataset& piece) const override {
    return is_grid(piece) ? Part{{.dataset = within(piece, 0)}} : ZonedHalo::part(piece);
  }

 private:
  static bool is_grid(const Dataset& piece) { return extent_of(piece.geometry) != nullptr; }

  static void flag_outside(Span own, Fields& fields, Id count) {
    if (own.size() == count) return;
    std::uint8_t* flags = flags_for_writing(fields, count);
    for (const Span other : {Span{0, own.begin}, Span{own.end, count}}) {
      for (Id item = other.begin; item < other.end; ++item) flags[item] |= ghost::duplicate;
    }
  }

  template <class Mark>
  Array<Mark> marks_of(const Dataset& grid) const {
    const Span layers = Slab(layers_.whole, *extent_of(grid.geometry)).planes;
    const Id per_layer = grid.cell_count() / (layers.size() - 1);
    Array<Mark> marks(grid.cell_count());
    Mark* out = marks.write(cpu());
    for_each_chunk({"mark ghost layers", 1}, layers.size() - 1, [&](Id begin, Id end) {
      for (Id index = begin; index < end; ++index) {
        const auto zone =
            std::ranges::find(zones(), (layers.begin + index) << corner_bits, &Zone::key);
        std::fill_n(out + index * per_layer, per_layer,
                    static_cast<Mark>(zone == zones().end() ? 0 : zone - zones().begin()));
      }
    });
    return marks;
  }

  Layers layers_;
  Memory& memory_;
};

class Slabs final : public DivisionBase {
 public:
  Slabs(const Extent& whole, std::size_t bytes_per_point, SlabReader read)
      : whole_(whole), bytes_per_point_(bytes_per_point), read_(std::move(read)) {}

  Cut cut() const override { return Cut::slabs; }
  Id units() const override { return whole_.size[last_axis(whole_)] - 1; }

  std::size_t bytes(Span span) const override {
    return span.size() * (whole_.point_count() / (units() + 1)) * bytes_per_point_;
  }

  Piece read(const PieceRequest& request) const override {
    const Layers layers{whole_, request.span, request.ghost_layers};
    Dataset grid =
        read_({whole_, layers.extent_of_layers(layers.with_ghosts(layers.ghosts))}, request);
    if (auto* image = std::get_if<Image>(&grid.geometry)) image->whole = whole_;
    return {{.dataset = std::move(grid)},
            std::make_shared<SlabHalo>(layers, request.device->memory())};
  }

 private:
  Extent whole_;
  std::size_t bytes_per_point_;
  SlabReader read_;
};

}  // namespace

Slab::Slab(const Extent& whole, const Extent& part) : extent(part), axis(last_axis(whole)) {
  const Id first = part.first[axis] - whole.first[axis];
  planes = {first, first + part.size[axis]};
  const Id per_plane = whole.point_count() / whole.size[axis];
  const Id per_layer = whole.cell_count() / std::max<Id>(whole.size[axis] - 1, 1);
  points = {planes.begin * per_plane, planes.end * per_plane};
  cells = {planes.begin * per_layer, (planes.end - 1) * per_layer};
}

std::shared_ptr<Division> divide_grid(const Extent& whole, std::size_t bytes_per_point,
                                      SlabReader read) {
  if (whole.dimension() < 2 || whole.point_count() == 0) return nullptr;
  return std::make_shared<Slabs>(whole, std::max<std::size_t>(bytes_per_point, 1), std::move(read));
}

const Extent& whole_extent(const Halo& halo) {
  return dynamic_cast<const SlabHalo&>(halo).whole();
}

Dataset slab_of(const Dataset& grid, const Slab& slab, Memory& memory) {
  Dataset part = grid;
  if (auto* image = std::get_if<Image>(&part.geometry)) {
    image->extent = slab.extent;
  } else if (auto* along_axes = std::get_if<RectilinearGrid>(&part.geometry)) {
    along_axes->extent = slab.extent;
    along_axes->coordinates[slab.axis] =
        tuples_of(along_axes->coordinates[slab.axis], 1, slab.planes, memory);
  } else {
    auto& curved = std::get<CurvilinearGrid>(part.geometry);
    curved = {slab.extent, tuples_of(curved.points, 3, slab.points, memory)};
  }
  for (Field& field : part.point_fields) {
    field.values = tuples_of(field.values, field.components, slab.points, memory);
  }
  for (Field& field : part.cell_fields) {
    field.values = tuples_of(field.values, field.components, slab.cells, memory);
  }
  return part;
}

}  // namespace sluice
