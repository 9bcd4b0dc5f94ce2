#include <sluice/io/volumes/header.hpp>
#include <sluice/io/volumes/volumes.hpp>

#include <cmath>

namespace sluice::io {
namespace {

ValueType type_of(const VolumeHeader& header) {
  // In the order of ValueType, without their spaces.
  constexpr std::array spellings{
      "signedchar char int8 int8_t",
      "uchar unsignedchar uint8 uint8_t",
      "short shortint signedshort signedshortint int16 int16_t",
      "ushort unsignedshort unsignedshortint uint16 uint16_t",
      "int signedint int32 int32_t",
      "uint unsignedint uint32 uint32_t",
      "longlong longlongint signedlonglong signedlonglongint int64 int64_t",
      "ulonglong unsignedlonglong unsignedlonglongint uint64 uint64_t",
      "float",
      "double"};
  std::string name = lower_case(header.required("type"));
  std::erase(name, ' ');
  for (std::size_t type = 0; type < spellings.size(); ++type) {
    if (std::ranges::count(split_words(spellings[type]), name) > 0)
      return static_cast<ValueType>(type);
  }
  header.refuse(header.required("type"), "a type of number");
}

/// One entry for each axis: `none`, or a vector. Empty if the header has no directions.
std::vector<bool> axes_with_direction(const VolumeHeader& header) {
  std::vector<bool> has_direction;
  for (const std::string_view word : split_words(header.text({"spacedirections"}), " \t)")) {
    if (word == "none" || word.starts_with('(')) has_direction.push_back(word != "none");
  }
  return has_direction;
}

/// Whether each axis runs through space, rather than through the components of a value.
std::vector<bool> spatial_axes(const VolumeHeader& header, const std::vector<Id>& sizes) {
  const std::size_t count = sizes.size();
  std::vector<bool> is_spatial = axes_with_direction(header);
  if (is_spatial.size() == count) return is_spatial;
  if (!is_spatial.empty())
    header.refuse(header.text({"spacedirections"}), "an entry for each axis");

  is_spatial.assign(count, true);
  const auto kinds = split_words(header.text({"kinds"}));
  const auto spacings = header.reals({"spacings"}, count);
  for (std::size_t axis = 0; axis < count; ++axis) {
    const std::string kind = axis < kinds.size() ? lower_case(kinds[axis]) : "none";
    if (kind != "none" && kind != "???") {
      is_spatial[axis] = kind == "domain" || kind == "space" || (kind == "time" && axis < 3);
    } else if (axis == 0) {
      // With nothing else to go by, a first axis as short as a colour is one.
      is_spatial[0] =
          spacings.empty() ? count < 3 || (count == 3 && sizes[0] > 4) : !std::isnan(spacings[0]);
    }
  }
  if (count == 4 && is_spatial[0]) is_spatial[3] = false;
  return is_spatial;
}

void orient(Image& image, const VolumeHeader& header, std::size_t axes) {
  const auto vectors = header.reals({"spacedirections"}, axes);
  if (vectors.empty()) return;
  const std::size_t width = vectors.size() / axes;
  if (width < axes || width > 3 || vectors.size() != width * axes) {
    header.refuse(header.text({"spacedirections"}), "vectors of 2 or 3 numbers");
  }
  for (std::size_t axis = 0; axis < axes; ++axis) {
    std::array<double, 3> step{};
    std::copy_n(&vectors[axis * width], width, step.begin());
    image.spacing[axis] = std::hypot(step[0], step[1], step[2]);
    for (int row = 0; row < 3; ++row)
      image.direction[3 * row + axis] = step[row] / image.spacing[axis];
  }
  // A slice's third axis is its normal.
  for (int row = 0; row < 3 && axes == 2; ++row) {
    const double* next = &image.direction[3 * ((row + 1) % 3)];
    const double* last = &image.direction[3 * ((row + 2) % 3)];
    image.direction[3 * row + 2] = next[0] * last[1] - last[0] * next[1];
  }
}

void lay_out_axes(VolumeLayout& layout, const VolumeHeader& header) {
  const std::vector<Id> sizes = header.sizes("sizes", "dimension");
  const std::vector<bool> is_spatial = spatial_axes(header, sizes);
  const auto spacings = header.reals({"spacings"}, sizes.size());
  const auto starts = header.reals({"axismins"}, sizes.size());
  Image& image = layout.image;
  image.extent.size = {1, 1, 1};
  std::size_t axes = 0;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    if (is_spatial[axis] && axes < 3) {
      image.extent.size[axes] = sizes[axis];
      if (!spacings.empty() && !std::isnan(spacings[axis])) image.spacing[axes] = spacings[axis];
      if (!starts.empty() && !std::isnan(starts[axis])) image.origin[axes] = starts[axis];
      ++axes;
    } else if (sizes[axis] > 1) {
      if (layout.components > 1 || (axis > 0 && axis + 1 < sizes.size())) {
        fail("only the first axis or the last can be other than one of space");
      }
      layout.components = sizes[axis];
      layout.are_components_apart = axis > 0;
    }
  }
  if (axes > 0) orient(image, header, axes);
  const auto origin = header.reals({"spaceorigin"}, axes);
  std::copy_n(origin.begin(), std::min<std::size_t>(origin.size(), 3), image.origin.begin());
}

}  // namespace

VolumeLayout nrrd_layout(const InputFile& file) {
  const VolumeHeader header(file, ':', std::nullopt);
  const std::string encoding = lower_case(header.required("encoding"));
  const std::string endian = lower_case(header.text({"endian"}));
  const bool is_packed = encoding == "gzip" || encoding == "gz";
  VolumeLayout layout{
      // The names that VTK gives, which scripts and saved views refer to.
      .field_name = is_packed ? "ImageScalars" : "ImageFile",
      .form = {type_of(header), endian == "big" ? ByteOrder::big : ByteOrder::little},
      .compression = is_packed ? Compression::gzip : Compression::none,
      .is_text = encoding == "ascii" || encoding == "text" || encoding == "txt",
      .attached = header.rest(),
      .skipped_lines = header.integer({"lineskip"}, 0),
      .skipped_bytes = header.integer({"byteskip"}, 0)};
  if (!is_packed && !layout.is_text && encoding != "raw") {
    header.refuse(header.required("encoding"), "raw, gzip or ascii");
  }
  if (!endian.empty() && endian != "big" && endian != "little") {
    header.refuse(header.required("endian"), "big or little");
  }
  lay_out_axes(layout, header);
  const std::string_view data = header.text({"datafile"});
  if (!data.empty()) layout.files = header.data_files(data);
  return layout;
}

}  // namespace sluice::io
