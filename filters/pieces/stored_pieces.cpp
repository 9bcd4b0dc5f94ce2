#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/data/append.hpp>
#include <sluice/data/piece_marks.hpp>
#include <sluice/dataflow/pieces/team.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/pieces/join.hpp>
#include <sluice/filters/pieces/shared_points.hpp>
#include <sluice/filters/pieces/stored_pieces.hpp>
#include <sluice/filters/pieces/zones.hpp>

#include <map>
#include <numeric>

namespace sluice {

using namespace on_cpu;

namespace {

/// Leaves room for the corners that filters make of one cell.
constexpr int corner_bits = 28;

class StoredPieces : public DivisionBase {
 public:
  explicit StoredPieces(const std::vector<std::size_t>& sizes) : bytes_before_(sizes.size() + 1) {
    std::partial_sum(sizes.begin(), sizes.end(), bytes_before_.begin() + 1);
  }

  Id units() const override { return std::ssize(bytes_before_) - 1; }
  std::size_t bytes(Span span) const override {
    return bytes_before_[span.end] - bytes_before_[span.begin];
  }

 private:
  std::vector<std::size_t> bytes_before_;
};

class Tree final : public StoredPieces {
 public:
  Tree(const std::vector<std::size_t>& sizes, std::function<Block(const PieceRequest&)> read)
      : StoredPieces(sizes), read_(std::move(read)) {}

  Cut cut() const override { return Cut::blocks; }
  Piece read(const PieceRequest& request) const override { return {read_(request)}; }

 private:
  std::function<Block(const PieceRequest&)> read_;
};

/// Calls `reached` with the cells that touch these points, then with those that touch any of those
/// cells, and so on.
void spread(const Dataset& mesh, BitField points, int layers,
            FunctionRef<void(int layer, const RankedBits& cells)> reached) {
  const Cells& cells = std::get<Mesh>(mesh.geometry).cells;
  for (int layer = 1; layer <= layers && cells.count > 0; ++layer) {
    const RankedBits touching = rank_bits(cells_with(Marked::any, cells, points));
    reached(layer, touching);
    if (layer < layers) points = used_points(cells, mesh.point_count(), touching).words;
  }
}

/// The marks of a piece's rim are numbers from `first` on, in the order of its cells.
void mark_rim(Dataset& piece, const Array<Id>& rim_cells, Id first) {
  Array<std::int32_t> marks = filled<std::int32_t>(piece.cell_count(), 0);
  std::int32_t* mark = write(marks);
  for (const Id cell : rim_cells.host()) mark[cell] = static_cast<std::int32_t>(first++);
  set_field(piece.cell_fields, {std::string(piece_marks), marks});
}

/// A piece's ghost layers come from the rims of the others: the cells near the points that they
/// share. Every rank reads its own pieces for theirs, and is told the rest.
class MeshPieces final : public StoredPieces {
 public:
  MeshPieces(const std::vector<std::size_t>& sizes, MeshReader read, bool are_to_be_welded)
      : StoredPieces(sizes), read_(std::move(read)), are_to_be_welded_(are_to_be_welded) {}

  Cut cut() const override { return Cut::meshes; }

  void prepare(const PieceRequest& share, Team& team) override {
    if (!are_to_be_welded_ || share.ghost_layers == 0) return;
    find_shared_points(share.span, team);
    join_rims(share, team);
  }

  Piece read(const PieceRequest& request) const override {
    const bool has_halo = are_to_be_welded_ && request.ghost_layers > 0;
    std::vector<Dataset> own;
    for (Id index = request.span.begin; index < request.span.end; ++index) {
      Dataset piece = read_(index, request.fields, request.note);
      if (piece.point_count() == 0) continue;
      if (has_halo) {
        piece = shared_.named(piece);
        mark_rim(piece, rim_cells_.at(index), first_marks_[index]);
      } else if (are_to_be_welded_) {
        piece = without_ghosts(piece);
      }
      own.push_back(std::move(piece));
    }
    if (has_halo && !own.empty()) return with_halo(std::move(own), request);
    auto [mesh, left_out] = append(std::move(own));
    remark_on_fields(left_out, request.note);
    return {{.dataset = std::move(mesh)}};
  }

 private:
  void find_shared_points(Span share, Team& team) {
    for (Id index = share.begin; index < share.end; ++index) {
      shared_.add(read_(index, FieldNames::none(), {}));
    }
    team.collect(team.leads() ? std::vector<Bytes>() : std::vector{pack(shared_)},
                 [&](const Bytes& message) { shared_.add(unpacked<SharedPoints>(message)); });
    shared_.settle();
    unpack(team.broadcast(pack(shared_)), shared_);
  }

