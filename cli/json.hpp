#pragma once

#include <sluice/dataflow/pieces/team.hpp>
#include <sluice/dataflow/plan.hpp>
#include <sluice/dataflow/run.hpp>
#include <sluice/filters/common/contents.hpp>

// What the program writes for other programs to read. It keeps nlohmann_json in one file.

namespace sluice::cli {

struct RankReport {
  std::size_t peak_bytes;
  int threads;
  Traffic traffic;
};

/// Of this process.
RankReport report_of_rank(const Team& team);

std::string to_json(const Contents& contents);
std::string to_json(const Report& report, const Plan& plan, std::span<const RankReport> ranks);

}  // namespace sluice::cli
