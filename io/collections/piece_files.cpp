#include <sluice/data/explicit_mesh.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/filters/pieces/stored_pieces.hpp>
#include <sluice/io/collections/collection.hpp>
#include <sluice/io/collections/piece_files.hpp>
#include <sluice/io/common/grid_file.hpp>
#include <sluice/io/common/pieces.hpp>
#include <sluice/io/xml/xml.hpp>

#include <fmt/ranges.h>

namespace sluice::io {
namespace {

namespace fs = std::filesystem;

/// What a .pvt* file says of the dataset that its pieces make.
class Declared {
 public:
  explicit Declared(const XmlDocument& document) {
    const XmlElement& content = document.content();
    declare(content.child("PPointData"), Association::point);
    declare(content.child("PCellData"), Association::cell);
    if (content.name == "PPolyData" || content.name == "PUnstructuredGrid") return;
    whole_ = Image{extent_between(document.bounds(content, "WholeExtent").data())};
    read_placement(document, content, *whole_);
    places_image_ = content.attribute("Origin") && content.attribute("Spacing");
    turns_image_ = content.attribute("Direction") != nullptr;
  }

  /// Null for a mesh.
  const Extent* extent() const { return whole_ ? &whole_->extent : nullptr; }

  /// Has the pieces welded only if ghosts or global ids are declared, and then reads those ids.
  ReadOptions for_pieces(ReadOptions options) const {
    bool tells_of_neighbours = false;
    for (const auto& [association, field] : fields_) {
      const bool holds_ids = association == Association::point && field.role == Role::global_ids;
      if (holds_ids && options.welds && options.fields.names)
        options.fields.names->insert(field.name);
      tells_of_neighbours = tells_of_neighbours || holds_ids || field.name.starts_with("vtkGhost");
    }
    options.welds = options.welds && tells_of_neighbours && !whole_;
    return options;
  }

  void give_roles(Dataset& dataset) const {
    for (const auto& [association, declared] : fields_) {
      Fields& fields =
          association == Association::point ? dataset.point_fields : dataset.cell_fields;
      const auto field = std::ranges::find(fields, declared.name, &Field::name);
      if (field != fields.end() && !find_field(fields, declared.role)) field->role = declared.role;
    }
  }

  /// Makes the dataset, or the slab of it that has `extent`, what the file says that it is.
  void complete(Dataset& dataset, const Extent* extent, const ReadOptions& options) const {
    if (whole_) place(dataset, *extent);
    give_roles(dataset);
    for (const auto& [association, declared] : fields_) {
      if (find_field(dataset.fields(association), declared.name) == nullptr &&
          options.fields.contains(association, declared.name) &&
          !declared.name.starts_with("vtkGhost")) {
        remark(options.note,
               fmt::format("the field '{}' is declared but is in no piece, or not in all",
                           declared.name));
      }
    }
  }

 private:
  void declare(const XmlElement* data, Association association) {
    if (data == nullptr) return;
    for (const XmlElement& array : data->children) {
      const std::string name = array.attribute_or("Name", "");
      fields_.push_back({association, {.name = name, .role = role_in(*data, name)}});
    }
  }

  void place(Dataset& dataset, const Extent& expected) const {
    const Extent* extent = extent_of(dataset.geometry);
    if (extent == nullptr) fail("the piece is not a grid");
    if (*extent != expected) {
      fail("the pieces make a grid of {} points, but WholeExtent is {}",
           fmt::to_string(fmt::join(extent->size, " x ")),
           fmt::to_string(fmt::join(whole_->extent.size, " x ")));
    }
    auto* image = std::get_if<Image>(&dataset.geometry);
    if (image == nullptr || !places_image_) return;
    *image = {*extent, whole_->origin, whole_->spacing,
              turns_image_ ? whole_->direction : image->direction};
    validate(dataset);
  }

