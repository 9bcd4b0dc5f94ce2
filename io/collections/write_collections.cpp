#include <sluice/filters/pieces/join.hpp>
#include <sluice/io/collections/write_collections.hpp>
#include <sluice/io/common/pieces.hpp>
#include <sluice/io/common/source.hpp>
#include <sluice/io/xml/names.hpp>
#include <sluice/io/xml/xml.hpp>

#include <fmt/format.h>

namespace sluice::io {
namespace {

namespace fs = std::filesystem;

/// Creates a file in the folder that is named after the index, and returns the name by which that
/// refers to it, fit for XML.
std::string write_beside(const IndexSetting& at, const std::string& name,
                         FunctionRef<void(OutputFile&)> write) {
  const fs::path relative = at.path.stem() / name;
  const fs::path path = at.path.parent_path() / relative;
  in_file(path, [&] {
    OutputFile& file = at.files.create(path);
    write(file);
    at.files.set_aside(file);
  });
  return xml_escaped(relative.native());
}

/// Returns a receipt: the dataset without values, whose one global field is named after the file.
Dataset write_dataset(const IndexSetting& at, const std::string& name, const Dataset& dataset) {
  Dataset receipt = dataset;
  receipt.global_fields = {
      {write_beside(at, name + std::string(xml_extension(dataset.geometry)),
                    [&](OutputFile& file) { write_xml(file, dataset, at.options); })}};
  const AnyArray points(point_type_of(dataset.geometry), 0);
  if (auto* mesh = std::get_if<Mesh>(&receipt.geometry)) *mesh = {points, {}, mesh->is_surface};
  if (auto* grid = std::get_if<CurvilinearGrid>(&receipt.geometry)) grid->points = points;
  if (auto* grid = std::get_if<RectilinearGrid>(&receipt.geometry)) grid->coordinates.fill(points);
  for (Fields* fields : {&receipt.point_fields, &receipt.cell_fields}) {
    for (Field& field : *fields) {
      field.values = AnyArray(field.values.type(), 0);
      if (field.strings) field.strings = std::make_shared<std::vector<std::string>>();
    }
  }
  return receipt;
}

const std::string& file_of(const Dataset& receipt) {
  return receipt.global_fields[0].name;
}

std::string document(std::string_view type, std::string_view attributes, std::string_view content) {
  return fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="{0}" version="1.0" byte_order="LittleEndian">
  <{0}{1}>
{2}  </{0}>
</VTKFile>
)",
                     type, attributes, content);
}

void list_blocks(std::span<const Block> blocks, std::size_t indent, std::string& text) {
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    const Block& block = blocks[index];
    const char* tag = block.children.empty() ? "DataSet" : "Block";
    text += fmt::format(R"({:{}}<{} index="{}")", "", indent, tag, index);
    if (!block.name.empty()) text += fmt::format(R"( name="{}")", xml_escaped(block.name));
    if (block.dataset) text += fmt::format(R"( file="{}")", file_of(*block.dataset));
    text += block.children.empty() ? "/>\n" : ">\n";
    if (block.children.empty()) continue;
    list_blocks(block.children, indent + 2, text);
    text += fmt::format("{:{}}</Block>\n", "", indent);
  }
}

class VtmWriter final : public IndexWriter {
 public:
  explicit VtmWriter(IndexSetting setting) : at_(std::move(setting)) {}

  Block put(const Block& piece, const PiecePlace& place) override {
    const std::string stem =
        place.cut == Cut::none ? "block" : fmt::format("block_{}", place.first_unit);
    Block receipt = piece;
    std::size_t count = 0;
    for (Dataset* leaf : receipt.leaves()) {
      *leaf = write_dataset(at_, fmt::format("{}_{}", stem, count++), *leaf);
    }
    return receipt;
  }

  void end_step(const std::vector<Block>& receipts, const PiecePlace& /*place*/) override {
    for (const Block& receipt : receipts) overlay(tree_, receipt);
  }

  std::string finish() const override {
    std::string text;
    list_blocks(tree_.dataset ? std::span(&tree_, 1) : std::span(tree_.children), 4, text);
    return document("vtkMultiBlockDataSet", "", text);
  }

 private:
  IndexSetting at_;
  Block tree_;
};

class PvdWriter final : public IndexWriter {
 public:
  explicit PvdWriter(IndexSetting setting) : at_(std::move(setting)) {}

  Block put(const Block& piece, const PiecePlace& place) override {
    if (piece.dataset) return {.dataset = write_dataset(at_, name_of(place), *piece.dataset)};
    return blocks_of(place).put(piece, place);
  }

  void end_step(const std::vector<Block>& receipts, const PiecePlace& place) override {
    const auto write_tree = [&](OutputFile& file) {
      VtmWriter blocks = blocks_of(place);
      blocks.end_step(receipts, place);
      file.write(blocks.finish());
    };
    entries_ +=
        fmt::format("    <DataSet timestep=\"{}\" part=\"0\" file=\"{}\"/>\n",
                    place.time.value_or(static_cast<double>(place.step)),
                    receipts[0].dataset ? file_of(*receipts[0].dataset)
                                        : write_beside(at_, name_of(place) + ".vtm", write_tree));
  }

