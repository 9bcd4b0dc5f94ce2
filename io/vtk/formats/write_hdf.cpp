#include <sluice/data/cell_lists.hpp>
#include <sluice/data/explicit_mesh.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/messages.hpp>
#include <sluice/io/vtk/formats/hdf_file.hpp>
#include <sluice/io/vtk/formats/session.hpp>
#include <sluice/io/vtk/formats/write_hdf.hpp>
#include <sluice/io/xml/names.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

namespace sluice::io {
namespace {

const std::string root = "/VTKHDF";

AnyArray ids(std::initializer_list<Id> values) {
  return Array<Id>::copy_of(values);
}

void describe(HdfFile& file, const std::string& group, const std::string& type) {
  file.set_attribute(group, "Version", ids({2, 2}));
  file.set_attribute(group, "Type", type);
}

/// A name that HDF5 takes and that is not among `taken`, to which it is added.
std::string member_name(const std::string& wanted, std::set<std::string>& taken,
                        const NoteSink& note) {
  std::string base = wanted == "." ? "_" : wanted;
  std::ranges::replace(base, '/', '_');
  std::string name = base;
  for (std::size_t number = taken.size(); !taken.insert(name).second; ++number) {
    name = fmt::format("{}_{}", base, number);
  }
  if (name != wanted) {
    remark(note, fmt::format("'{}' is written as '{}': names in VTKHDF are unique and have no /",
                             wanted, name));
  }
  return name;
}

/// The same points in the same order, counted from 0 and with any flat axes last.
Image as_vtk_reads_it(const Image& image) {
  std::array axes{0, 1, 2};
  std::ranges::stable_partition(axes, [&](int axis) { return image.extent.size[axis] > 1; });
  Image result{.origin = image.position({0, 0, 0})};
  for (int axis = 0; axis < 3; ++axis) {
    result.extent.size[axis] = image.extent.size[axes[axis]];
    result.spacing[axis] = image.spacing[axes[axis]];
    for (int row = 0; row < 3; ++row) {
      result.direction[3 * row + axis] = image.direction[3 * row + axes[axis]];
    }
  }
  return result;
}

/// What has to stay the same from step to step.
std::string outline_of(const Block& block) {
  std::string text = block.name + "(";
  for (const Block& child : block.children) text += outline_of(child);
  if (!block.dataset) return text + ")";
  const Dataset& dataset = *block.dataset;
  if (const auto* image = std::get_if<Image>(&dataset.geometry)) {
    text += fmt::format("{}{}{}{}{}", image->extent.first, image->extent.size, image->origin,
                        image->spacing, image->direction);
  }
  const auto* mesh = std::get_if<Mesh>(&dataset.geometry);
  if (mesh != nullptr && mesh->is_surface) text += "surface";
  for (const Fields* fields :
       {&dataset.point_fields, &dataset.cell_fields, &dataset.global_fields}) {
    std::set<std::string> names;
    for (const Field& field : *fields) names.insert(field.name);
    text += fmt::format("{}", names);
  }
  return text + ")";
}

/// The group of one dataset, step after step.
class DatasetGroup {
 public:
  DatasetGroup(HdfFile& file, std::string path, bool is_series, const NoteSink& note)
      : file_(file), path_(std::move(path)), is_series_(is_series), note_(note) {}

  void add(const Dataset& dataset, double time) {
    add_part(dataset);
    end_step(time);
  }

  /// Only a mesh can have several in a step.
  void add_part(const Dataset& dataset) {
    if (is_series_) begin_group("/Steps");
    const auto* image = std::get_if<Image>(&dataset.geometry);
    std::vector<Id> point_shape;
    std::vector<Id> cell_shape;
    if (image != nullptr && dataset.point_count() > 1) {
      if (parts_ == 0) add_image(*image);
      point_shape = row_shape(image->extent, 0);
      cell_shape = row_shape(image->extent, 1);
    } else {
      add_mesh(dataset.geometry);
    }
    add_fields("/PointData", dataset.point_fields, point_shape);
    add_fields("/CellData", dataset.cell_fields, cell_shape);
    if (parts_ == first_part_) add_fields("/FieldData", dataset.global_fields, {});
    is_mesh_ = image == nullptr || dataset.point_count() <= 1;
    ++parts_;
  }

