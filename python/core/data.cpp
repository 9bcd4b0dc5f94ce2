// Data taken apart into a dict of plain values and arrays, and put together from one.

#include <sluice/algorithms/error.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/data/explicit_mesh.hpp>
#include <sluice/data/host_arrays.hpp>

#include "held_data.hpp"
#include "values.hpp"
#include "work.hpp"

namespace sluice::python {
namespace {

class Describer {
 public:
  explicit Describer(const HeldData& held) : held_(held) {}

  nb::dict parts;

  void operator()(const Table& table) {
    parts["kind"] = "table";
    put("columns", table.columns);
    put("attributes", table.attributes);
  }

  void operator()(const Block& block) {
    parts["name"] = to_python(block.name);
    if (!block.dataset) {
      parts["kind"] = "blocks";
      parts["blocks"] = list_of(block.children, [&](const Block& child) {
        return DataHandle(child, held_.device(), held_.is_valid());
      });
      return;
    }
    std::visit(*this, block.dataset->geometry);
    put("point_fields", block.dataset->point_fields);
    put("cell_fields", block.dataset->cell_fields);
    put("global_fields", block.dataset->global_fields);
  }

  void operator()(const Image& image) {
    put_grid("image", image.extent);
    parts["origin"] = list_of(image.origin, std::identity{});
    parts["spacing"] = list_of(image.spacing, std::identity{});
    parts["direction"] = list_of(image.direction, std::identity{});
  }

  void operator()(const RectilinearGrid& grid) {
    put_grid("rectilinear", grid.extent);
    put("x", grid.coordinates[0]);
    put("y", grid.coordinates[1]);
    put("z", grid.coordinates[2]);
  }

  void operator()(const CurvilinearGrid& grid) {
    put_grid("curvilinear", grid.extent);
    put("points", grid.points);
  }

  void operator()(const Mesh& mesh) {
    const Cells& cells = mesh.cells;
    parts["kind"] = mesh.is_surface ? "surface" : "unstructured";
    put("points", mesh.points);
    put("connectivity", cells.connectivity);
    if (cells.is_uniform()) {
      parts["cell_type"] = static_cast<int>(cells.uniform_type);
      parts["cell_size"] = cells.uniform_size;
    } else {
      put("cell_types", cells.types);
      put("offsets", cells.offsets);
    }
    if (cells.faces.empty()) return;
    put("first_face", cells.faces.first_face);
    put("first_face_point", cells.faces.first_point);
    put("face_points", cells.faces.point_ids);
  }

 private:
  void put_grid(const char* kind, const Extent& extent) {
    parts["kind"] = kind;
    parts["size"] = list_of(extent.size, std::identity{});
    parts["first"] = list_of(extent.first, std::identity{});
  }

  void put(const char* key, const AnyArray& values) { parts[key] = ArrayHandle{values}; }

  void put(const char* key, const Fields& fields) {
    parts[key] = list_of(fields, [](const Field& field) {
      return nb::make_tuple(
          to_python(field.name), ArrayHandle{field.values}, field.components,
          static_cast<int>(field.role), list_of(field.component_names, to_python),
          field.strings ? nb::object(list_of(*field.strings, to_python)) : nb::none());
    });
  }

  const HeldData& held_;
};

class Assembler {
 public:
  explicit Assembler(nb::dict parts) : parts_(std::move(parts)), kind_(text_of(parts_["kind"])) {}

  DataHandle assemble() {
    Data data = kind_ == "table" ? Data(Table{fields("columns"), fields("attributes")}) : block();
    return {std::move(data), device_, false};
  }

 private:
  Block block() {
    Block block{.name = text_of(parts_["name"])};
    if (kind_ != "blocks") {
      block.dataset = {geometry(), fields("point_fields"), fields("cell_fields"),
                       fields("global_fields")};
      return block;
    }
    for (const nb::handle child : parts_["blocks"]) {
      block.children.push_back(std::get<Block>(nb::cast<const DataHandle&>(child).held->data()));
    }
    return block;
  }

  Geometry geometry() {
    if (kind_ == "surface" || kind_ == "unstructured") {
      return Mesh{as_coordinates(array("points")), cells(), kind_ == "surface"};
    }
    const Extent extent{numbers<Id, 3>("size"), numbers<Id, 3>("first")};
    if (kind_ == "curvilinear") return CurvilinearGrid{extent, array("points")};
    if (kind_ == "rectilinear") {
      return RectilinearGrid{extent, {array("x"), array("y"), array("z")}};
    }
    return Image{extent, numbers<double, 3>("origin"), numbers<double, 3>("spacing"),
                 numbers<double, 9>("direction")};
  }

