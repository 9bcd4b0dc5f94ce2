#include <sluice/dataflow/declare.hpp>
#include <sluice/dataflow/pieces/rule.hpp>
#include <sluice/filters/generate/generate_kernels.hpp>

#include <cmath>

namespace sluice {
namespace {

using Options = GenerateOptions;

double point_count(const Options& options) {
  const std::vector<Id>& size = options.size;
  return size.size() == 1 ? std::pow(size[0], 3) : 1.0 * size[0] * size[1] * size[2];
}

void describe_pieces(const Options& options, PieceRule& rule) {
  rule.divide = [options] { return generate_in_pieces(options); };
}

const Registration node =
    Declare<Options>("generate", "Makes a grid of unit spacing with the point field f")
        .choice("kind", &Options::kind, {"gyroid", "sphere", "noise"},
                "A periodic surface's field, the distance from the centre, or random values")
        .parameter("size", &Options::size, "The points along every axis, or along x, y and z")
        .at_least(1)
        .parameter("periods", &Options::periods, "How often the gyroid repeats along each axis")
        .choice("cells", &Options::cells,
                {"image", "hexahedra", "tetrahedra", "quadratic-tetrahedra"},
                "An image, or explicit cells")
        .parameter("seed", &Options::seed, "Decides the noise")
        .checked_by(check)
        .in_pieces(describe_pieces)
        .costs(1.5, point_count)
        .makes(generate);

}  // namespace
}  // namespace sluice
