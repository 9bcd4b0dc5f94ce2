#pragma once

#include <sluice/io/ensight/ensight_input.hpp>

#include <map>

// EnSight's files do not say how long they are, and VTK's readers fill in what is missing with
// whatever is in memory. These functions walk a file's structure, and throw Error unless it is
// whole.

namespace sluice::io {

/// How many values each section of a variable's file has to hold.
struct EnSightSizes {
  struct Part {
    Id points = 0;
    /// By the heading of their section: a type of element, or "block".
    std::map<std::string, Id> cells;
  };

  std::map<Id, Part> parts;
  /// The points that all parts share in EnSight 6.
  Id shared_points = 0;
};

EnSightSizes check_geometry(EnSightInput input, const NoteSink& note);
/// Returns the number of particles.
Id check_measured_geometry(EnSightInput input);

/// Returns the parts for which the variable has no values, which the format allows.
std::vector<Id> check_variable(EnSightInput input, const EnSightSizes& sizes,
                               Association association, int components);
void check_measured_variable(EnSightInput input, Id particles, int components);

}  // namespace sluice::io
