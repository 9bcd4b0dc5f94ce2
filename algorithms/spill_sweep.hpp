#pragma once

namespace sluice {

/// Hands back the pages of spilled arrays if a SpillScope wants that and it is time to. The threads
/// that touch them call this between chunks, since a scope's own thread may get no core.
void sweep_spilled_arrays();

}  // namespace sluice
