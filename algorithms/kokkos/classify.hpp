#pragma once

#ifdef SLUICE_COMPILING_FOR_GPU
#include <sluice/algorithms/generic/classify.hpp>
#else
#include <sluice/algorithms/cpu/classify.hpp>
#endif
