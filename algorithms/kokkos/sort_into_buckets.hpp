#pragma once

#ifdef SLUICE_COMPILING_FOR_GPU
#include <sluice/algorithms/generic/sort_into_buckets.hpp>
#else
#include <sluice/algorithms/cpu/sort_into_buckets.hpp>
#endif
