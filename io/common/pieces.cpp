#include <sluice/data/append.hpp>
#include <sluice/data/explicit_mesh.hpp>
#include <sluice/filters/pieces/shared_points.hpp>
#include <sluice/io/common/messages.hpp>
#include <sluice/io/common/pieces.hpp>

#include <fmt/format.h>

namespace sluice::io {
namespace {

Dataset reported(Joined joined, const NoteSink& note) {
  for (std::string& name : joined.left_out) name = fmt::format("'{}'", name);
  remark_left_out(note, joined.left_out, "not every piece or block that is joined has that field");
  return std::move(joined.dataset);
}

}  // namespace

Dataset join_grids(const std::vector<Dataset>& pieces, const NoteSink& note) {
  return reported(assemble_grid(pieces), note);
}

Dataset join_meshes(std::vector<Dataset> pieces, const NoteSink& note) {
  return reported(append(std::move(pieces)), note);
}

Dataset join_stored_meshes(std::vector<Dataset> pieces, const ReadOptions& options) {
  if (!options.welds || pieces.size() < 2 || std::ranges::none_of(pieces, tells_of_neighbours)) {
    return join_meshes(std::move(pieces), options.note);
  }
  for (Dataset& piece : pieces) piece.geometry = explicit_mesh(piece.geometry);
  return weld_stored_pieces(std::move(pieces), options.note);
}

std::vector<Dataset> take_leaves(Block tree) {
  std::vector<Dataset> leaves;
  for (Dataset* leaf : tree.leaves()) leaves.push_back(std::move(*leaf));
  return leaves;
}

}  // namespace sluice::io
