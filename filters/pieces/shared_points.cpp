#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/hash.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/common/vector.hpp>
#include <sluice/filters/common/visibility.hpp>
#include <sluice/filters/pieces/join.hpp>
#include <sluice/filters/pieces/shared_points.hpp>
#include <sluice/filters/pieces/zones.hpp>

#include <algorithm>
#include <bit>

namespace sluice {

using namespace on_cpu;

namespace {

using Hashes = Array<std::uint64_t>;

/// Larger ids share bits with smaller ones, which only makes a few more points seem shared.
constexpr Id id_bits = Id{1} << 31;

const Cells& cells_of(const Dataset& mesh) {
  return std::get<Mesh>(mesh.geometry).cells;
}

/// Null if the piece has none.
const Field* global_ids_of(const Dataset& piece) {
  const Field* ids = find_field(piece.point_fields, Role::global_ids);
  const bool are_ids = ids != nullptr && ids->components == 1 && !ids->holds_strings() &&
                       !is_floating(ids->values.type());
  return are_ids ? ids : nullptr;
}

BitField duplicates(const Fields& fields, Id count) {
  const BitField bits = flagged(ghost::flags(fields), ghost::duplicate, RowLayout(count));
  return bits.empty() ? filled<Word>(words_for(count), 0) : bits;
}

/// A stored piece's cells and points, by whose they are.
struct Ownership {
  explicit Ownership(const Dataset& piece) {
    const Id points = piece.point_count();
    const RankedBits ghosts = rank_bits(duplicates(piece.cell_fields, piece.cell_count()));
    own_cells = rank_bits(invert_bits(ghosts.words, piece.cell_count()));
    in_own_cells = used_points(cells_of(piece), points, own_cells).words;
    of_others = combine_bits(used_points(cells_of(piece), points, ghosts).words,
                             BitOperation::either, duplicates(piece.point_fields, points));
  }

