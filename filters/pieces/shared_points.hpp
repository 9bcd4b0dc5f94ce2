#pragma once

#include <sluice/dataflow/pieces/division.hpp>
#include <sluice/dataflow/pieces/packing.hpp>

// Which points of a file's pieces are one and the same.

namespace sluice {

/// The point field in which a piece has a name for each point that others share, and else -1.
inline constexpr std::string_view point_names = "sluice:name";

/// Finds the points that pieces share: by their global ids where all have those, and else by where
/// their ghosts meet their own cells.
class SharedPoints {
 public:
  /// Takes each piece, as it is stored, or what another rank has taken.
  void add(const Dataset& piece);
  void add(const SharedPoints& others);
  /// Call this once all have been added.
  void settle();

  /// The piece without its ghosts, and with its point names.
  Dataset named(const Dataset& piece) const;

  void list_members(Packer& packer) {
    packer(all_have_ids_, ids_seen_, ids_repeated_, claims_, by_position_, by_cells_);
  }

 private:
  /// Hashes of a point at which ghosts begin: of its position, and of that with its cells.
  struct Claim {
    std::uint64_t position;
    std::uint64_t cells;

    auto operator<=>(const Claim&) const = default;
  };

  Array<Id> names_by_id(const Field& ids) const;
  Array<Id> names_by_ghosts(const Dataset& piece) const;

  bool all_have_ids_ = true;
  /// A bit per global id.
  std::vector<std::uint64_t> ids_seen_;
  std::vector<std::uint64_t> ids_repeated_;
  std::vector<Claim> claims_;
  /// The hashes that stand for shared points, ascending.
  std::vector<std::uint64_t> by_position_;
  std::vector<std::uint64_t> by_cells_;
};

/// The piece without the cells and points that are duplicates of another's, and without that flag.
Dataset without_ghosts(const Dataset& piece);

/// One mesh of pieces that have point names, which it keeps.
Dataset weld_named(std::vector<Dataset> pieces, const NoteSink& note);
void drop_names(Dataset& mesh);

/// Whether a stored piece has what it takes to weld it to others.
bool tells_of_neighbours(const Dataset& piece);

/// The mesh that the stored pieces were cut from.
Dataset weld_stored_pieces(std::vector<Dataset> pieces, const NoteSink& note);

}  // namespace sluice
