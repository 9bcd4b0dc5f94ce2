#pragma once

#ifdef SLUICE_COMPILING_FOR_GPU
#include <sluice/algorithms/generic/link_repeats.hpp>
#else
#include <sluice/algorithms/cpu/link_repeats.hpp>
#endif
