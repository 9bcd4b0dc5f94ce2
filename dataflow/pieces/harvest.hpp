#pragma once

#include <sluice/dataflow/node_type.hpp>
#include <sluice/dataflow/pieces/packing.hpp>
#include <sluice/dataflow/pieces/rule.hpp>

namespace sluice::detail {

/// What some pieces have left at one stop in one pass, bulk data aside. The pieces' harvests make
/// their rank's, and the ranks' the leader's.
struct Harvest {
  Summary summary;
  /// Of each piece, and its first unit.
  std::vector<Findings> findings;
  std::vector<Id> surveyed_units;
  std::optional<Table> table;
  std::vector<Block> receipts;
  /// The input's blocks without their values, for the checks of fields that need them all.
  std::vector<Block> outlines;
  /// Of what a sink took.
  DataSize size;
  bool had_input = false;
  bool made_output = false;
  /// Of the node's field, in the pieces of which nothing came.
  Extremes range;
  std::string range_of;
  ValueType range_type = ValueType::float64;

  /// Adds that of later pieces.
  void include(Harvest later, const PieceRule& rule);

  void list_members(Packer& packer) {
    packer(summary, findings, surveyed_units, table, receipts, outlines, size);
    packer(had_input, made_output, range, range_of, range_type);
  }
};

/// Parts that wait to be joined or sent: in memory, and on disk once that is short.
class PartStore {
 public:
  /// `packs` is for parts that are to be sent.
  PartStore(std::filesystem::path folder, bool packs) : folder_(std::move(folder)), packs_(packs) {}

  const std::filesystem::path& folder() const { return folder_; }
  std::size_t bytes_in_memory() const { return bytes_in_memory_; }

  void add(Part part);
  /// Puts all later parts on disk.
  void overflow() { overflows_ = true; }
  /// Moves those so far there too. Returns false if there were none to move.
  bool stow();

  std::vector<Part> take_parts();
  std::vector<Array<std::byte>> take_messages();

 private:
  /// Either of the two.
  struct Entry {
    Part part;
    Array<std::byte> message;
  };

  void put_on_disk(Entry& entry) const;

  std::filesystem::path folder_;
  bool packs_;
  bool overflows_ = false;
  std::size_t bytes_in_memory_ = 0;
  std::vector<Entry> entries_;
  /// They are the first entries.
  std::size_t count_in_memory_ = 0;
};

}  // namespace sluice::detail
