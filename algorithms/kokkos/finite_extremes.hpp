#pragma once

#ifdef SLUICE_COMPILING_FOR_GPU
#include <sluice/algorithms/generic/finite_extremes.hpp>
#else
#include <sluice/algorithms/cpu/finite_extremes.hpp>
#endif
