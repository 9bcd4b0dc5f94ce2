#pragma once

#include <sluice/filters/generate.hpp>

#include "job.hpp"

namespace sluice::bench {

/// `how` names the change.
Input changed(const Input& input, const std::string& how, std::function<void(Dataset&)> change);

Input generated(const GenerateOptions& options);
Input gyroid(Id size, double periods, GeneratedCells cells = GeneratedCells::image);
Input tets(Id size, double periods);
/// The contour at 0.1.
Input surface_of(const Input& image);

/// With `f` stored as that type, after `f * scale + shift`.
Input stored_as(const Input& input, ValueType type, double scale = 1, double shift = 0);
/// With five more fields: four scalars and a vector.
Input with_five_fields(const Input& input);
/// With the cells of a uniform mesh in a random order.
Input shuffled(const Input& mesh);

// An image as another kind of dataset, with the same `f`.
Input rectilinear(const Input& image);
Input curvilinear(const Input& image);
/// Hexahedra, with every other one cut into two wedges.
Input mixed_cells(const Input& image);
Input polyhedra(const Input& image);
/// One for each 2 by 2 by 2 cells.
Input quadratic_hexahedra(const Input& image);
/// A surface, from an image that is flat in z.
Input triangles(const Input& image);

}  // namespace sluice::bench