  RankedBits own_cells;
  BitField in_own_cells;
  BitField of_others;
};

std::uint64_t mixed(std::uint64_t hash, std::uint64_t more) {
  return hash_of(std::array{hash_of(std::array{hash}), more});
}

Hashes position_hashes(const Dataset& piece) {
  const PointReader points(std::get<Mesh>(piece.geometry).points, cpu());
  Hashes hashes(piece.point_count());
  std::uint64_t* out = write(hashes);
  for_each("hash positions", hashes.size(), [=](Id point) {
    const Vector at = points[point];
    std::uint64_t hash = 0;
    // Adding 0 turns -0 into 0.
    for (const double part : {at.x, at.y, at.z}) {
      hash = mixed(hash, std::bit_cast<std::uint64_t>(part + 0.0));
    }
    out[point] = hash;
  });
  return hashes;
}

/// With a full layer of ghosts, every piece sees the same cells around a point that it shares. That
/// tells the point from others at its position, as on the two sides of a crack.
Hashes cell_hashes(const Dataset& piece, const Hashes& positions) {
  Hashes hashes = copy(positions);
  std::uint64_t* around = write(hashes);
  const std::uint64_t* position = read(positions);
  with_index_type(cells_of(piece).index_type(), [&]<class Index>() {
    const CellsView<Index> cells = cells_of(piece).read<Index>(cpu());
    for (Id cell = 0; cell < cells_of(piece).count; ++cell) {
      const std::span corners(cells.points(cell), cells.size(cell));
      std::uint64_t sum = 0;
      for (const Index point : corners) sum += position[point];
      sum = mixed(sum, 0);
      for (const Index point : corners) around[point] += sum;
    }
  });
  return hashes;
}

void clear_duplicate_flags(Fields& fields, Id count) {
  if (ghost::flags(fields).empty()) return;
  std::uint8_t* flags = flags_for_writing(fields, count);
  for (Id item = 0; item < count; ++item) flags[item] &= ~ghost::duplicate;
}

Part part_of(Dataset piece) {
  const Array<Id> names = find_field(piece.point_fields, point_names)->values.as<Id>();
  const Id* name = read(names);
  const RankedBits shared = rank_bits(
      pack_bits("find shared points", names.size(), [=](Id point) { return name[point] >= 0; }));
  return {
      {.dataset = std::move(piece)}, list_set_bits(shared), compact(names, 1, {shared}).as<Id>()};
}

}  // namespace

void SharedPoints::add(const Dataset& piece) {
  if (piece.point_count() == 0) return;
  const Ownership owned(piece);
  const Field* ids = global_ids_of(piece);
  all_have_ids_ = all_have_ids_ && ids != nullptr;
  if (ids != nullptr) {
    const Array<Id> values = converted(ids->values, ValueType::int64).as<Id>();
    const Word* of_others = read(owned.of_others);
    const Word* in_own_cells = read(owned.in_own_cells);
    const Id* id = read(values);
    for (Id point = 0; point < values.size(); ++point) {
      if (id[point] < 0 || (test_bit(of_others, point) && !test_bit(in_own_cells, point))) continue;
      const std::size_t word = (id[point] % id_bits) >> 6;
      if (word >= ids_seen_.size()) ids_seen_.resize(word + 1), ids_repeated_.resize(word + 1);
      const Word bit = Word{1} << (id[point] & 63);
      ids_repeated_[word] |= ids_seen_[word] & bit;
      ids_seen_[word] |= bit;
    }
    return;
  }
  const Array<Id> on_seams = list_set_bits(
      rank_bits(combine_bits(owned.in_own_cells, BitOperation::both, owned.of_others)));
  if (on_seams.empty()) return;
  const Hashes positions = position_hashes(piece);
  const Hashes cells = cell_hashes(piece, positions);
  const std::span<const std::uint64_t> position = positions.host();
  const std::span<const std::uint64_t> around = cells.host();
  for (const Id point : on_seams.host()) claims_.push_back({position[point], around[point]});
}

void SharedPoints::add(const SharedPoints& others) {
  all_have_ids_ = all_have_ids_ && others.all_have_ids_;
  ids_seen_.resize(std::max(ids_seen_.size(), others.ids_seen_.size()));
  ids_repeated_.resize(ids_seen_.size());
  for (std::size_t word = 0; word < others.ids_seen_.size(); ++word) {
    ids_repeated_[word] |= others.ids_repeated_[word] | (ids_seen_[word] & others.ids_seen_[word]);
    ids_seen_[word] |= others.ids_seen_[word];
  }
  claims_.insert(claims_.end(), others.claims_.begin(), others.claims_.end());
}

/// Where no two pieces see the same cells around a point, their ghosts are not a full layer, and
/// its position is all there is to go by.
void SharedPoints::settle() {
  std::ranges::sort(claims_);
  for (auto claim = claims_.begin(); claim != claims_.end();) {
    const auto next =
        std::find_if(claim, claims_.end(), [&](Claim other) { return other != *claim; });
    next - claim > 1 ? by_cells_.push_back(claim->cells) : by_position_.push_back(claim->position);
    claim = next;
  }
  std::ranges::sort(by_cells_);
  claims_ = {};
  ids_seen_ = {};
}

Array<Id> SharedPoints::names_by_id(const Field& ids) const {
  Array<Id> names = copy(converted(ids.values, ValueType::int64).as<Id>());
  for (Id& name : names.host_for_writing()) {
    const Id bit = name % id_bits;
    const bool is_shared =
        name >= 0 && bit >> 6 < std::ssize(ids_repeated_) && test_bit(ids_repeated_.data(), bit);
    if (!is_shared) name = -1;
  }
  return names;
}

Array<Id> SharedPoints::names_by_ghosts(const Dataset& piece) const {
  Array<Id> names = filled<Id>(piece.point_count(), -1);
  if (by_position_.empty() && by_cells_.empty()) return names;
  const Hashes positions = position_hashes(piece);
  const Hashes cells = cell_hashes(piece, positions);
  const std::uint64_t* position = read(positions);
  const std::uint64_t* around = read(cells);
  Id* name = write(names);
  for_each("name shared points", names.size(), [&](Id point) {
    if (std::ranges::binary_search(by_position_, position[point])) {
      name[point] = static_cast<Id>(position[point] >> 1);
    } else if (std::ranges::binary_search(by_cells_, around[point])) {
      name[point] = static_cast<Id>(around[point] >> 1);
    }
  });
  return names;
}

Dataset SharedPoints::named(const Dataset& piece) const {
  const Field* ids = all_have_ids_ ? global_ids_of(piece) : nullptr;
  Dataset result = piece;
  result.point_fields.push_back(
      {std::string(point_names), ids != nullptr ? names_by_id(*ids) : names_by_ghosts(piece)});
  return without_ghosts(result);
}

Dataset without_ghosts(const Dataset& piece) {
  if (ghost::flags(piece.point_fields).empty() && ghost::flags(piece.cell_fields).empty()) {
    return piece;
  }
  const Ownership owned(piece);
  const BitField points = combine_bits(owned.in_own_cells, BitOperation::either,
                                       invert_bits(owned.of_others, piece.point_count()));
  Dataset own = subset_of(piece, owned.own_cells, rank_bits(points));
  clear_duplicate_flags(own.point_fields, own.point_count());
  clear_duplicate_flags(own.cell_fields, own.cell_count());
  return own;
}

Dataset weld_named(std::vector<Dataset> pieces, const NoteSink& note) {
  std::vector<Part> parts;
  parts.reserve(pieces.size());
  for (Dataset& piece : pieces) parts.push_back(part_of(std::move(piece)));
  auto [mesh, left_out, misplaced] = weld_parts(std::move(parts));
  remark_on_fields(left_out, note);
  if (misplaced > 0 && note) note("points of one global id that lie apart are not welded");
  return std::move(mesh);
}

void drop_names(Dataset& mesh) {
  std::erase_if(mesh.point_fields, [](const Field& field) { return field.name == point_names; });
}

bool tells_of_neighbours(const Dataset& piece) {
  return std::holds_alternative<Mesh>(piece.geometry) &&
         (global_ids_of(piece) != nullptr || find_field(piece.point_fields, ghost::field_name) ||
          find_field(piece.cell_fields, ghost::field_name));
}

Dataset weld_stored_pieces(std::vector<Dataset> pieces, const NoteSink& note) {
  SharedPoints shared;
  for (const Dataset& piece : pieces) shared.add(piece);
  shared.settle();
  for (Dataset& piece : pieces) piece = shared.named(piece);
  Dataset mesh = weld_named(std::move(pieces), note);
  drop_names(mesh);
  return mesh;
}

}  // namespace sluice
