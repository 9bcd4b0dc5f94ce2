#pragma once

// count_bins.cpp defines it for each stored type, with the widest vectors that the processor has.