  Cells cells() {
    Cells cells;
    if (parts_.contains("offsets")) {
      const auto types = converted(array("cell_types"), ValueType::uint8).as<std::uint8_t>();
      cells = with_connectivity(lay_out_cells(types, ids("offsets")), ids("connectivity"));
    } else if (const int size = nb::cast<int>(parts_["cell_size"]); size > 0) {
      const auto type = static_cast<CellType>(nb::cast<std::uint8_t>(parts_["cell_type"]));
      cells = Cells::uniform(type, size, ids("connectivity"));
    }
    if (parts_.contains("first_face")) {
      cells.faces = {array("first_face").as<Id>(), array("first_face_point").as<Id>(),
                     array("face_points").as<Id>()};
    }
    return cells;
  }

  Fields fields(const char* key) {
    const auto texts = [](nb::handle list) {
      std::vector<std::string> converted;
      for (const nb::handle text : list) converted.push_back(text_of(text));
      return converted;
    };
    Fields fields;
    for (const nb::handle item : parts_[key]) {
      Field field{text_of(item[0]), values_of(item[1]), nb::cast<int>(item[2]),
                  static_cast<Role>(nb::cast<std::uint8_t>(item[3])), texts(item[4])};
      if (!item[5].is_none()) {
        field.strings = std::make_shared<std::vector<std::string>>(texts(item[5]));
      }
      fields.push_back(std::move(field));
    }
    return fields;
  }

  template <class T, std::size_t count>
  std::array<T, count> numbers(const char* key) const {
    std::array<T, count> numbers{};
    for (std::size_t i = 0; i < count; ++i) numbers[i] = nb::cast<T>(parts_[key][i]);
    return numbers;
  }

  AnyArray ids(const char* key) {
    const AnyArray values = array(key);
    if (is_floating(values.type()) && !values.empty()) {
      throw UsageError("point ids and offsets are integers, not " +
                       std::string(name_of(values.type())));
    }
    return values.type() == ValueType::int32 ? values : converted(values, ValueType::int64);
  }

  AnyArray array(const char* key) { return values_of(parts_[key]); }

  AnyArray values_of(nb::handle object) {
    const auto& array = nb::cast<const ArrayHandle&>(object);
    if (array.device != "cpu") device_ = array.device;
    return array.values;
  }

  nb::dict parts_;
  std::string kind_;
  std::string device_ = "cpu";
};

nb::dict describe(const DataHandle& handle) {
  Describer describer(*handle.held);
  std::visit(describer, handle.held->data());
  return describer.parts;
}

/// An array of a dataset's geometry, which is made if the geometry only implies it.
ArrayHandle spell_out(const DataHandle& handle, const nb::str& name) {
  const std::string wanted = text_of(name);
  const Geometry geometry = std::get<Block>(handle.held->data()).dataset.value().geometry;
  const auto make = [&]() -> AnyArray {
    if (wanted == "points") return explicit_points(geometry);
    const Cells cells = explicit_mesh(geometry).cells;
    if (wanted == "connectivity") return cells.connectivity;
    return wanted == "offsets" ? point_lists(cells).offsets : types_of(cells);
  };
  ArrayHandle array;
  work([&] { array.values = make(); });
  return array;
}

nb::dict cell_type_numbers() {
  nb::dict numbers;
  for (int number = 0; number <= UINT8_MAX; ++number) {
    if (const CellTypeInfo* info = find_cell_type(number)) numbers[to_python(info->name)] = number;
  }
  return numbers;
}

}  // namespace

void bind_data(nb::module_& module) {
  nb::class_<DataHandle>(module, "Data")
      .def("describe", describe)
      .def("spell_out", spell_out)
      .def("counts",
           [](const DataHandle& handle) {
             const DataSize size = size_of(handle.held->data());
             return nb::make_tuple(size.points, size.cells, size.rows);
           })
      .def("exposed", [](const DataHandle& handle) {
        return std::visit(
            [](auto&& content) { return nb::cast(std::forward<decltype(content)>(content)); },
            handle.held->exposed());
      });
  // What passes to and from the bridge to VTK, which is a module of its own.
  const nb::class_<Table> table(module, "Table");
  nb::class_<Block>(module, "Block").def("held", [](const Block& block) {
    return DataHandle(block, "cpu", false);
  });
  module.def("assemble", [](nb::dict parts) { return Assembler(std::move(parts)).assemble(); });
  module.def("cell_type_numbers", cell_type_numbers);
  module.def("is_surface_type", [](std::uint8_t number) {
    return surface_part_of(static_cast<CellType>(number)).has_value();
  });
}

}  // namespace sluice::python
