// Surface, clip, slice and crop.

#include <sluice/filters/clip.hpp>
#include <sluice/filters/crop.hpp>
#include <sluice/filters/slice.hpp>
#include <sluice/filters/surface.hpp>

#include "cutting.hpp"
#include "inputs.hpp"

namespace sluice::bench {
namespace {

using Triple = std::array<double, 3>;

const ThresholdOptions peaks{.min = 0.8, .max = 2, .index = IndexUse::off};

/// As cells that were read from a file, and so know nothing of a grid.
Input thresholded(const Input& input) {
  return changed(input, "thresholded", [](Dataset& dataset) {
    dataset = threshold(dataset, peaks);
    AnyArray& ids = std::get<Mesh>(dataset.geometry).cells.connectivity;
    ids = Array<std::int32_t>::copy_of(ids.as<std::int32_t>().host());
  });
}

Dataset surface_of_threshold(const Dataset& input, const SurfaceOfThreshold& options,
                             const Device& device) {
  return surface(threshold(input, options.threshold, device), {}, device);
}

std::vector<Job> jobs() {
  const SurfaceOptions outside;
  const ClipOptions above{.value = 0.8};
  const ClipOptions in_front{.origin = Triple{60.2, 60, 60}, .normal = Triple{1, 2, 3}};
  const SliceOptions slanted{.normal = {1, 2, 3}};
  const Input sheet = generated({.size = {2000, 2000, 1}, .periods = 8});
  const Input hexahedra = gyroid(128, 2, GeneratedCells::hexahedra);
  const Input noise = generated({.kind = GeneratedKind::noise, .size = {96}});
  const auto part = [](Id first, Id last) {
    return CropOptions{.extent = std::array{first, last, first, last, first, last}};
  };
  return {
      job("surface, voxels", thresholded(gyroid(512, 2)), surface, outside, {4, 8}),
      job("surface of threshold", gyroid(512, 2), surface_of_threshold, {peaks}, {30}),
      job("surface, image", gyroid(512, 2), surface, outside),
      job("clip, gyroid", gyroid(512, 2), clip, above, {8, 6}),
      job("slice, image", gyroid(512, 2), slice, slanted),
      job("slice, image, across z", gyroid(512, 2), slice, {.normal = {0, 0, 1}}),
      job("crop, image", gyroid(512, 2), crop, part(100, 400)),
      job("crop, stride", gyroid(512, 2), crop, {.stride = {2}}),
      job("surface, tets", tets(128, 2), surface, outside),
      job("clip, tets", tets(128, 2), clip, above),
      job("clip, tets, plane", tets(128, 2), clip, in_front),
      job("slice, tets", tets(128, 2), slice, slanted),
      job("surface, shuffled cells", shuffled(tets(96, 2)), surface, outside),
      job("surface, hexahedra", hexahedra, surface, outside),
      job("clip, hexahedra", hexahedra, clip, above),
      job("slice, hexahedra", hexahedra, slice, slanted),
      job("surface, mixed cells", mixed_cells(gyroid(128, 2)), surface, outside),
      job("clip, mixed cells", mixed_cells(gyroid(128, 2)), clip, above),
      job("surface, polyhedra", polyhedra(gyroid(48, 2)), surface, outside),
      job("clip, polyhedra", polyhedra(gyroid(48, 2)), clip, above),
      job("surface, quadratic cells", quadratic_hexahedra(gyroid(65, 2)), surface, outside),
      job("clip, quadratic cells", quadratic_hexahedra(gyroid(65, 2)), clip, above),
      job("surface, curvilinear", curvilinear(gyroid(192, 2)), surface, outside),
      job("clip, curvilinear", curvilinear(gyroid(192, 2)), clip, above),
      job("slice, curvilinear", curvilinear(gyroid(192, 2)), slice, slanted),
      job("slice, rectilinear", rectilinear(gyroid(192, 2)), slice, slanted),
      job("clip, image, plane", gyroid(192, 2), clip, in_front),
      job("clip, noise", noise, clip, {.value = 0.5}),
      job("surface, 2D image", sheet, surface, outside),
      job("clip, triangles", triangles(sheet), clip, above),
      job("surface, 32^3", gyroid(32, 2), surface, outside),
      job("clip, 32^3", gyroid(32, 2), clip, above),
      job("slice, 32^3", gyroid(32, 2), slice, slanted),
      job("crop, 32^3", gyroid(32, 2), crop, part(4, 27)),
      job("surface, 32^3 cells", tets(32, 2), surface, outside),
      job("clip, 32^3 cells", tets(32, 2), clip, above),
      job("slice, 32^3 cells", tets(32, 2), slice, slanted),
  };
}

[[maybe_unused]] const bool added = add_jobs(jobs());

}  // namespace
}  // namespace sluice::bench
