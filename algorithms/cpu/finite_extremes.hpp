#pragma once

// finite_extremes.cpp defines it for each stored type, with the widest vectors that the processor
// has.
