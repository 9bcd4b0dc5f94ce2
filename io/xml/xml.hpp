#pragma once

#include <sluice/io/common/output_files.hpp>
#include <sluice/io/files.hpp>
#include <sluice/io/xml/document.hpp>

namespace sluice::io {

struct GridFile;

/// Whether a VTKFile of this type holds one dataset, rather than the names of other files.
bool is_xml_dataset(std::string_view type);

/// A .vti, .vtr, .vts, .vtp or .vtu file, with its pieces joined. The result is not validated yet.
Dataset read_xml(const InputFile& file, const ReadOptions& options);

/// The same file to be read in slabs; no value unless it is a grid whose arrays are binary.
std::optional<GridFile> open_xml_grid(const std::filesystem::path& path,
                                      const ReadOptions& options);

/// About what read_xml would take.
std::size_t xml_bytes(const InputFile& file, const ReadOptions& options);

/// The role that a PointData or CellData element gives to the array of that name.
Role role_in(const XmlElement& data, std::string_view name);

/// Takes the origin, spacing and direction that `element` states.
void read_placement(const XmlDocument& document, const XmlElement& element, Image& image);

/// The extension of the format that holds this geometry as it is, such as ".vtu".
std::string_view xml_extension(const Geometry& geometry);

/// Its type, such as "UnstructuredGrid".
std::string_view xml_type(const Geometry& geometry);

/// The value of an Extent attribute.
std::string xml_extent(const Extent& extent);
/// The attributes that place an image, and those that name the active fields, each after a space.
std::string xml_placement(const Image& image);
std::string xml_roles(const Fields& fields);

/// Writes that format.
void write_xml(OutputFile& file, const Dataset& dataset, const WriteOptions& options);

}  // namespace sluice::io