  std::string finish() const override { return document("Collection", "", entries_); }

 private:
  static std::string name_of(const PiecePlace& place) {
    return fmt::format("step_{:04}", place.step);
  }

  VtmWriter blocks_of(const PiecePlace& place) const {
    const fs::path folder = at_.path.parent_path() / at_.path.stem();
    return VtmWriter({at_.files, folder / (name_of(place) + ".vtm"), at_.options});
  }

  IndexSetting at_;
  std::string entries_;
};

std::string declaration(const Field& field) {
  const bool holds_ids = field.role == Role::global_ids || field.role == Role::pedigree_ids;
  return fmt::format(
      "      <PDataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\"{}/>\n",
      field.holds_strings() ? "String" : xml_type_names[static_cast<int>(field.values.type())],
      xml_escaped(field.name), field.components,
      holds_ids && field.values.type() == ValueType::int64 ? R"( IdType="1")" : "");
}

std::string declarations(std::string_view tag, const Fields& fields) {
  std::string text = fmt::format("    <{}{}>\n", tag, xml_roles(fields));
  for (const Field& field : fields) text += declaration(field);
  return text + fmt::format("    </{}>\n", tag);
}

class PiecesWriter final : public IndexWriter {
 public:
  PiecesWriter(IndexSetting setting, Dataset (*adapt)(const Dataset&))
      : at_(std::move(setting)), adapt_(adapt) {}

  bool takes(Cut cut) const override {
    const bool is_of_meshes =
        extension_of(at_.path) == ".pvtu" || extension_of(at_.path) == ".pvtp";
    return is_of_meshes || cut == Cut::none || cut == Cut::slabs;
  }

  Block put(const Block& piece, const PiecePlace& place) override {
    const Dataset dataset = adapt_(join_meshes(take_leaves(piece), at_.options.note));
    if (dataset.point_count() == 0) return {"empty", dataset};
    return {.dataset = write_dataset(at_, name_of(place), dataset)};
  }

  /// Empty pieces need not have the fields, so one is written only if there is no other.
  void end_step(const std::vector<Block>& receipts, const PiecePlace& place) override {
    for (const Block& receipt : receipts) {
      if (receipt.name.empty()) pieces_.push_back(*receipt.dataset);
    }
    if (pieces_.empty()) pieces_ = {write_dataset(at_, name_of(place), *receipts.at(0).dataset)};
  }

  std::string finish() const override {
    const Geometry& geometry = pieces_[0].geometry;
    std::string text = declarations("PPointData", common_fields(Association::point)) +
                       declarations("PCellData", common_fields(Association::cell));
    const AnyArray points(point_type_of(geometry), 0);
    if (std::holds_alternative<RectilinearGrid>(geometry)) {
      text += declarations("PCoordinates", {{"x", points}, {"y", points}, {"z", points}});
    } else if (!std::holds_alternative<Image>(geometry)) {
      text += declarations("PPoints", {{"Points", points, 3}});
    }
    for (const Dataset& piece : pieces_) {
      const Extent* extent = extent_of(piece.geometry);
      text += fmt::format("    <Piece{} Source=\"{}\"/>\n",
                          extent ? fmt::format(R"( Extent="{}")", xml_extent(*extent)) : "",
                          file_of(piece));
    }
    return document(fmt::format("P{}", xml_type(geometry)), R"( GhostLevel="0")" + placement(),
                    text);
  }

 private:
  static std::string name_of(const PiecePlace& place) {
    return fmt::format("piece_{:04}", place.first_unit);
  }

  Fields common_fields(Association association) const {
    Fields fields = pieces_[0].fields(association);
    std::erase_if(fields, [&](const Field& field) {
      return std::ranges::any_of(pieces_, [&](const Dataset& piece) {
        return find_field(piece.fields(association), field.name) == nullptr;
      });
    });
    return fields;
  }

  /// The pieces of a grid are slabs, in order.
  std::string placement() const {
    const Geometry& first = pieces_.front().geometry;
    if (extent_of(first) == nullptr) return {};
    Extent whole = *extent_of(first);
    const Extent& last = *extent_of(pieces_.back().geometry);
    for (int axis = 0; axis < 3; ++axis) {
      whole.size[axis] = last.first[axis] + last.size[axis] - whole.first[axis];
    }
    const auto* image = std::get_if<Image>(&first);
    return fmt::format(R"( WholeExtent="{}"{})", xml_extent(whole),
                       image ? xml_placement(*image) : "");
  }

  IndexSetting at_;
  Dataset (*adapt_)(const Dataset&);
  std::vector<Dataset> pieces_;
};

}  // namespace

std::unique_ptr<IndexWriter> vtm_writer(const IndexSetting& setting) {
  return std::make_unique<VtmWriter>(setting);
}

std::unique_ptr<IndexWriter> pvd_writer(const IndexSetting& setting) {
  return std::make_unique<PvdWriter>(setting);
}

std::unique_ptr<IndexWriter> pieces_writer(const IndexSetting& setting,
                                           Dataset (*adapt)(const Dataset&)) {
  return std::make_unique<PiecesWriter>(setting, adapt);
}

}  // namespace sluice::io
