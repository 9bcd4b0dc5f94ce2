#pragma once

#include <sluice/render/colouring.hpp>

// From datasets to the polygons, lines and points that stand for them in a picture.

namespace sluice::render {

/// A surface that shows a part of one block.
struct Patch {
  /// The block's position among the leaves.
  std::size_t block = 0;
  Dataset surface;
  /// The block's id of each point and cell, -1 where there is none; empty where they are the same.
  AnyArray point_ids;
  AnyArray cell_ids;
};

/// The image, if the data is a single one with three dimensions. Null otherwise.
const Image* volume_in(const Block& data);

/// The outside of each block.
std::vector<Patch> outer_patches(const Block& data);

/// The layer of an image's points at `index`, from 0, across an axis.
Patch slice_patch(const Dataset& image, int axis, Id index);

/// The twelve edges of the image, or else of the box.
Dataset outline_of(const Block& data, const Box& box);

/// The geometry and the normals, with the shades as the active scalars.
Dataset painted_surface(const Dataset& surface, const std::optional<Colouring>& colouring);

/// An image whose points have the shades, as uint16. Cells' values stand at their centres.
Dataset painted_volume(const Dataset& image, const Colouring& colouring);

}  // namespace sluice::render
