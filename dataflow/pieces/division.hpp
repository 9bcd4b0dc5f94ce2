#pragma once

#include <sluice/dataflow/source.hpp>

// How data is cut into pieces and put together again. The engine decides which pieces are read,
// and with how many ghost layers; what a piece looks like is up to its Division.

namespace sluice {

class Team;

/// Of the units that a Division counts in: layers of cells, or files.
struct Span {
  Id begin = 0;
  Id end = 0;

  Id size() const { return end - begin; }
};

/// What pieces are.
enum class Cut : std::uint8_t {
  /// One piece that is everything.
  none,
  /// Trees of the whole's shape, in each of which some of the leaves are filled.
  blocks,
  /// Grids, between them the whole grid.
  slabs,
  /// Meshes, between them the cells of one mesh.
  meshes
};

/// A piece's result without its ghost layers.
struct Part {
  Block data;
  /// The points that other parts may have too, and for each a name that is the same in all of them.
  Array<Id> seam_points;
  Array<Id> seam_names;
};

/// Knows which of a piece's cells are its own, and which are ghost layers. To filters those are
/// ordinary cells. Each function takes the piece as it was read, or what filters have made of that.
class Halo {
 public:
  virtual ~Halo() = default;

  /// With a cell field by which the cells that a filter makes can be told apart afterwards.
  virtual Dataset marked(Dataset piece) const = 0;
  /// With no more than that many ghost layers.
  virtual Dataset within(const Dataset& piece, int layers) const = 0;

  // Only a grid can do without a ghost layer for these three.

  /// The same without marks, and with what other pieces count flagged as duplicates.
  virtual Dataset flagged(const Dataset& piece, int layers) const = 0;
  /// The points that no other piece counts, with their fields. Any cells mean nothing.
  virtual Dataset own_points(const Dataset& piece) const = 0;
  virtual Part part(const Dataset& piece) const = 0;
};

struct Piece {
  Block data;
  /// Null if the pieces do not touch.
  std::shared_ptr<const Halo> halo;
};

struct PieceRequest {
  Span span;
  int ghost_layers = 0;
  FieldNames fields;
  NoteSink note;
  /// Where data that is computed rather than read is made.
  const Device* device = &cpu();
};

/// One step of a source, to be read piece by piece.
class Division {
 public:
  virtual ~Division() = default;

  virtual Cut cut() const = 0;
  virtual Id units() const = 0;
  /// About what these units take in memory.
  virtual std::size_t bytes(Span span) const = 0;

  /// Every rank calls this once, before it reads, with all its units and the most layers.
  virtual void prepare(const PieceRequest& /*share*/, Team& /*team*/) {}
  /// Validated. It may be called while another piece is being worked on.
  virtual Piece read(const PieceRequest& request) const = 0;
  /// What the filters would have made of the whole, from what they made of its pieces, in order.
  virtual Block join(std::vector<Part> parts, const NoteSink& note) const = 0;
  /// The lowest and highest of a field's finite values, if it has any, to tell the user why nothing
  /// came of any piece.
  virtual std::vector<Number> extremes(const Dataset& block, const ChosenField& chosen,
                                       const Device& device) const = 0;
};

}  // namespace sluice
