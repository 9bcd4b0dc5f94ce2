// VTKHDF piece by piece: slabs of an image, the parts of a mesh, or the blocks of a tree.

#include <sluice/data/validate.hpp>
#include <sluice/filters/pieces/stored_pieces.hpp>
#include <sluice/io/common/field_collector.hpp>
#include <sluice/io/vtk/formats/hdf_input.hpp>
#include <sluice/io/vtk/formats/read_hdf.hpp>
#include <sluice/io/vtk/formats/session.hpp>
#include <sluice/io/vtk/formats/settle.hpp>

#include <cmath>

namespace sluice::io {
namespace {

Image image_of(const HdfInput& file) {
  if (file.text(".", "Type") != "ImageData") throw Unusual();
  Image image;
  std::array<double, 6> bounds{};
  file.read_attribute("WholeExtent", bounds);
  file.read_attribute("Origin", image.origin);
  file.read_attribute("Spacing", image.spacing);
  file.read_attribute("Direction", image.direction);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    // VTK has its own way with an extent that does not begin at 0.
    const double last = bounds[2 * axis + 1];
    if (bounds[2 * axis] != 0 || std::isnan(last) || last < 1 || last >= INT32_MAX) throw Unusual();
    image.extent.size[axis] = static_cast<Id>(last) + 1;
  }
  validate(image.extent);
  return image;
}

/// An image's array has the axes time, if it is a series, z, y and x, and then any components.
void read_layers(const HdfInput& file, const std::string& group, const Extent& items, Span layers,
                 Field& field) {
  const std::string path = group + "/" + field.name;
  std::vector<hsize_t> size = file.shape_of(path);
  const std::size_t z = file.is_series() ? 1 : 0;
  if (size.size() != z + 3 && size.size() != z + 4) throw Unusual();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (static_cast<Id>(size[z + 2 - axis]) != items.size[axis]) throw Unusual();
  }
  if (size.size() == z + 4 && (size.back() < 1 || size.back() > INT32_MAX)) throw Unusual();
  field.components = size.size() == z + 4 ? static_cast<int>(size.back()) : 1;
  std::vector<hsize_t> corner(size.size());
  if (file.is_series()) corner[0] = file.start(group + "Offsets/" + field.name), size[0] = 1;
  corner[z] = layers.begin;
  size[z] = layers.size();
  field.values = file.box(path, corner, size);
}

Dataset read_planes(const HdfGroup& at, Span planes, const ReadOptions& options) {
  const auto lock = lock_libraries();
  const HdfInput file(at.file, at.path, options.step);
  Image image = image_of(file);
  FieldCollector fields(options);
  for (const Id fewer : {0, 1}) {
    const std::string group = fewer == 0 ? "PointData" : "CellData";
    Extent items = image.extent;
    for (Id& size : items.size) size -= fewer;
    const Span layers{planes.begin, std::max(planes.end - fewer, planes.begin)};
    for (const std::string& name : file.members(group)) {
      fields.add(fewer == 0 ? Association::point : Association::cell,
                 {.name = name, .role = file.role_of(group, name)},
                 [=, &file](Field& field) { read_layers(file, group, items, layers, field); });
    }
  }
  for (Field& field : file.global_fields()) fields.add_global(std::move(field));
  image.extent.first[2] = planes.begin;
  image.extent.size[2] = planes.size();
  return fields.finish(image);
}

Block read_parts(const HdfGroup& at, Span parts, const ReadOptions& options) {
  std::optional<Block> tree = read_hdf_mesh(at, options, parts);
  if (!tree) fail("it holds arrays that cannot be read in pieces");
  for (Dataset* dataset : tree->leaves()) settle(*dataset, options);
  return std::move(*tree);
}

std::shared_ptr<Division> divide_parts(const HdfGroup& at, const HdfParts& parts,
                                       const ReadOptions& given) {
  const auto read = [at, step = given.step, welds = given.welds](
                        Span span, const FieldNames& fields, const NoteSink& note) {
    return in_file(at.file, [&] { return read_parts(at, span, {step, fields, note, welds}); });
  };
  if (!given.welds || !parts.tell_of_neighbours) {
    return divide_tree(parts.bytes, [read](const PieceRequest& request) {
      return read(request.span, request.fields, request.note);
    });
  }
  const auto read_one = [read](Id part, const FieldNames& fields, const NoteSink& note) {
    return *read({part, part + 1}, fields, note).leaves().at(0);
  };
  return divide_mesh(parts.bytes, read_one, true);
}

