#pragma once

#include <sluice/dataflow/pieces/rule.hpp>
#include <sluice/filters/connectivity/connectivity.hpp>

namespace sluice {

/// For Declare::in_pieces. Each piece finds its own regions, the leader joins those that share a
/// cell, and in a second pass each piece finds its regions again and gives them their numbers.
void connect_across_pieces(const ConnectivityOptions& options, PieceRule& rule);

}  // namespace sluice