  std::vector<std::pair<Association, Field>> fields_;
  /// Of a grid. Only the extent counts unless it is an image.
  std::optional<Image> whole_;
  bool places_image_ = false;
  bool turns_image_ = false;
};

Dataset read_piece(const fs::path& file, const ReadOptions& options, const Nesting& nesting) {
  if (file.empty()) return {};
  return in_file(file, [&] {
    return join_meshes(take_leaves(open_source(file)->read(options, nesting)), options.note);
  });
}

/// Any grid file gives slabs, if need be by being read whole.
GridFile as_grid_file(const fs::path& file, const ReadOptions& options, const Nesting& nesting) {
  if (auto grid = in_file(file, [&] { return open_source(file)->open_grid(options); }))
    return *grid;
  const Dataset whole = read_piece(file, options, nesting);
  if (extent_of(whole.geometry) == nullptr) fail("the piece {} is not a grid", file.native());
  return {*extent_of(whole.geometry), sizeof(double),
          [whole](const Slab& slab, const ReadOptions&) { return slab_of(whole, slab); }};
}

class PieceFiles final : public Source {
 public:
  explicit PieceFiles(const XmlDocument& document)
      : path_(document.file().path()), declared_(document) {
    for (const XmlElement& piece : document.content().children) {
      if (piece.name != "Piece") continue;
      const std::string file = piece.attribute_or("Source", "");
      files_.children.push_back({.file = file.empty() ? "" : document.file().neighbour(file)});
      if (declared_.extent() != nullptr && piece.attribute("Extent") != nullptr && !file.empty()) {
        extents_.push_back(extent_between(document.bounds(piece, "Extent").data()));
      }
    }
  }

  std::vector<fs::path> parts(std::size_t step, const Nesting& nesting) const override {
    return Collection(path_, files_).parts(step, nesting);
  }

  Block read(const ReadOptions& given, const Nesting& nesting) const override {
    const ReadOptions options = declared_.for_pieces(given);
    std::vector<Dataset> pieces = take_leaves(Collection(path_, files_).read(options, nesting));
    if (pieces.empty()) fail("the file names no pieces");
    for (Dataset& piece : pieces) declared_.give_roles(piece);
    Dataset dataset = declared_.extent() ? join_grids(pieces, options.note)
                                         : join_stored_meshes(std::move(pieces), options);
    declared_.complete(dataset, declared_.extent(), options);
    return {.dataset = std::move(dataset)};
  }

  std::optional<GridFile> open_grid(const ReadOptions& options) const override {
    if (extents_.empty() || extents_.size() != files_.children.size()) return std::nullopt;
    const auto read = [self = *this](const Slab& slab, const ReadOptions& wanted) {
      return in_file(self.path_, [&] { return self.read_slab(slab, wanted); });
    };
    const GridFile first = as_grid_file(files_.children[0].file, options, Nesting({}, path_));
    return GridFile{*declared_.extent(), first.bytes_per_point, read};
  }

  std::shared_ptr<Division> divide(const ReadOptions& given,
                                   const Nesting& nesting) const override {
    if (declared_.extent() != nullptr) return Source::divide(given, nesting);
    std::vector<fs::path> files(files_.children.size());
    std::ranges::transform(files_.children, files.begin(), &Entry::file);
    const auto read = [self = *this, given](Id index, const FieldNames& fields,
                                            const NoteSink& note) {
      const ReadOptions options = self.declared_.for_pieces({0, fields, note, given.welds});
      return in_file(self.path_, [&] {
        Dataset piece =
            read_piece(self.files_.children[index].file, options, Nesting({}, self.path_));
        piece.geometry = explicit_mesh(piece.geometry);
        if (piece.point_count() > 0) self.declared_.complete(piece, nullptr, options);
        return piece;
      });
    };
    return divide_mesh(estimate_bytes(files, given), read, declared_.for_pieces(given).welds);
  }

 private:
  Dataset read_slab(const Slab& slab, const ReadOptions& options) const {
    const auto open = [&](std::size_t index) {
      return as_grid_file(files_.children[index].file, options, Nesting({}, path_));
    };
    Dataset dataset = slab_from_pieces(*declared_.extent(), slab, extents_, open, options);
    declared_.complete(dataset, &slab.extent, options);
    return dataset;
  }

  fs::path path_;
  Declared declared_;
  Entry files_;
  /// Of a grid's pieces, as far as the file states them.
  std::vector<Extent> extents_;
};

}  // namespace

std::unique_ptr<Source> open_piece_files(const XmlDocument& document) {
  return std::make_unique<PieceFiles>(document);
}

}  // namespace sluice::io