  Dataset rim_of(Id index, int layers) {
    const Dataset piece = shared_.named(read_(index, FieldNames::all(), {}));
    const Id* name = on_cpu::read(piece.point_fields.back().values.as<Id>());
    const BitField shared = pack_bits("find shared points", piece.point_count(),
                                      [=](Id point) { return name[point] >= 0; });
    RankedBits rim = rank_bits(filled<Word>(words_for(piece.cell_count()), 0));
    spread(piece, shared, layers, [&](int, const RankedBits& cells) { rim = cells; });
    rim_cells_[index] = list_set_bits(rim);
    return extract_cells(piece, rim);
  }

  void join_rims(const PieceRequest& share, Team& team) {
    std::vector<Bytes> mine;
    for (Id index = share.span.begin; index < share.span.end; ++index) {
      mine.push_back(pack(rim_of(index, share.ghost_layers)));
    }
    std::vector<Dataset> rims;
    first_marks_ = {1};
    team.collect(std::move(mine), [&](const Bytes& message) {
      Dataset& rim = rims.emplace_back(unpacked<Dataset>(message));
      mark_rim(rim, list_set_bits(all_bits(rim.cell_count())), first_marks_.back());
      first_marks_.push_back(first_marks_.back() + rim.cell_count());
    });
    if (first_marks_.back() > INT32_MAX) throw Error("over 2^31 cells lie where the pieces meet");
    if (team.leads()) rims_ = weld_named(std::move(rims), {});
    if (team.size() > 1) unpack(team.broadcast(pack(rims_, first_marks_)), rims_, first_marks_);
  }

  /// In the order of the whole, so that filters number and round as they would there.
  Piece with_halo(std::vector<Dataset> pieces, const PieceRequest& request) const {
    const Span own{first_marks_[request.span.begin], first_marks_[request.span.end]};
    const std::vector<Zone> zones = zones_around(own, request.ghost_layers);
    const MarkReader marks(rims_);
    for (const bool is_earlier : {true, false}) {
      const RankedBits ghosts =
          rank_bits(pack_bits("find ghosts", rims_.cell_count(), [&](Id cell) {
            const Zone& zone = zones[marks[cell]];
            return zone.depth > 0 && zone.is_earlier == is_earlier;
          }));
      if (ghosts.count() == 0) continue;
      pieces.insert(is_earlier ? pieces.begin() : pieces.end(), extract_cells(rims_, ghosts));
    }
    Dataset mesh = weld_named(std::move(pieces), {});
    drop_names(mesh);
    return {{.dataset = std::move(mesh)}, std::make_shared<ZonedHalo>(zones, true)};
  }

  /// A zone for each cell of the rims, of which those with these marks are the piece's own.
  std::vector<Zone> zones_around(Span own, int layers) const {
    std::vector<Zone> zones(first_marks_.back());
    for (Id mark = own.begin; mark < own.end; ++mark) {
      zones[mark] = {.key = mark << corner_bits, .names_points = true};
    }
    if (own.size() == 0) return zones;
    const MarkReader marks(rims_);
    const RankedBits own_cells = rank_bits(pack_bits(
        "find own rim", rims_.cell_count(), [&](Id cell) { return zones[marks[cell]].key >= 0; }));
    const Cells& cells = std::get<Mesh>(rims_.geometry).cells;
    spread(rims_, used_points(cells, rims_.point_count(), own_cells).words, layers,
           [&](int layer, const RankedBits& reached) {
             const Array<Id> list = list_set_bits(reached);
             for (const Id cell : list.host()) {
               const Id mark = marks[cell];
               if (zones[mark].key >= 0) continue;
               const bool is_earlier = mark < own.begin;
               zones[mark] = {mark << corner_bits, static_cast<std::int16_t>(layer), is_earlier,
                              is_earlier && layer == 1};
             }
           });
    return zones;
  }

  MeshReader read_;
  bool are_to_be_welded_;
  SharedPoints shared_;
  /// Of this rank's pieces.
  std::map<Id, Array<Id>> rim_cells_;
  /// All rims as one mesh, and where each one's marks begin.
  Dataset rims_;
  std::vector<Id> first_marks_;
};

}  // namespace

std::shared_ptr<Division> divide_tree(const std::vector<std::size_t>& sizes,
                                      std::function<Block(const PieceRequest&)> read) {
  return std::make_shared<Tree>(sizes, std::move(read));
}

std::shared_ptr<Division> divide_mesh(const std::vector<std::size_t>& sizes, MeshReader read,
                                      bool are_to_be_welded) {
  return std::make_shared<MeshPieces>(sizes, std::move(read), are_to_be_welded);
}

}  // namespace sluice
