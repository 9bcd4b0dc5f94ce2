#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/slice/reach_summary.hpp>
#include <sluice/filters/transform/transform_kernels.hpp>

namespace sluice {
namespace {

using Options = TransformOptions;

Summary summarise(const Dataset& block, const Options& options, const Device& device) {
  if (!may_need_widening(block.geometry, options)) return {};
  return as_summary(reach_of(block, {}, device));
}

void settle(Options& options, const Summary& summary) {
  options.widens_points = needs_widening(as_reach(summary), options);
}

const Registration node =
    Declare<Options>("transform", "Scales, then rotates, then translates, then applies a matrix")
        .parameter("scale", &Options::scale, "One factor for all axes, or three")
        .parameter("rotate_x", &Options::rotate_x, "Degrees about the x axis")
        .parameter("rotate_y", &Options::rotate_y, "Degrees about the y axis, after x")
        .parameter("rotate_z", &Options::rotate_z, "Degrees about the z axis, after y")
        .parameter("rotate_vector", &Options::rotate_vector, "An axis to turn about, after z")
        .parameter("angle", &Options::angle, "Degrees about that axis")
        .parameter("point", &Options::point, "What scaling and rotation leave in place")
        .parameter("translate", &Options::translate, "How far to move along x, y and z")
        .parameter("matrix", &Options::matrix, "A 4 by 4 or 3 by 3 matrix, row after row")
        .parameter("transform_all_input_vectors", &Options::transform_all_input_vectors,
                   "Turns every floating-point field of three components, not only the normals "
                   "and the active vectors")
        .carry(&Options::carry)
        .checked_by(check)
        .settles(summarise, settle)
        .keeps_cells()
        .maps(transform);

}  // namespace
}  // namespace sluice
