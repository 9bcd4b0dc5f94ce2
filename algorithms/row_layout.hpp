#pragma once

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/divider.hpp>

namespace sluice {

/// Lays rows of items over a bit field so that each row begins a word. The same bit of different
/// rows' words then belongs to items in one column.
class RowLayout {
 public:
  /// The items of one word.
  struct Run {
    Id first;
    int size;
  };

  explicit RowLayout(Id row_length, Id rows = 1)
      : row_length_(row_length), rows_(rows), row_of_word_(words_for(row_length)) {}

  SLUICE_FUNCTION Id row_length() const { return row_length_; }
  SLUICE_FUNCTION Id words_per_row() const { return words_for(row_length_); }
  SLUICE_FUNCTION Id item_count() const { return row_length_ * rows_; }
  SLUICE_FUNCTION Id word_count() const { return words_per_row() * rows_; }

  /// The word's row as the quotient, and its place in the row as the remainder.
  SLUICE_FUNCTION Divider::Result locate(Id word) const { return row_of_word_(word); }

  SLUICE_FUNCTION Run run(Id word) const {
    const auto [row, place] = locate(word);
    const Id column = place * word_bits;
    const Id left = row_length_ - column;
    return {row * row_length_ + column, static_cast<int>(left < word_bits ? left : word_bits)};
  }

 private:
  Id row_length_;
  Id rows_;
  Divider row_of_word_;
};

}  // namespace sluice
