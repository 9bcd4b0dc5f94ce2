#pragma once

#include <sluice/filters/common/subdivision_table.hpp>

namespace sluice {

/// For make_cells: one piece of a table's entry, over the points `id_of(node)`.
template <class Out, class IdOf>
SLUICE_FUNCTION void add_piece(const SubdivisionTable::View& table,
                               const SubdivisionTable::Entry& entry, int piece, Id source,
                               bool is_backward, Out& out, const IdOf& id_of) {
  const SubdivisionTable::Piece* own = table.pieces + entry.first_piece + piece;
  const int* nodes = table.nodes + entry.first_node;
  const int begin = own->offset;
  const int end = piece + 1 < entry.piece_count ? own[1].offset : entry.node_count;
  out.begin(own->type, source);
  for (int i = begin; i < end; ++i) out.add(id_of(nodes[is_backward ? begin + end - 1 - i : i]));
}

}  // namespace sluice
