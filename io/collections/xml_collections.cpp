#include <sluice/io/collections/amr.hpp>
#include <sluice/io/collections/collection.hpp>
#include <sluice/io/collections/collections.hpp>
#include <sluice/io/collections/piece_files.hpp>
#include <sluice/io/xml/xml.hpp>

#include <fmt/ranges.h>

namespace sluice::io {
namespace {

Entry entry_of(const XmlDocument& document, const XmlElement& element) {
  const std::string file = element.attribute_or("file", "");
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

}  // namespace

std::unique_ptr<Source> open_xml_collection(const InputFile& file) {
  const XmlDocument document(file);
  const std::string& type = document.type();
  if (type == "Collection") return open_pvd(document);
  if (type.starts_with('P') && is_xml_dataset(type.substr(1))) return open_piece_files(document);
  if (type == "vtkOverlappingAMR" || type == "vtkHierarchicalBoxDataSet") return open_amr(document);
  if (type == "vtkMultiBlockDataSet" || type == "vtkNonOverlappingAMR" ||
      type.starts_with("vtkPartitionedDataSet")) {
    return std::make_unique<Collection>(file.path(), tree_of(document, document.content()));
  }
  document.at(document.root()).fail("a VTKFile of the type {} is not read", excerpt(type));
}

}  // namespace sluice::io
