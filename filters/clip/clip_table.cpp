#include <sluice/filters/clip/clip_table.hpp>

namespace sluice {

StateCodes::StateCodes(const CellTypeSet& types, int most_dimensions) {
  for (int place = 0; place <= mirrored_voxel; ++place) {
    const auto type = place == mirrored_voxel ? CellType::voxel : static_cast<CellType>(place);
    if (!types[static_cast<int>(type)] || shape_of(type) == nullptr) continue;
    if (info_of(type).dimension > most_dimensions) continue;
    first_[place] = count_;
    int states = 1;
    for (int corner = 0; corner < info_of(type).points; ++corner) states *= 3;
    count_ += states;
  }
}

ClipState StateCodes::state_of(int code, KeptSide kept) const {
  int place = mirrored_voxel;
  while (first_[place] == 0 || first_[place] > code) --place;
  ClipState state{.type = place == mirrored_voxel ? CellType::voxel : static_cast<CellType>(place),
                  .is_mirrored = place == mirrored_voxel,
                  .kept = kept};
  for (int digits = code - first_[place], corner = 0; digits > 0; digits /= 3, ++corner) {
    state.high |= digits % 3 > 0 ? 1U << corner : 0;
    state.tied |= digits % 3 == 2 ? 1U << corner : 0;
  }
  return state;
}

ClipTable clip_table(const StateCodes& codes, std::span<const int> occurs, KeptSide kept) {
  std::vector<int> case_of_code(occurs.size());
  std::vector<int> first_crossing{0, 0};
  std::vector<CrossedEdge> crossings;
  std::vector<Subdivision> pieces(1);
  for (int code = 1; code < codes.count(); ++code) {
    if (occurs[code] == 0) continue;
    const ClipState state = codes.state_of(code, kept);
    const ClipCase& own = clip_case(state);
    case_of_code[code] = static_cast<int>(pieces.size());
    pieces.push_back(own.subdivision);
    crossings.insert(crossings.end(), own.crossings.begin(), own.crossings.end());
    first_crossing.push_back(static_cast<int>(crossings.size()));
  }
  return {Array<int>::copy_of(case_of_code), Array<int>::copy_of(first_crossing),
          Array<CrossedEdge>::copy_of(crossings), SubdivisionTable(pieces)};
}

}  // namespace sluice
