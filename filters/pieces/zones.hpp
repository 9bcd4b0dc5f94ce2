#pragma once

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/dataflow/pieces/division.hpp>

namespace sluice {

/// Cells of the source that have one mark. Filters keep the order of cells, so the nth cell that
/// they make of a zone is the same cell in every piece that has the zone.
struct Zone {
  /// The same in all pieces, and far enough from the others' to number its cells' corners from.
  /// Those of earlier pieces are lower. -1 for cells that no other piece has.
  Id key = -1;
  /// The ghost layer that it is in; 0 if it is the piece's own.
  std::int16_t depth = 0;
  bool is_earlier = false;
  /// Whether it touches a seam, on the side of the earlier piece.
  bool names_points = false;
};

/// The halo of a mesh whose marks are positions in a list of zones.
class ZonedHalo : public Halo {
 public:
  /// With `keeps_loose_points`, points that no cell uses are the piece's own.
  ZonedHalo(std::vector<Zone> zones, bool keeps_loose_points)
      : zones_(std::move(zones)), keeps_loose_points_(keeps_loose_points) {}

  const std::vector<Zone>& zones() const { return zones_; }

  Dataset marked(Dataset piece) const override { return piece; }
  Dataset within(const Dataset& piece, int layers) const override;
  Dataset flagged(const Dataset& piece, int layers) const override;
  Dataset own_points(const Dataset& piece) const override;
  Part part(const Dataset& piece) const override;

 private:
  RankedBits cells_where(const Dataset& mesh, FunctionRef<bool(const Zone&)> is_wanted) const;
  RankedBits points_of(const Dataset& mesh, const RankedBits& cells) const;
  /// A point that several pieces use is counted by the earliest.
  BitField counted_points(const Dataset& mesh) const;

  std::vector<Zone> zones_;
  bool keeps_loose_points_;
};

/// The marks of a piece, which are uint8 or int32; all are 0 if it has none.
class MarkReader {
 public:
  explicit MarkReader(const Dataset& piece);

  bool empty() const { return narrow_ == nullptr && wide_ == nullptr; }
  int operator[](Id cell) const { return narrow_ ? narrow_[cell] : wide_ ? wide_[cell] : 0; }

 private:
  const std::uint8_t* narrow_ = nullptr;
  const std::int32_t* wide_ = nullptr;
};

/// These cells and points of a mesh, which include those of the cells, with all fields.
Dataset subset_of(const Dataset& mesh, const RankedBits& cells, const RankedBits& points);

/// Gives the fields, which have `count` tuples, ghost flags of their own for the caller to change.
std::uint8_t* flags_for_writing(Fields& fields, Id count);

}  // namespace sluice