  void end_step(double time) {
    if (is_series_) append("/Steps/Values", Array<double>::copy_of({time}));
    if (is_series_ && is_mesh_) append("/Steps/NumberOfParts", ids({parts_ - first_part_}));
    first_part_ = parts_;
    ++steps_;
  }

  void finish() const {
    if (is_series_) file_.set_attribute(path_ + "/Steps", "NSteps", ids({steps_}));
  }

 private:
  void begin_group(const std::string& name) {
    if (parts_ == 0) file_.add_group(path_ + name);
  }

  Id append(const std::string& name, const AnyArray& values, const std::vector<Id>& row = {}) {
    return file_.append(path_ + name, values, row);
  }

  void note_step(const std::string& name, const std::vector<Id>& row) {
    if (!is_series_ || parts_ != first_part_) return;
    append("/Steps" + name, Array<Id>::copy_of(row),
           row.size() == 1 ? std::vector<Id>() : std::vector{std::ssize(row)});
  }

  /// The arrays of an image have its axes from z to x, without the flat ones. They grow along
  /// time, or else along the first of those.
  std::vector<Id> row_shape(const Extent& extent, Id fewer) const {
    std::vector<Id> shape;
    for (int axis = 2; axis >= 0; --axis) {
      if (extent.size[axis] > 1) shape.push_back(extent.size[axis] - fewer);
    }
    if (!is_series_) shape.erase(shape.begin());
    return shape;
  }

  void add_image(const Image& original) {
    describe(file_, path_, "ImageData");
    const Image image = as_vtk_reads_it(original);
    if (image.extent != original.extent) {
      remark(note_,
             "the extent is renumbered so that VTK reads it; the points keep their positions");
    }
    const auto& size = image.extent.size;
    file_.set_attribute(path_, "WholeExtent",
                        ids({0, size[0] - 1, 0, size[1] - 1, 0, size[2] - 1}));
    file_.set_attribute(path_, "Origin", Array<double>::copy_of(image.origin));
    file_.set_attribute(path_, "Spacing", Array<double>::copy_of(image.spacing));
    file_.set_attribute(path_, "Direction", Array<double>::copy_of(image.direction));
  }

  /// The names of the arrays that hold a set of lists.
  struct ListNames {
    std::string count;
    std::string id_count;
    std::string offsets;
    std::string ids;
  };

  /// Returns how many lists, and how many ids, the earlier parts have.
  std::pair<Id, Id> add_lists(const ListNames& names, const IdLists& lists) {
    if (!names.count.empty()) append(names.count, ids({lists.count()}));
    append(names.id_count, ids({lists.ids.size()}));
    // A later step may need the wider ids.
    const ValueType type = is_series_ ? ValueType::int64 : lists.ids.type();
    return {append(names.offsets, converted(lists.offsets, type)) - parts_,
            append(names.ids, converted(lists.ids, type))};
  }

  void add_polyhedra(const Cells& cells) {
    if (parts_ == 0) has_polyhedra_ = !cells.faces.empty();
    if (!has_polyhedra_) {
      if (!cells.faces.empty())
        fail("polyhedra appear after the first step or piece; write .pvd or .pvtu");
      return;
    }
    const auto zeros = [](Id count) { return multiples(0, count, ValueType::int64).as<Id>(); };
    const PolyhedronFaces faces =
        cells.faces.empty() ? PolyhedronFaces{zeros(cells.count + 1), zeros(1)} : cells.faces;
    const auto [earlier_faces, earlier_ids] = add_lists(
        {"/NumberOfFaces", "/NumberOfFaceConnectivityIds", "/FaceOffsets", "/FaceConnectivity"},
        {faces.first_point, faces.point_ids});
    add_lists({"", "/NumberOfPolyhedronToFaceIds", "/PolyhedronOffsets", "/PolyhedronToFaces"},
              {faces.first_face, multiples(1, faces.first_point.size() - 1, ValueType::int64)});
    note_step("/FaceOffsetsOffsets", {earlier_faces});
    note_step("/FaceConnectivityOffsets", {earlier_ids});
    note_step("/PolyhedronToFaceIdOffsets", {earlier_faces});
  }

