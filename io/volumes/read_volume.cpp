#include <sluice/data/host_arrays.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/io/common/cursor.hpp>
#include <sluice/io/common/field_collector.hpp>
#include <sluice/io/common/grid_file.hpp>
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

/// Of the `count` values in a file, those that are `wanted`, which are all unless they are raw.
AnyArray read_share(const InputFile& file, std::string_view data, const VolumeLayout& layout,
                    Id count, Span wanted) {
  Cursor cursor(file, data);
  for (Id line = 0; line < layout.skipped_lines && !cursor.rest().empty(); ++line) cursor.line();
  if (layout.compression != Compression::none) return unpack(file, cursor.rest(), layout, count);
  const std::size_t width = size_of(layout.form.type);
  const Id spare = std::ssize(cursor.rest()) - checked_product(count, static_cast<Id>(width));
  cursor.bytes(layout.skipped_bytes < 0 ? std::max<Id>(spare, 0) : layout.skipped_bytes, 1,
               "the header");
  const AnyArray values =
      layout.is_text ? cursor.numbers(layout.form.type, count, "the image")
                     : file.decode(cursor.bytes(count, width, "the image")
                                       .substr(wanted.begin * width, wanted.size() * width),
                                   layout.form, layout.form.type);
  if (!cursor.word().empty()) cursor.fail("there is more data than the header's {} values", count);
  return values;
}

AnyArray read_values(const InputFile& header, const VolumeLayout& layout, Span wanted) {
  const Id count = checked_product(layout.image.extent.point_count(), layout.components);
  if (layout.files.empty()) return read_share(header, layout.attached, layout, count, wanted);
  const Id files = std::ssize(layout.files);
  if (count % files != 0) fail("{} values cannot lie in {} files of one size", count, files);
  const Id each = count / files;
  std::vector<AnyArray> shares;
  for (Id index = 0; index < files; ++index) {
    const Span own{std::max<Id>(wanted.begin - index * each, 0),
                   std::min(wanted.end - index * each, each)};
    if (own.size() <= 0 && wanted.size() < count) continue;
    shares.push_back(in_file(layout.files[index], [&] {
      return InputFile(layout.files[index]).read([&](const InputFile& file) {
        return read_share(file, file.bytes(), layout, each, own);
      });
    }));
    check_fits_memory(checked_product(wanted.size(), static_cast<Id>(size_of(layout.form.type))));
  }
  return concatenate(std::move(shares));
}

void check(const VolumeLayout& layout) {
  validate(layout.image.extent);
  constexpr Id most_components = 1 << 16;
  if (layout.components < 1 || layout.components > most_components) {
    fail("an image has 1 to {} components, not {}", most_components, layout.components);
  }
}

AnyArray read_tuples(const InputFile& header, const VolumeLayout& layout, Span points) {
  const Id all = layout.image.extent.point_count();
  const Span values{points.begin * layout.components,
                    checked_product(points.end, layout.components)};
  if (!layout.are_components_apart) return read_values(header, layout, values);
  const AnyArray whole = points.size() == all ? read_values(header, layout, values) : AnyArray();
  std::vector<AnyArray> volumes;
  volumes.reserve(layout.components);
  for (Id start = 0; std::ssize(volumes) < layout.components; start += all) {
    volumes.push_back(
        points.size() == all
            ? slice(whole, start, all)
            : read_values(header, layout, {start + points.begin, start + points.end}));
  }
  return interleave(volumes);
}

Dataset read_part(const InputFile& header, const VolumeLayout& layout, const Extent& extent,
                  Span points, const ReadOptions& options) {
  FieldCollector fields(options);
  fields.add(Association::point,
             {layout.field_name, {}, static_cast<int>(layout.components), Role::scalars},
             [&](Field& field) { field.values = read_tuples(header, layout, points); });
  Image image = layout.image;
  image.extent = extent;
  return fields.finish(image);
}

}  // namespace

Dataset read_volume(const InputFile& header, const VolumeLayout& layout,
                    const ReadOptions& options) {
  check(layout);
  const Extent& extent = layout.image.extent;
  return read_part(header, layout, extent, {0, extent.point_count()}, options);
}

std::optional<GridFile> open_volume_grid(const std::filesystem::path& path,
                                         VolumeLayout (*layout_of)(const InputFile&)) {
  const auto header = std::make_shared<const InputFile>(path);
  const VolumeLayout layout = header->read(layout_of);
  check(layout);
  if (layout.compression != Compression::none || layout.is_text) return std::nullopt;
  const auto read = [=](const Slab& slab, const ReadOptions& options) {
    return in_file(path, [&] {
      Dataset part = header->read([&](const InputFile& file) {
        return read_part(file, layout, slab.extent, slab.points, options);
      });
      header->release_all();
      validate(part);
      return part;
    });
  };
  return GridFile{layout.image.extent, layout.components * size_of(layout.form.type), read};
}

}  // namespace sluice::io
