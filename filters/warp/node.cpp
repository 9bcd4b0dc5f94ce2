#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/warp.hpp>

namespace sluice {
namespace {

using Options = WarpOptions;

/// Active vectors and normals have no name to ask for, so they take every field.
std::set<std::string> fields_used(const Options& options) {
  if (!options.vectors.empty()) return {options.vectors};
  return {!options.scalars.empty() && options.normal ? options.scalars : "*"};
}

const Registration node =
    Declare<Options>("warp", "Moves each point by a vector field, or along its normal by a scalar")
        .parameter("vectors", &Options::vectors,
                   "The point field to move by; by default the active vectors, or the only ones")
        .parameter("scalars", &Options::scalars,
                   "Instead of vectors: how far to move along the normal")
        .parameter("factor", &Options::factor, "Multiplies the field")
        .parameter("normal", &Options::normal,
                   "For scalars, the direction; by default the points' normals, or else 0,0,1")
        .carry(&Options::carry)
        .also_uses(fields_used)
        .checked_by(check)
        .keeps_cells()
        .maps(warp);

}  // namespace
}  // namespace sluice