  void add_mesh(const Geometry& geometry) {
    if (extent_of(geometry) != nullptr) remark(note_, "the grid is written as an unstructured one");
    const Mesh mesh = explicit_mesh(geometry);
    if (parts_ == 0) describe(file_, path_, mesh.is_surface ? "PolyData" : "UnstructuredGrid");
    append("/NumberOfPoints", ids({mesh.points.size() / 3}));
    note_step("/PointOffsets", {append("/Points", mesh.points, {3})});
    note_step("/PartOffsets", {parts_});

    std::vector<Id> earlier_cells;
    std::vector<Id> earlier_ids;
    const auto add_cells = [&](const std::string& group, const IdLists& lists) {
      const auto earlier = add_lists({group + "/NumberOfCells", group + "/NumberOfConnectivityIds",
                                      group + "/Offsets", group + "/Connectivity"},
                                     lists);
      earlier_cells.push_back(earlier.first);
      earlier_ids.push_back(earlier.second);
    };
    if (mesh.is_surface) {
      constexpr std::array groups{"/Vertices", "/Lines", "/Polygons", "/Strips"};
      const auto lists = surface_lists(mesh.cells);
      for (std::size_t part = 0; part < lists.size(); ++part) {
        begin_group(groups[part]);
        add_cells(groups[part], lists[part]);
      }
    } else {
      add_cells("", point_lists(mesh.cells));
      append("/Types", types_of(mesh.cells));
      add_polyhedra(mesh.cells);
    }
    note_step("/CellOffsets", earlier_cells);
    note_step("/ConnectivityIdOffsets", earlier_ids);
  }

  void add_fields(const std::string& group, const Fields& fields, const std::vector<Id>& shape) {
    const bool is_global = group == "/FieldData";
    begin_group(group);
    if (is_series_) begin_group("/Steps" + group + "Offsets");
    if (is_series_ && is_global) begin_group("/Steps/FieldDataSizes");
    std::set<std::string> taken;
    std::vector<std::string> lost;
    for (const Field& field : fields) {
      if (field.holds_strings()) {
        lost.push_back(fmt::format("'{}'", field.name));
        continue;
      }
      if (!field.component_names.empty()) {
        lost.push_back(fmt::format("the component names of '{}'", field.name));
      }
      const std::string name = member_name(field.name, taken, note_);
      std::vector<Id> row = shape;
      if (field.components > 1) row.push_back(field.components);
      const std::string array = fmt::format("{}/{}", group, name);
      note_step(fmt::format("{}Offsets/{}", group, name), {append(array, field.values, row)});
      if (is_global) note_step("/FieldDataSizes/" + name, {field.components, field.tuple_count()});
      if (parts_ > 0 || field.role == Role::none || find_field(fields, field.role) != &field)
        continue;
      // Older readers look at the group, and newer ones at the array.
      const std::string role(xml_role_names[static_cast<int>(field.role)]);
      file_.set_attribute(path_ + group, role, name);
      file_.set_attribute(path_ + array, "Attribute", role);
    }
    remark_left_out(note_, lost, "VTKHDF is written without strings");
  }

  HdfFile& file_;
  std::string path_;
  bool is_series_;
  const NoteSink& note_;
  Id steps_ = 0;
  /// Of all steps so far, and the first of the present one.
  Id parts_ = 0;
  Id first_part_ = 0;
  bool is_mesh_ = false;
  bool has_polyhedra_ = false;
};

class VtkHdfWriter final : public HdfWriter {
 public:
  VtkHdfWriter(const std::filesystem::path& path, const WriteOptions& options)
      : note_(options.note), expects_series_(options.is_series) {
    const auto lock = lock_libraries();
    file_.emplace(path, options.encoding == Encoding::compressed);
  }

