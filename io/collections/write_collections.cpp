#include <sluice/io/collections/collections.hpp>
#include <sluice/io/xml/xml.hpp>

namespace sluice::io {
namespace {

namespace fs = std::filesystem;

/// Creates a file in the folder that is named after `index`, and returns the name by which `index`
/// refers to it, fit for XML.
std::string write_beside(OutputFiles& files, const fs::path& index, const std::string& name,
                         FunctionRef<void(OutputFile&, const fs::path&)> write) {
  const fs::path relative = index.stem() / name;
  const fs::path path = index.parent_path() / relative;
  in_file(path, [&] {
    OutputFile& file = files.create(path);
    write(file, path);
    file.close();
  });
  return xml_escaped(relative.native());
}

std::string write_dataset_beside(OutputFiles& files, const fs::path& index, std::string name,
                                 const Dataset& dataset, const WriteOptions& options) {
  name += xml_extension(dataset.geometry);
  return write_beside(files, index, name, [&](OutputFile& file, const fs::path&) {
    write_xml(file, dataset, options);
  });
}

void write_document(OutputFile& file, std::string_view type, std::string_view content) {
  file.write(fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="{0}" version="1.0" byte_order="LittleEndian">
  <{0}>
{1}  </{0}>
</VTKFile>
)",
                         type, content));
}

struct VtmWriter {
  OutputFiles& files;
  const fs::path& path;
  const WriteOptions& options;
  std::string text;
  std::size_t datasets = 0;

  void add(std::span<const Block> blocks, std::size_t indent) {
    for (std::size_t index = 0; index < blocks.size(); ++index) {
      const Block& block = blocks[index];
      const char* tag = block.children.empty() ? "DataSet" : "Block";
      text += fmt::format(R"({:{}}<{} index="{}")", "", indent, tag, index);
      if (!block.name.empty()) text += fmt::format(R"( name="{}")", xml_escaped(block.name));
      if (block.dataset) {
        const std::string name = fmt::format("block_{}", datasets++);
        text += fmt::format(R"( file="{}")",
                            write_dataset_beside(files, path, name, *block.dataset, options));
      }
      text += block.children.empty() ? "/>\n" : ">\n";
      if (block.children.empty()) continue;
      add(block.children, indent + 2);
      text += fmt::format("{:{}}</Block>\n", "", indent);
    }
  }
};

}  // namespace

void write_vtm(OutputFiles& files, OutputFile& index, const fs::path& path, const Block& tree,
               const WriteOptions& options) {
  VtmWriter writer{files, path, options};
  writer.add(tree.dataset ? std::span(&tree, 1) : std::span(tree.children), 4);
  write_document(index, "vtkMultiBlockDataSet", writer.text);
}

void PvdWriter::add(const Block& data, double time) {
  const std::string name = fmt::format("step_{:04}", steps_++);
  const auto write_tree = [&](OutputFile& file, const fs::path& path) {
    write_vtm(files_, file, path, data, options_);
  };
  const std::string file = data.dataset
                               ? write_dataset_beside(files_, path_, name, *data.dataset, options_)
                               : write_beside(files_, path_, name + ".vtm", write_tree);
  entries_ += fmt::format("    <DataSet timestep=\"{}\" part=\"0\" file=\"{}\"/>\n", time, file);
}

void PvdWriter::finish(OutputFile& index) const {
  write_document(index, "Collection", entries_);
}

}  // namespace sluice::io
