#pragma once

#include <sluice/dataflow/pieces/piece_sink.hpp>
#include <sluice/io/common/output_files.hpp>
#include <sluice/io/files.hpp>

namespace sluice::io {

/// A .vtm, .pvd or .pvt* file: an index of files that go into a folder named after it as they come.
/// The functions are those of a PieceSink, and a step that comes whole is its own only piece.
class IndexWriter {
 public:
  virtual ~IndexWriter() = default;

  virtual bool takes(Cut cut) const { return cut == Cut::none || cut == Cut::blocks; }
  virtual Block put(const Block& piece, const PiecePlace& place) = 0;
  virtual void end_step(const std::vector<Block>& receipts, const PiecePlace& place) = 0;
  /// The text of the index.
  virtual std::string finish() const = 0;
};

struct IndexSetting {
  OutputFiles& files;
  std::filesystem::path path;
  const WriteOptions& options;
};

std::unique_ptr<IndexWriter> vtm_writer(const IndexSetting& setting);
std::unique_ptr<IndexWriter> pvd_writer(const IndexSetting& setting);
/// `adapt` makes a piece the kind of dataset that the extension stands for.
std::unique_ptr<IndexWriter> pieces_writer(const IndexSetting& setting,
                                           Dataset (*adapt)(const Dataset&));

}  // namespace sluice::io
