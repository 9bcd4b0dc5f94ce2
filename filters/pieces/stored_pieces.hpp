#pragma once

#include <sluice/dataflow/pieces/division.hpp>

// Data that is stored in pieces already.

namespace sluice {

/// A tree, of which `read` fills the leaves in a span. `sizes` are their bytes.
std::shared_ptr<Division> divide_tree(const std::vector<std::size_t>& sizes,
                                      std::function<Block(const PieceRequest&)> read);

/// Returns one of the stored pieces of a mesh, with those fields and any global ids.
using MeshReader = std::function<Dataset(Id piece, const FieldNames&, const NoteSink&)>;

/// A mesh in pieces. If they `are_to_be_welded`, each is given ghost layers of its neighbours, as
/// though it had been cut from the welded whole.
std::shared_ptr<Division> divide_mesh(const std::vector<std::size_t>& sizes, MeshReader read,
                                      bool are_to_be_welded);

}  // namespace sluice
