#pragma once

namespace sluice {

/// Hands the freed arrays that host_memory() keeps for reuse back to the system.
void release_spare_host_memory();

}  // namespace sluice
