#pragma once

#include <sluice/filters/common/subdivision_table.hpp>

namespace sluice {

/// For make_cells: the pieces of a table's entry, over the points `id_of(node)`.
template <class Out, class IdOf>
SLUICE_FUNCTION void add_pieces(const SubdivisionTable::View& table,
                                const SubdivisionTable::Entry& entry, Id source, bool is_backward,
                                Out& out, const IdOf& id_of) {
  const SubdivisionTable::Piece* pieces = table.pieces + entry.first_piece;
  const int* nodes = table.nodes + entry.first_node;
  for (int piece = 0; piece < entry.piece_count; ++piece) {
    const int begin = pieces[piece].offset;
    const int end = piece + 1 < entry.piece_count ? pieces[piece + 1].offset : entry.node_count;
    out.begin(pieces[piece].type, source);
    for (int i = begin; i < end; ++i) out.add(id_of(nodes[is_backward ? begin + end - 1 - i : i]));
  }
}

}  // namespace sluice
