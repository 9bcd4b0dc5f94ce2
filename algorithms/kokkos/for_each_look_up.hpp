#pragma once

#ifdef SLUICE_COMPILING_FOR_GPU
#include <sluice/algorithms/generic/for_each_look_up.hpp>
#else
#include <sluice/algorithms/cpu/for_each_look_up.hpp>
#endif
