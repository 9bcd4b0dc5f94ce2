#include <sluice/data/validate.hpp>
#include <sluice/io/collections/collections.hpp>
#include <sluice/io/common/grid_file.hpp>
#include <sluice/io/common/vtk_module.hpp>
#include <sluice/io/isolated/channel.hpp>
#include <sluice/io/legacy/legacy.hpp>
#include <sluice/io/surfaces/surfaces.hpp>
#include <sluice/io/volumes/volumes.hpp>
#include <sluice/io/xml/xml.hpp>

namespace sluice::io {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

/// A file of one step, in a format that is parsed here.
class DatasetFile : public Source {
 public:
  using Parser = std::function<Block(const InputFile&, const ReadOptions&)>;

  DatasetFile(fs::path path, Parser parser, std::vector<fs::path> parts = {})
      : path_(std::move(path)), parser_(std::move(parser)), parts_(std::move(parts)) {}

  std::vector<fs::path> parts(std::size_t /*step*/, const Nesting& /*nesting*/) const override {
    return parts_;
  }

  Block read(const ReadOptions& options, const Nesting& /*nesting*/) const override {
    Block tree =
        InputFile(path_).read([&](const InputFile& file) { return parser_(file, options); });
    for (const Dataset* dataset : tree.leaves()) validate(*dataset);
    return tree;
  }

 protected:
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Parser parser_;
  std::vector<fs::path> parts_;
};

class XmlFile final : public DatasetFile {
 public:
  explicit XmlFile(const InputFile& file) : DatasetFile(file.path(), parse) {}

  std::optional<std::size_t> bytes(const ReadOptions& options) const override {
    return InputFile(path()).read([&](const InputFile& file) { return xml_bytes(file, options); });
  }

  std::optional<GridFile> open_grid(const ReadOptions& options) const override {
    return open_xml_grid(path(), options);
  }

 private:
  static Block parse(const InputFile& file, const ReadOptions& options) {
    return {.dataset = read_xml(file, options)};
  }
};

template <VolumeLayout (*LayoutOf)(const InputFile&)>
class VolumeFile final : public DatasetFile {
 public:
  explicit VolumeFile(const InputFile& file)
      : DatasetFile(file.path(), parse, LayoutOf(file).files) {}

  std::optional<GridFile> open_grid(const ReadOptions& /*options*/) const override {
    return open_volume_grid(path(), LayoutOf);
  }

 private:
  static Block parse(const InputFile& file, const ReadOptions& options) {
    return {.dataset = read_volume(file, LayoutOf(file), options)};
  }
};

std::unique_ptr<Source> parsed_by(Dataset (*parser)(const InputFile&, const ReadOptions&),
                                  const InputFile& file) {
  const auto as_leaf = [parser](const InputFile& input, const ReadOptions& options) {
    return Block{.dataset = parser(input, options)};
  };
  return std::make_unique<DatasetFile>(file.path(), as_leaf);
}

bool is_tiff_name(const fs::path& path) {
  return extension_of(path) == ".tif" || extension_of(path) == ".tiff";
}

bool is_exodus_name(const fs::path& path) {
  const std::set<std::string> extensions{".e", ".exo", ".ex2", ".exii", ".g", ".gen", ".nc"};
  return extensions.contains(extension_of(path));
}

/// Compares names so that slice9 comes before slice10.
bool is_naturally_before(const fs::path& a, const fs::path& b) {
  const auto key = [](const std::string& name) {
    constexpr std::size_t width = 24;
    std::string padded;
    for (std::size_t at = 0; at < name.size();) {
      const std::size_t digits =
          std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
      if (digits > 0) padded.append(width - std::min(width, digits), '0');
      padded += name.substr(at, std::max<std::size_t>(digits, 1));
      at += std::max<std::size_t>(digits, 1);
    }
    return std::pair(padded, name);
  };
  return key(a.filename()) < key(b.filename());
}

bool is_dicom(std::string_view bytes) {
  return bytes.size() > 132 && bytes.substr(128, 4) == "DICM";
}

std::unique_ptr<Source> open_folder(const fs::path& folder) {
  if (fs::exists(folder / "system" / "controlDict")) {
    return open_isolated(VtkFormat::openfoam, {folder / "system" / "controlDict"});
  }
  std::vector<fs::path> tiffs;
  std::vector<fs::path> dicoms;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const fs::path& path = entry.path();
    const std::string name = path.filename();
    if (!entry.is_regular_file() || name.starts_with('.') || name == "DICOMDIR") continue;
    if (is_tiff_name(path)) {
      tiffs.push_back(path);
    } else if (extension_of(path) == ".dcm" ||
               (entry.file_size() > 0 && is_dicom(InputFile(path).bytes()))) {
      dicoms.push_back(path);
    }
  }
  std::ranges::sort(tiffs, is_naturally_before);
  std::ranges::sort(dicoms, is_naturally_before);
  if (!dicoms.empty()) return open_isolated(VtkFormat::dicom, dicoms);
  if (!tiffs.empty()) return open_isolated(VtkFormat::tiff, tiffs);
  fail("this is a folder, and holds no DICOM or TIFF slices and no OpenFOAM case");
}

