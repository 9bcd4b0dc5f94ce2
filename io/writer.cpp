#include <sluice/data/explicit_mesh.hpp>
#include <sluice/io/collections/write_collections.hpp>
#include <sluice/io/common/pieces.hpp>
#include <sluice/io/common/vtk_module.hpp>
#include <sluice/io/legacy/legacy.hpp>
#include <sluice/io/surfaces/surfaces.hpp>
#include <sluice/io/tables/tables.hpp>
#include <sluice/io/xml/xml.hpp>

#include <fmt/ranges.h>

namespace sluice {
namespace {

namespace fs = std::filesystem;
using namespace io;

Dataset with_geometry(Dataset dataset, Geometry geometry) {
  dataset.geometry = std::move(geometry);
  return dataset;
}

Dataset as_it_is(const Dataset& dataset) {
  return dataset;
}

Dataset as_unstructured(const Dataset& dataset) {
  Mesh mesh = explicit_mesh(dataset.geometry);
  mesh.is_surface = false;
  return with_geometry(dataset, mesh);
}

Dataset as_polygons(const Dataset& dataset) {
  try {
    return as_surface(dataset);
  } catch (const Cancelled&) {
    throw;
  } catch (const OutOfMemory&) {
    throw;
  } catch (const Error& error) {
    fail("{}; write .vtu, or take the data's surface or a contour first", error.what());
  }
}

[[noreturn]] void refuse(const Dataset& dataset, std::string_view kind) {
  fail("the data is not {}; write it as {} or .vtk", kind, xml_extension(dataset.geometry));
}

Dataset as_image(const Dataset& dataset) {
  if (!std::holds_alternative<Image>(dataset.geometry)) refuse(dataset, "an image");
  return dataset;
}

Dataset as_rectilinear(const Dataset& dataset) {
  if (std::holds_alternative<RectilinearGrid>(dataset.geometry)) return dataset;
  const auto* image = std::get_if<Image>(&dataset.geometry);
  if (image == nullptr || image->direction != Image{}.direction) {
    refuse(dataset, "a grid along the axes");
  }
  RectilinearGrid grid{image->extent};
  for (int axis = 0; axis < 3; ++axis) {
    Array<double> positions(image->extent.size[axis]);
    std::array<double, 3> steps{};
    for (double& position : positions.host_for_writing()) {
      position = image->position(steps)[axis];
      ++steps[axis];
    }
    grid.coordinates[axis] = positions;
  }
  return with_geometry(dataset, grid);
}

Dataset as_curvilinear(const Dataset& dataset) {
  const Extent* extent = extent_of(dataset.geometry);
  if (extent == nullptr) refuse(dataset, "a grid");
  return with_geometry(dataset, CurvilinearGrid{*extent, explicit_points(dataset.geometry)});
}

/// A format of one dataset: what makes a dataset fit it, and what writes that.
struct DatasetFormat {
  std::string_view extension;
  Dataset (*adapt)(const Dataset&);
  void (*write)(OutputFile&, const Dataset&, const WriteOptions&);
};

constexpr auto dataset_formats = std::to_array<DatasetFormat>({
    {".vtu", as_unstructured, write_xml},
    {".vtp", as_polygons, write_xml},
    {".vti", as_image, write_xml},
    {".vtr", as_rectilinear, write_xml},
    {".vts", as_curvilinear, write_xml},
    {".vtk", as_it_is, write_legacy},
    {".stl", as_polygons, write_stl},
    {".ply", as_polygons, write_ply},
    {".obj", as_polygons, write_obj},
});

/// The format of the pieces of a .pvtu or the like; null for any other extension.
const DatasetFormat* format_of_pieces(const std::string& extension) {
  if (!extension.starts_with(".pvt") || extension == ".pvtk") return nullptr;
  const auto found =
      std::ranges::find(dataset_formats, "." + extension.substr(2), &DatasetFormat::extension);
  return found == dataset_formats.end() ? nullptr : &*found;
}

class FileWriter final : public Writer, private PieceSink {
 public:
  FileWriter(fs::path path, WriteOptions options)
      : path_(std::move(path)),
        extension_(extension_of(path_)),
        format_(output_format(path_)),
        options_(std::move(options)),
        files_(options_.inputs),
        file_(files_.create(path_)) {
    if (options_.note) {
      options_.note = [this, outer = options_.note](const std::string& note) {
        if (notes_.insert(note).second) remark(outer, path_.native() + ": " + note);
      };
    }
    const IndexSetting setting{files_, path_, options_};
    if (extension_ == ".pvd") index_ = pvd_writer(setting);
    if (extension_ == ".vtm") index_ = vtm_writer(setting);
    if (const DatasetFormat* format = format_of_pieces(extension_)) {
      index_ = pieces_writer(setting, format->adapt);
    }
    if (is_hdf()) vtk_module();  // Fails now if there is none.
  }

