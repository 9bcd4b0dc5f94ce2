#pragma once

#ifdef SLUICE_COMPILING_FOR_GPU
#include <sluice/algorithms/generic/flip_bits.hpp>
#else
#include <sluice/algorithms/cpu/flip_bits.hpp>
#endif
