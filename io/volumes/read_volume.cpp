#include <sluice/data/host_arrays.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/io/common/cursor.hpp>
#include <sluice/io/common/field_collector.hpp>
#include <sluice/io/common/value_output.hpp>
#include <sluice/io/volumes/volumes.hpp>

namespace sluice::io {
namespace {

AnyArray unpack(const InputFile& file, std::string_view data, const VolumeLayout& layout,
                Id count) {
  const auto [type, order] = layout.form;
  if (layout.skipped_bytes < 0) fail("compressed data cannot be found from the end of the file");
  // MetaImage skips bytes of the file, and NRRD bytes of what that unpacks to.
  const bool skips_packed = layout.compression == Compression::zlib;
  if (skips_packed) data.remove_prefix(std::min<std::size_t>(layout.skipped_bytes, data.size()));
  const Id skipped = skips_packed ? 0 : layout.skipped_bytes;
  const Id size = checked_product(count, static_cast<Id>(size_of(type)));
  file.claim(skipped + size);
  const AnyArray plain(ValueType::uint8, skipped + size);
  decompress(layout.compression, data,
             std::span(reinterpret_cast<char*>(bytes_for_writing(plain)), skipped + size));
  if (skipped > 0) return file.decode(bytes_of(plain).substr(skipped), layout.form, type);
  if (order == ByteOrder::big)
    swap_bytes(bytes_of(plain).data(), bytes_for_writing(plain), size_of(type), count);
  return {type, plain.buffer()};
}

AnyArray read_share(const InputFile& file, std::string_view data, const VolumeLayout& layout,
                    Id count) {
  Cursor cursor(file, data);
  for (Id line = 0; line < layout.skipped_lines && !cursor.rest().empty(); ++line) cursor.line();
  if (layout.compression != Compression::none) return unpack(file, cursor.rest(), layout, count);
  const std::size_t width = size_of(layout.form.type);
  const Id spare = std::ssize(cursor.rest()) - checked_product(count, static_cast<Id>(width));
  cursor.bytes(layout.skipped_bytes < 0 ? std::max<Id>(spare, 0) : layout.skipped_bytes, 1,
               "the header");
  const AnyArray values = layout.is_text ? cursor.numbers(layout.form.type, count, "the image")
                                         : file.decode(cursor.bytes(count, width, "the image"),
                                                       layout.form, layout.form.type);
  if (!cursor.word().empty()) cursor.fail("there is more data than the header's {} values", count);
  return values;
}

AnyArray read_values(const InputFile& header, const VolumeLayout& layout) {
  const Id count = checked_product(layout.image.extent.point_count(), layout.components);
  if (layout.files.empty()) return read_share(header, layout.attached, layout, count);
  const Id files = std::ssize(layout.files);
  if (count % files != 0) fail("{} values cannot lie in {} files of one size", count, files);
  std::vector<AnyArray> shares;
  shares.reserve(files);
  for (const auto& path : layout.files) {
    shares.push_back(in_file(path, [&] {
      return InputFile(path).read([&](const InputFile& file) {
        return read_share(file, file.bytes(), layout, count / files);
      });
    }));
    check_fits_memory(shares.back().bytes().size() * files);
  }
  return concatenate(std::move(shares));
}

}  // namespace

Dataset read_volume(const InputFile& header, const VolumeLayout& layout,
                    const ReadOptions& options) {
  validate(layout.image.extent);
  constexpr Id most_components = 1 << 16;
  if (layout.components < 1 || layout.components > most_components) {
    fail("an image has 1 to {} components, not {}", most_components, layout.components);
  }
  const auto decode = [&](Field& field) {
    field.values = read_values(header, layout);
    if (!layout.are_components_apart) return;
    const Id points = layout.image.extent.point_count();
    std::vector<AnyArray> volumes;
    volumes.reserve(layout.components);
    for (Id component = 0; component < layout.components; ++component) {
      volumes.push_back(slice(field.values, component * points, points));
    }
    field.values = interleave(volumes);
  };
  FieldCollector fields(options);
  fields.add(Association::point,
             {layout.field_name, {}, static_cast<int>(layout.components), Role::scalars}, decode);
  return fields.finish(layout.image);
}

}  // namespace sluice::io
