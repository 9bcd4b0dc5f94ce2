#include <sluice/io/volumes/header.hpp>
#include <sluice/io/volumes/volumes.hpp>

namespace sluice::io {
namespace {

ValueType type_of(const VolumeHeader& header) {
  using enum ValueType;
  static const std::map<std::string, ValueType> types{
      {"met_char", int8},         {"met_uchar", uint8},   {"met_short", int16},
      {"met_ushort", uint16},     {"met_int", int32},     {"met_uint", uint32},
      {"met_long", int32},        {"met_ulong", uint32},  {"met_long_long", int64},
      {"met_ulong_long", uint64}, {"met_float", float32}, {"met_double", float64}};
  const std::string_view value = header.required("elementtype");
  const std::string name = lower_case(value);
  const auto found = types.find(name.substr(0, name.find("_array")));
  if (found == types.end()) header.refuse(value, "a type such as MET_SHORT");
  return found->second;
}

bool flag(const VolumeHeader& header, VolumeHeader::Keys keys, bool otherwise) {
  const std::string value = lower_case(header.text(keys));
  if (value.empty()) return otherwise;
  if (value != "true" && value != "false" && value != "1" && value != "0") {
    header.refuse(header.text(keys), "True or False");
  }
  return value == "true" || value == "1";
}

Image image_of(const VolumeHeader& header, const std::vector<Id>& sizes) {
  const std::size_t count = sizes.size();
  const auto spacing = header.reals({"elementspacing", "elementsize"}, count);
  const auto origin = header.reals({"offset", "position", "origin"}, count);
  const auto axes = header.reals({"transformmatrix", "rotation", "orientation"}, count * count);
  Image image{{{1, 1, 1}}};
  const std::size_t spatial = std::min<std::size_t>(count, 3);
  for (std::size_t axis = 0; axis < spatial; ++axis) {
    image.extent.size[axis] = sizes[axis];
    if (!spacing.empty()) image.spacing[axis] = spacing[axis];
    if (!origin.empty()) image.origin[axis] = origin[axis];
    // The file lists one axis after another, so its rows are our columns.
    for (std::size_t row = 0; row < spatial && !axes.empty(); ++row) {
      image.direction[3 * row + axis] = axes[count * axis + row];
    }
  }
  return image;
}

}  // namespace

VolumeLayout metaimage_layout(const InputFile& file) {
  const VolumeHeader header(file, '=', "elementdatafile");
  const std::string_view data = header.required("elementdatafile");
  const std::vector<Id> sizes = header.sizes("dimsize", "ndims");
  const bool is_big = flag(header, {"binarydatabyteordermsb", "elementbyteordermsb"}, false);
  VolumeLayout layout{.image = image_of(header, sizes),
                      .field_name = "MetaImage",
                      .components = header.integer({"elementnumberofchannels"}, 1),
                      .form = {type_of(header), is_big ? ByteOrder::big : ByteOrder::little},
                      .compression = flag(header, {"compresseddata"}, false) ? Compression::zlib
                                                                             : Compression::none,
                      .is_text = !flag(header, {"binarydata"}, true),
                      .attached = header.rest(),
                      .skipped_bytes = header.integer({"headersize"}, 0)};
  if (sizes.size() == 4 && sizes[3] > 1) {
    if (layout.components != 1) fail("an image of 4 dimensions is read only with one channel");
    layout.components = sizes[3];
    layout.are_components_apart = true;
  }
  if (!equal_ignoring_case(data, "LOCAL")) {
    layout.files = header.data_files(data);
  } else if (layout.skipped_bytes > 0) {
    // Here the size counts from the start of the file.
    layout.attached = file.bytes();
  }
  return layout;
}

}  // namespace sluice::io
