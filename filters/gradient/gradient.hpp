#pragma once

#include <sluice/data/field_choice.hpp>

#include <string>
#include <vector>

namespace sluice {

/// All but the first need a vector of two or three components.
enum class Quantity : std::uint8_t {
  /// Three components for each of the field's: du/dx, du/dy, du/dz, dv/dx and so on.
  gradient,
  divergence,
  vorticity,
  /// The Q criterion, which is positive where rotation outweighs strain.
  q
};

/// Also the names of the fields that hold them.
inline const std::vector<std::string> quantity_names{"gradient", "divergence", "vorticity", "q"};

struct GradientOptions {
  /// Empty for the active scalars, or the only field; for a quantity of vectors, likewise of those.
  std::string field;
  std::vector<Quantity> quantities{Quantity::gradient};
  FieldNames carry;
};

/// Throws UsageError for options that are wrong whatever the data.
void check(const GradientOptions& options);

/// Whether no field is named, and a quantity needs vectors.
bool takes_default_vectors(const GradientOptions& options);

/// Adds derivatives of a field where that field is: by central differences on a grid, and from the
/// cells' own interpolation in a mesh. They are NaN where no cell has an extent.
Dataset gradient(const Dataset& input, const GradientOptions& options = {},
                 const Device& device = cpu());

}  // namespace sluice