/// The tree of a multi-block file, with the groups and sizes of its leaves.
struct Assembly {
  Assembly(const std::filesystem::path& path, const ReadOptions& options) {
    const HdfInput file(path, "VTKHDF", options.step);
    if (file.text(".", "Type") != "MultiBlockDataSet") throw Unusual();
    add(file, {path, "Assembly"}, tree, options, 0);
  }

  void add(const HdfInput& file, const HdfGroup& at, Block& block, const ReadOptions& options,
           int depth) {
    constexpr int deepest = 64;
    constexpr std::size_t most_blocks = 1 << 20;
    if (depth > deepest || ++blocks > most_blocks) throw Unusual();
    if (!file.text(at.path, "Type").empty())
      return add_leaf({at.file, "VTKHDF/" + at.path}, block, options);
    for (const std::string& name : file.members(at.path, H5_INDEX_CRT_ORDER)) {
      add(file, {at.file, at.path + "/" + name}, block.children.emplace_back(Block{name}), options,
          depth + 1);
    }
  }

  void add_leaf(const HdfGroup& at, Block& block, const ReadOptions& options) {
    block.dataset.emplace();
    groups.push_back(at);
    const std::optional<HdfParts> parts = describe_hdf_mesh(at, options);
    const std::optional<GridFile> grid = open_hdf_image(at, options);
    if (!grid && (!parts || parts->bytes.size() != 1)) throw Unusual();
    bytes.push_back(grid ? grid->extent.point_count() * grid->bytes_per_point : parts->bytes[0]);
  }

  Block read(Span leaves, const ReadOptions& options) const {
    Block part = tree;
    Id next = 0;
    fill(part, leaves, next, options);
    return part;
  }

  void fill(Block& block, Span leaves, Id& next, const ReadOptions& options) const {
    for (Block& child : block.children) fill(child, leaves, next, options);
    if (!std::exchange(block.dataset, {})) return;
    const Id leaf = next++;
    if (leaf < leaves.begin || leaf >= leaves.end) return;
    const HdfGroup& at = groups[leaf];
    if (const std::optional<GridFile> grid = open_hdf_image(at, options)) {
      block.dataset = grid->read({grid->extent, grid->extent}, options);
    } else {
      block.dataset = in_file(at.file, [&] { return read_parts(at, {0, 1}, options).dataset; });
    }
  }

  Block tree;
  std::size_t blocks = 0;
  std::vector<HdfGroup> groups;
  std::vector<std::size_t> bytes;
};

}  // namespace

std::optional<GridFile> open_hdf_image(const HdfGroup& group, const ReadOptions& options) {
  try {
    const auto lock = lock_libraries();
    GridFile grid{image_of(HdfInput(group.file, group.path, options.step)).extent};
    // Reading no planes checks every array's shape, and tells the sizes of the tuples.
    read_planes(group, {}, {options.step});
    const Dataset fields = read_planes(group, {}, {options.step, options.fields});
    for (const Association association : {Association::point, Association::cell}) {
      for (const Field& field : fields.fields(association)) {
        grid.bytes_per_point += field.components * size_of(field.values.type());
      }
    }
    grid.read = [group](const Slab& slab, const ReadOptions& wanted) {
      return in_file(group.file, [&] {
        Dataset part = read_planes(group, slab.planes, wanted);
        validate(part);
        return part;
      });
    };
    return grid;
  } catch (const Unusual&) {
    return std::nullopt;
  }
}

std::shared_ptr<Division> divide_hdf(const std::filesystem::path& path,
                                     const ReadOptions& options) {
  if (const auto parts = describe_hdf_mesh({path}, options))
    return divide_parts({path}, *parts, options);
  try {
    const auto lock = lock_libraries();
    const Assembly assembly(path, options);
    return divide_tree(assembly.bytes,
                       [assembly, step = options.step](const PieceRequest& request) {
                         return assembly.read(request.span, {step, request.fields, request.note});
                       });
  } catch (const Unusual&) {
    return nullptr;
  }
}

}  // namespace sluice::io