std::unique_ptr<Source> open_pattern(const fs::path& pattern) {
  if (!is_tiff_name(pattern)) return open_numbered_series(pattern);
  std::vector<fs::path> slices;
  for (const auto& [number, file] : numbered_files(pattern)) slices.push_back(file);
  return open_isolated(VtkFormat::tiff, slices);
}

/// Null if the file does not begin like any format.
std::unique_ptr<Source> open_by_content(const InputFile& file) {
  const std::string_view bytes = file.bytes();
  const std::string start = lower_case(trimmed(file.text().substr(0, 512)));
  if (is_whole_binary_stl(bytes)) return parsed_by(read_stl, file);
  if (start.starts_with("# vtk datafile"))
    return std::make_unique<DatasetFile>(file.path(), read_legacy);
  if (start.starts_with('<')) {
    const bool is_dataset = is_xml_dataset(XmlDocument(file, XmlDocument::Reach::root_only).type());
    return is_dataset ? std::make_unique<XmlFile>(file) : open_xml_collection(file);
  }
  if (Cursor(file, start).take("ply")) return parsed_by(read_ply, file);
  if (start.starts_with("solid")) return parsed_by(read_stl, file);
  if (start.starts_with("nrrd000")) return std::make_unique<VolumeFile<nrrd_layout>>(file);
  if (bytes.starts_with("\x89HDF")) {
    return is_exodus_name(file.path()) ? open_isolated(VtkFormat::exodus, {file.path()})
                                       : vtk_module().open_hdf(file.path());
  }
  if (bytes.starts_with("CDF")) return open_isolated(VtkFormat::exodus, {file.path()});
  if (is_dicom(bytes)) return open_isolated(VtkFormat::dicom, {file.path()});
  for (const std::string_view magic : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (bytes.starts_with(magic)) return open_isolated(VtkFormat::tiff, {file.path()});
  }
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    fail("the file is UTF-16 text; save it as UTF-8");
  }
  return nullptr;
}

std::unique_ptr<Source> open_by_name(const InputFile& file) {
  const fs::path& path = file.path();
  const std::string extension = extension_of(path);
  if (extension == ".stl") return parsed_by(read_stl, file);
  if (extension == ".series") return open_json_series(file);
  if (extension == ".mha" || extension == ".mhd") {
    return std::make_unique<VolumeFile<metaimage_layout>>(file);
  }
  if (extension == ".obj") return parsed_by(read_obj, file);
  if (extension == ".case" || extension == ".encas")
    return open_isolated(VtkFormat::ensight, {path});
  if (extension == ".dcm") return open_isolated(VtkFormat::dicom, {path});
  if (extension == ".nii" || extension == ".hdr" ||
      (extension == ".gz" && extension_of(path.stem()) == ".nii")) {
    return open_isolated(VtkFormat::nifti, {path});
  }
  fail(
      "the file begins with {}, like none of the formats that are read: VTK's legacy, XML and HDF "
      "files, STL, PLY, OBJ, MetaImage, NRRD, NIfTI, TIFF, DICOM, Exodus, EnSight and OpenFOAM",
      excerpt(Cursor(file, file.text().substr(0, 64)).line()));
}

}  // namespace

std::string extension_of(const fs::path& path) {
  return lower_case(path.extension().native());
}

std::unique_ptr<Source> open_source(const fs::path& path) {
  if (fs::is_directory(path)) return open_folder(path);
  const bool exists = fs::exists(path);
  if (!exists && path.filename().native().find('*') != std::string::npos) return open_pattern(path);
  // Such a file only marks the case's folder, and is usually empty.
  if (exists && extension_of(path) == ".foam") return open_isolated(VtkFormat::openfoam, {path});
  return InputFile(path).read([](const InputFile& file) {
    auto source = open_by_content(file);
    return source ? std::move(source) : open_by_name(file);
  });
}

}  // namespace sluice::io
