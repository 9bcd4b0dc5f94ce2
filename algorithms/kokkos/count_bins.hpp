#pragma once

#ifdef SLUICE_COMPILING_FOR_GPU
#include <sluice/algorithms/generic/count_bins.hpp>
#else
#include <sluice/algorithms/cpu/count_bins.hpp>
#endif
