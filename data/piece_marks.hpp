#pragma once

#include <sluice/data/dataset.hpp>

#include <optional>

namespace sluice {

/// The cell field that tells a piece's own cells from its ghost layers while filters work on it.
/// It is always carried, and users never see it.
inline constexpr std::string_view piece_marks = "sluice:piece";

/// Removes that field, and returns it if it was there.
inline std::optional<Field> take_marks(Dataset& piece) {
  const auto found = std::ranges::find(piece.cell_fields, piece_marks, &Field::name);
  if (found == piece.cell_fields.end()) return std::nullopt;
  Field marks = std::move(*found);
  piece.cell_fields.erase(found);
  return marks;
}

}  // namespace sluice
