#include <sluice/data/explicit_mesh.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/io/collections/amr.hpp>
#include <sluice/io/collections/collection.hpp>
#include <sluice/io/collections/collections.hpp>
#include <sluice/io/common/pieces.hpp>
#include <sluice/io/xml/xml.hpp>

#include <fmt/ranges.h>

namespace sluice::io {
namespace {

Entry entry_of(const XmlDocument& document, const XmlElement& element,
               std::string_view file_key = "file") {
  const std::string file = element.attribute_or(file_key, "");
  return {element.attribute_or("name", ""), file.empty() ? "" : document.file().neighbour(file)};
}

/// The children with one of the tags, in the order of their attribute `key` where they have it.
std::vector<const XmlElement*> in_order(const XmlDocument& document, const XmlElement& parent,
                                        const std::set<std::string_view>& tags,
                                        std::string_view key) {
  std::multimap<Id, const XmlElement*> by_key;
  for (const XmlElement& child : parent.children) {
    if (tags.contains(child.name))
      by_key.emplace(document.count(child, key, by_key.size()), &child);
  }
  std::vector<const XmlElement*> children;
  children.reserve(by_key.size());
  for (const auto& [position, child] : by_key) children.push_back(child);
  return children;
}

Entry tree_of(const XmlDocument& document, const XmlElement& element) {
  Entry entry = entry_of(document, element);
  for (const XmlElement* child :
       in_order(document, element, {"DataSet", "Block", "Piece", "Partitions"}, "index")) {
    entry.children.push_back(tree_of(document, *child));
  }
  return entry;
}

std::unique_ptr<Source> open_pvd(const XmlDocument& document) {
  std::vector<std::pair<double, Entry>> files;
  Entry untimed;
  for (const XmlElement* element : in_order(document, document.content(), {"DataSet"}, "part")) {
    document.required(*element, "file");
    Entry entry = entry_of(document, *element);
    if (entry.name.empty()) entry.name = element->attribute_or("group", "");
    if (element->attribute_or("timestep", "").empty()) {
      untimed.children.push_back(entry);
    } else {
      document.read_reals(*element, "timestep", {&files.emplace_back(0, entry).first, 1});
    }
  }
  const auto& path = document.file().path();
  if (files.empty() && !untimed.children.empty()) {
    return std::make_unique<Collection>(
        path, untimed.children.size() == 1 ? untimed.children[0] : untimed);
  }
  // Beside files with a time, one without belongs to every step.
  std::set<double> times;
  for (const auto& [time, entry] : files) times.insert(time);
  constexpr std::size_t most_repeats = 1 << 20;
  if (times.size() * untimed.children.size() > most_repeats) fail("too many files lack a timestep");
  for (const double time : times) {
    for (const Entry& entry : untimed.children) files.emplace_back(time, entry);
  }
  return std::make_unique<Collection>(path, std::move(files));
}

std::unique_ptr<Source> open_amr(const XmlDocument& document) {
  const XmlElement& content = document.content();
  AmrLayout layout;
  document.read_reals(content, "origin", layout.origin);
  Entry levels;
  for (const XmlElement* block : in_order(document, content, {"Block"}, "level")) {
    Entry& level =
        levels.children.emplace_back(Entry{fmt::format("level {}", layout.boxes.size())});
    auto& boxes = layout.boxes.emplace_back();
    for (const XmlElement* image : in_order(document, *block, {"DataSet"}, "index")) {
      level.children.push_back(entry_of(document, *image));
      boxes.push_back(document.bounds(*image, "amr_box"));
    }
  }
  if (levels.children.empty())
    document.at(content).fail("the refined grid has no <Block> of a level");
  return std::make_unique<Collection>(
      document.file().path(), levels,
      [layout](Block& tree, const ReadOptions&) { flag_refined_cells(tree, layout); });
}

/// What a .pvt* file says of the dataset that its pieces make.
class Summary {
 public:
  explicit Summary(const XmlDocument& document) {
    const XmlElement& content = document.content();
    declare(content.child("PPointData"), Association::point);
    declare(content.child("PCellData"), Association::cell);
    if (content.name == "PPolyData" || content.name == "PUnstructuredGrid") return;
    whole_ = Image{extent_between(document.bounds(content, "WholeExtent").data())};
    read_placement(document, content, *whole_);
    places_image_ = content.attribute("Origin") && content.attribute("Spacing");
    turns_image_ = content.attribute("Direction") != nullptr;
  }

  void operator()(Block& tree, const ReadOptions& options) const {
    std::vector<Dataset> pieces = take_leaves(std::move(tree));
    if (pieces.empty()) fail("the file names no pieces");
    Dataset dataset =
        whole_ ? join_grids(pieces, options.note) : join_meshes(std::move(pieces), options.note);
    if (whole_) place(dataset);
    for (const auto& [association, declared] : declared_) {
      Fields& fields =
          association == Association::point ? dataset.point_fields : dataset.cell_fields;
      const auto field = std::ranges::find(fields, declared.name, &Field::name);
      if (field != fields.end()) {
        if (find_field(fields, declared.role) == nullptr) field->role = declared.role;
      } else if (options.fields.contains(association, declared.name) &&
                 !declared.name.starts_with("vtkGhost")) {
        remark(options.note,
               fmt::format("the field '{}' is declared but is in no piece, or not in all",
                           declared.name));
      }
    }
    tree = {.dataset = std::move(dataset)};
  }

 private:
  void declare(const XmlElement* data, Association association) {
    if (data == nullptr) return;
    for (const XmlElement& array : data->children) {
      const std::string name = array.attribute_or("Name", "");
      declared_.push_back({association, {.name = name, .role = role_in(*data, name)}});
    }
  }

  void place(Dataset& dataset) const {
    const Extent* extent = extent_of(dataset.geometry);
    if (extent == nullptr) fail("the piece is not a grid");
    if (*extent != whole_->extent) {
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

  std::vector<std::pair<Association, Field>> declared_;
  /// Of a grid. Only the extent counts unless it is an image.
  std::optional<Image> whole_;
  bool places_image_ = false;
  bool turns_image_ = false;
};

std::unique_ptr<Source> open_pieces(const XmlDocument& document) {
  Entry pieces;
  for (const XmlElement& piece : document.content().children) {
    if (piece.name == "Piece") pieces.children.push_back(entry_of(document, piece, "Source"));
  }
  return std::make_unique<Collection>(document.file().path(), pieces, Summary(document));
}

}  // namespace

std::unique_ptr<Source> open_xml_collection(const InputFile& file) {
  const XmlDocument document(file);
  const std::string& type = document.type();
  if (type == "Collection") return open_pvd(document);
  if (type.starts_with('P') && is_xml_dataset(type.substr(1))) return open_pieces(document);
  if (type == "vtkOverlappingAMR" || type == "vtkHierarchicalBoxDataSet") return open_amr(document);
  if (type == "vtkMultiBlockDataSet" || type == "vtkNonOverlappingAMR" ||
      type.starts_with("vtkPartitionedDataSet")) {
    return std::make_unique<Collection>(file.path(), tree_of(document, document.content()));
  }
  document.at(document.root()).fail("a VTKFile of the type {} is not read", excerpt(type));
}

}  // namespace sluice::io