  void write(const Block& data, std::optional<double> time) override {
    attempt([&] {
      if (!format_.holds_meshes) {
        throw UsageError("this format holds tables; write a mesh as .vtu, .vtp or .vtk");
      }
      if (steps_ > 0 && !format_.holds_series) {
        throw UsageError("this format holds one step; choose one, or write .pvd or .vtkhdf");
      }
      write_step(data, time);
      if (!format_.holds_series && !index_) file_.close();
      ++steps_;
    });
  }

  void write(const Table& table, std::optional<double> time) override {
    attempt([&] {
      if (!format_.holds_tables) throw UsageError("a table is written as .csv or .json");
      tables_.push_back({table, time});
      ++steps_;
    });
  }

  PieceSink* in_pieces() override { return index_ || is_hdf() ? this : nullptr; }

  void commit() override {
    attempt([&] {
      if (steps_ == 0) fail("there is nothing to write");
      if (extension_ == ".csv") write_csv(file_, join_steps(tables_), options_.note);
      if (extension_ == ".json")
        write_json(file_, join_steps(tables_), tables_[0].time.has_value());
      if (index_) file_.write(index_->finish());
      if (hdf_) hdf_->finish();
      files_.commit();
    });
    is_usable_ = false;
  }

 private:
  bool is_hdf() const { return extension_ == ".vtkhdf"; }

  /// Made on first use, so that only the rank that writes has a draft.
  HdfWriter& hdf() {
    if (!hdf_) hdf_ = vtk_module().create_hdf(file_.close(), options_);
    return *hdf_;
  }

  bool takes(Cut cut) const override { return index_ ? index_->takes(cut) : cut == Cut::meshes; }
  bool is_shared() const override { return index_ != nullptr; }

  Block put(const Block& piece, const PiecePlace& place) override {
    Block receipt;
    attempt([&] {
      if (index_) {
        receipt = index_->put(piece, place);
      } else if (piece.dataset->point_count() > 0) {
        hdf().add_piece(*piece.dataset);
      } else {
        receipt = piece;
      }
    });
    return receipt;
  }

  void end_step(const std::vector<Block>& receipts, const PiecePlace& place) override {
    attempt([&] {
      if (index_) return index_->end_step(receipts, place);
      const auto is_empty = [](const Block& receipt) { return receipt.dataset.has_value(); };
      if (std::ranges::all_of(receipts, is_empty)) hdf().add_piece(*receipts.at(0).dataset);
      hdf().end_pieces(place.time);
    });
    steps_ = place.step + 1;
  }

  void commit_pieces() override {
    attempt([&] { files_.commit_all_but_first(); });
  }

  void attempt(FunctionRef<void()> work) {
    in_file(path_, [&] {
      if (!is_usable_) fail("the file is finished, or an earlier step of it failed");
      is_usable_ = false;
      work();
      is_usable_ = true;
    });
  }

  void write_step(const Block& data, std::optional<double> time) {
    const PiecePlace place{.step = steps_, .time = time};
    if (index_) return index_->end_step({index_->put(data, place)}, place);
    if (is_hdf()) return hdf().add(data, time);
    const auto format = std::ranges::find(dataset_formats, extension_, &DatasetFormat::extension);
    format->write(file_, format->adapt(join_meshes(take_leaves(data), options_.note)), options_);
  }

  fs::path path_;
  std::string extension_;
  OutputFormat format_;
  WriteOptions options_;
  OutputFiles files_;
  OutputFile& file_;
  std::set<std::string> notes_;
  std::size_t steps_ = 0;
  bool is_usable_ = true;

  std::vector<TimedTable> tables_;
  std::unique_ptr<IndexWriter> index_;
  std::unique_ptr<HdfWriter> hdf_;
};

}  // namespace

OutputFormat output_format(const fs::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".csv" || extension == ".json") return {false, true, true};
  if (extension == ".pvd" || extension == ".vtkhdf") return {true, false, true};
  std::vector<std::string_view> single;
  single.reserve(dataset_formats.size());
  for (const DatasetFormat& format : dataset_formats) single.push_back(format.extension);
  single.insert(single.end(), {".vtm", ".pvtu", ".pvtp", ".pvti", ".pvtr", ".pvts"});
  if (std::ranges::count(single, extension) > 0) return {true, false, false};
  throw UsageError(printable(fmt::format(
      "{}: the extension picks the format: {}, .pvd or .vtkhdf; .csv or .json for a table",
      path.native(), fmt::join(single, ", "))));
}

std::unique_ptr<Writer> open_writer(const fs::path& path, const WriteOptions& options) {
  output_format(path);
  return in_file(path, [&] { return std::make_unique<FileWriter>(path, options); });
}

}  // namespace sluice