  ~VtkHdfWriter() override {
    const auto lock = lock_libraries();
    file_.reset();
  }

  void add(const Block& data, std::optional<double> time) override {
    const auto lock = lock_libraries();
    times_.push_back(time.value_or(static_cast<double>(times_.size())));
    // VTK lays out a lone step in another way, so the first waits to see whether more follow.
    if (times_.size() == 1) {
      first_ = data;
      first_has_time_ = time.has_value();
      return;
    }
    if (first_) add_first();
    check_outline(data);
    add_step(data, times_.back());
  }

  void add_piece(const Dataset& piece) override {
    const auto lock = lock_libraries();
    has_pieces_ = true;
    if (first_) add_first();
    Block data{.dataset = piece};
    data.dataset->geometry = explicit_mesh(piece.geometry);
    if (groups_.empty()) begin(data);
    check_outline(data);
    groups_[0].add_part(*data.dataset);
  }

  void end_pieces(std::optional<double> time) override {
    const auto lock = lock_libraries();
    first_has_time_ = time.has_value();
    times_.push_back(time.value_or(static_cast<double>(times_.size())));
    groups_[0].end_step(times_.back());
  }

  void finish() override {
    const auto lock = lock_libraries();
    if (!is_series() && first_has_time_) {
      remark(note_, fmt::format("left out the time {} of a lone step; .pvd keeps it", times_[0]));
    }
    if (first_) add_first();
    for (const DatasetGroup& group : groups_) group.finish();
    if (is_series() && is_tree_) {
      // Without these too, VTK can forget that the blocks have steps, and give the first for all.
      file_->add_group(root + "/Steps");
      file_->set_attribute(root + "/Steps", "NSteps", ids({std::ssize(times_)}));
      file_->append(root + "/Steps/Values", Array<double>::copy_of(times_));
    }
    file_->close();
  }

 private:
  bool is_series() const { return times_.size() > 1 || (has_pieces_ && expects_series_); }

  void check_outline(const Block& data) const {
    if (outline_of(data) == outline_) return;
    fail("the blocks, their fields or an image's grid change between steps; write .pvd");
  }

  void add_first() {
    const Block data = *std::exchange(first_, {});
    begin(data);
    add_step(data, times_[0]);
  }

  void add_step(const Block& data, double time) {
    const auto leaves = data.leaves();
    for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) groups_[leaf].add(*leaves[leaf], time);
  }

  void begin(const Block& data) {
    outline_ = outline_of(data);
    is_tree_ = !data.dataset;
    file_->add_group(root);
    if (data.dataset) {
      groups_.emplace_back(*file_, root, is_series(), note_);
      return;
    }
    describe(*file_, root, "MultiBlockDataSet");
    assemble(root + "/Assembly", data);
  }

  void assemble(const std::string& path, const Block& tree) {
    file_->add_group(path);
    std::set<std::string> taken;
    for (const Block& child : tree.children) {
      const std::string wanted =
          child.name.empty() ? fmt::format("Block{}", taken.size()) : child.name;
      const std::string place = path + "/" + member_name(wanted, taken, note_);
      if (!child.dataset) {
        assemble(place, child);
        continue;
      }
      const std::string group = fmt::format("{}/Block{}", root, groups_.size());
      file_->add_group(group);
      file_->add_link(place, group);
      groups_.emplace_back(*file_, group, is_series(), note_);
    }
  }

  NoteSink note_;
  bool expects_series_;
  bool has_pieces_ = false;
  std::optional<HdfFile> file_;
  std::vector<DatasetGroup> groups_;
  std::string outline_;
  bool is_tree_ = false;
  std::vector<double> times_;
  std::optional<Block> first_;
  bool first_has_time_ = false;
};

}  // namespace

std::unique_ptr<HdfWriter> create_hdf_writer(const std::filesystem::path& path,
                                             const WriteOptions& options) {
  return std::make_unique<VtkHdfWriter>(path, options);
}

}  // namespace sluice::io
