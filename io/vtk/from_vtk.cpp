#include <sluice/algorithms/error.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/data/explicit_mesh.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/vtk/attributes.hpp>
#include <sluice/io/vtk/bridge.hpp>

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDataObjectTree.h>
#include <vtkDataObjectTreeIterator.h>
#include <vtkIdTypeArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMatrix3x3.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVariant.h>
#include <vtkVersionMacros.h>

namespace sluice {
namespace {

template <class T>
constexpr ValueType stored_type() {
  // Plain char is signed in VTK's files, whatever it is on this processor.
  return std::is_same_v<T, char> ? ValueType::int8 : value_type_of<T>;
}

ValueType value_type_in(vtkDataArray* array) {
  switch (array->GetDataType()) {
    vtkTemplateMacro(return stored_type<VTK_TT>());
    default:
      return ValueType::uint8;
  }
}

AnyArray borrow(vtkDataArray* array, Lending lending) {
  if (array == nullptr) return {};
  const ValueType type = value_type_in(array);
  if (array->GetNumberOfValues() == 0) return {type, 0};
  // An array of our own holds on to the memory, even if the caller's is given other memory.
  const bool holds_bits = array->GetDataType() == VTK_BIT;
  const auto plain = vtk::TakeSmartPointer(
      vtkDataArray::CreateDataArray(holds_bits ? VTK_UNSIGNED_CHAR : array->GetDataType()));
  if (array->HasStandardMemoryLayout() && !holds_bits) {
    plain->ShallowCopy(array);
  } else if (!holds_bits) {
    plain->DeepCopy(array);
    lending = Lending::frozen;
  } else {
    const int width = array->GetNumberOfComponents();
    for (vtkIdType bit = 0; bit < array->GetNumberOfValues(); ++bit) {
      plain->InsertNextTuple1(array->GetComponent(bit / width, static_cast<int>(bit % width)));
    }
  }
  const std::span bytes(static_cast<const std::byte*>(plain->GetVoidPointer(0)),
                        plain->GetNumberOfValues() * size_of(type));
  auto owner = std::make_shared<vtkSmartPointer<vtkDataArray>>(plain);
  return {type, Array<std::byte>::borrow(bytes, std::move(owner), lending).buffer()};
}

Field field_of(vtkAbstractArray* array, Lending lending) {
  Field field;
  if (auto* numbers = vtkDataArray::SafeDownCast(array)) {
    field.values = borrow(numbers, lending);
  } else {
    std::vector<std::string> strings(array->GetNumberOfValues());
    for (Id index = 0; index < std::ssize(strings); ++index) {
      strings[index] = array->GetVariantValue(index).ToString();
    }
    field = string_field({}, std::move(strings));
  }
  field.name = array->GetName() == nullptr ? "" : array->GetName();
  field.components = array->GetNumberOfComponents();
  for (int component = 0; array->HasAComponentName() && component < field.components; ++component) {
    const char* name = array->GetComponentName(component);
    field.component_names.emplace_back(name == nullptr ? "" : name);
  }
  return field;
}

Fields fields_of(vtkFieldData* data, Lending lending) {
  auto* attributes = vtkDataSetAttributes::SafeDownCast(data);
  Fields fields;
  for (int index = 0; data != nullptr && index < data->GetNumberOfArrays(); ++index) {
    Field field = field_of(data->GetAbstractArray(index), lending);
    const int attribute = attributes == nullptr ? -1 : attributes->IsArrayAnAttribute(index);
    field.role = role_of_attribute(attribute);
    if (field.name.empty()) {
      field.name = attribute >= 0 ? vtkDataSetAttributes::GetAttributeTypeAsString(attribute)
                                  : "Array " + std::to_string(index);
    }
    fields.push_back(std::move(field));
  }
  return fields;
}

AnyArray points_of(vtkPointSet* data, Lending lending) {
  vtkPoints* points = data->GetPoints();
  return points == nullptr ? AnyArray() : as_coordinates(borrow(points->GetData(), lending));
}

AnyArray ids_of(vtkDataArray* array, Lending lending) {
  const AnyArray values = borrow(array, lending);
  return converted(values, values.type() == ValueType::int32 ? values.type() : ValueType::int64);
}

IdLists lists_of(vtkCellArray* cells, Lending lending) {
  if (cells == nullptr) return {Array<std::int32_t>(), Array<std::int32_t>()};
  return {ids_of(cells->GetOffsetsArray(), lending),
          ids_of(cells->GetConnectivityArray(), lending)};
}

/// The size of every cell, if the array stores that in place of offsets; else 0.
int fixed_size_of([[maybe_unused]] vtkCellArray* cells) {
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0)
  if (cells != nullptr && cells->IsStorageFixedSize() && cells->GetNumberOfCells() > 0) {
    return static_cast<int>(cells->GetCellSize(0));
  }
#endif
  return 0;
}

bool is_constant([[maybe_unused]] vtkDataArray* array) {
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0)
  return array->GetArrayType() == vtkArrayTypes::VTK_CONSTANT_ARRAY;
#else
  return false;
#endif
}

/// No value unless all the cells have one type, and the number of ids shows that they have its
/// size. Their offsets, which may be the largest array of all, are then never read.
std::optional<Cells> uniform_cells_of(vtkDataArray* types, vtkCellArray* cells, Lending lending) {
  const Id count = cells->GetNumberOfCells();
  if (types == nullptr || types->GetNumberOfValues() != count) return std::nullopt;
  const CellTypeInfo* info = find_cell_type(static_cast<int>(types->GetComponent(0, 0)));
  if (info == nullptr || info->takes_more_points || info->points == 0 ||
      cells->GetNumberOfConnectivityIds() != count * info->points) {
    return std::nullopt;
  }
  if (!is_constant(types)) {
    const auto stored = converted(borrow(types, lending), ValueType::uint8).as<std::uint8_t>();
    const auto type = stored.host();
    if (!std::equal(type.begin() + 1, type.end(), type.begin())) return std::nullopt;
  }
  return Cells::uniform(info->type, info->points, ids_of(cells->GetConnectivityArray(), lending));
}

Mesh surface_of(vtkPolyData* data, Lending lending) {
  const std::array arrays{data->GetVerts(), data->GetLines(), data->GetPolys(), data->GetStrips()};
  std::array<Cells, 4> parts;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (const int size = fixed_size_of(arrays[part]); size > 0) {
      parts[part] = Cells::uniform(cell_type_in(surface_parts[part], size), size,
                                   ids_of(arrays[part]->GetConnectivityArray(), lending));
      continue;
    }
    const IdLists lists = lists_of(arrays[part], lending);
    parts[part] = with_connectivity(lay_out_cells(surface_parts[part], lists.offsets), lists.ids);
  }
  return {points_of(data, lending), surface_cells(parts), true};
}

PolyhedronFaces faces_of(vtkUnstructuredGrid* grid, Lending lending) {
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 4, 0)
  const IdLists faces = lists_of(grid->GetPolyhedronFaces(), lending);
  if (faces.count() == 0) return {};
  return gather_faces(faces, lists_of(grid->GetPolyhedronFaceLocations(), lending));
#else
  const auto ids = [&](vtkDataArray* array) {
    return converted(borrow(array, lending), ValueType::int64).as<Id>();
  };
  const Array<Id> stream = ids(grid->GetFaces());
  const Array<Id> locations = ids(grid->GetFaceLocations());
  FaceStreamReader reader;
  for (const Id first : locations.host()) {
    if (first < 0) {
      reader.add_other_cell();
    } else {
      reader.add_polyhedron(stream.host().subspan(std::min(first, stream.size())));
    }
  }
  return reader.faces();
#endif
}

Mesh mesh_of(vtkUnstructuredGrid* grid, Lending lending) {
  Mesh mesh{points_of(grid, lending)};
  if (grid->GetNumberOfCells() == 0) return mesh;
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
  vtkDataArray* type_array = grid->GetCellTypes();
#else
  vtkDataArray* type_array = grid->GetCellTypesArray();
#endif
  if (const auto uniform = uniform_cells_of(type_array, grid->GetCells(), lending))
    return {mesh.points, *uniform};
  const AnyArray types = borrow(type_array, lending);
  const IdLists lists = lists_of(grid->GetCells(), lending);
  mesh.cells = with_connectivity(
      lay_out_cells(converted(types, ValueType::uint8).as<std::uint8_t>(), lists.offsets),
      lists.ids);
  mesh.cells.faces = faces_of(grid, lending);
  return mesh;
}

Image image_of(vtkImageData* data) {
  Image image{extent_between(data->GetExtent())};
  data->GetOrigin(image.origin.data());
  data->GetSpacing(image.spacing.data());
  std::copy_n(data->GetDirectionMatrix()->GetData(), 9, image.direction.begin());
  return image;
}

RectilinearGrid rectilinear_grid_of(vtkRectilinearGrid* data, Lending lending) {
  RectilinearGrid grid{extent_between(data->GetExtent())};
  if (grid.extent.point_count() == 0) return {};
  grid.coordinates = in_common_coordinates({borrow(data->GetXCoordinates(), lending),
                                            borrow(data->GetYCoordinates(), lending),
                                            borrow(data->GetZCoordinates(), lending)});
  return grid;
}

Geometry geometry_of(vtkDataSet* data, Lending lending) {
  if (auto* image = vtkImageData::SafeDownCast(data)) return image_of(image);
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(data)) return mesh_of(grid, lending);
  if (auto* surface = vtkPolyData::SafeDownCast(data)) return surface_of(surface, lending);
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(data)) {
    return rectilinear_grid_of(grid, lending);
  }
  if (auto* grid = vtkStructuredGrid::SafeDownCast(data)) {
    return CurvilinearGrid{extent_between(grid->GetExtent()), points_of(grid, lending)};
  }
  auto* cloud = vtkPointSet::SafeDownCast(data);
  if (cloud != nullptr && cloud->GetNumberOfCells() == 0) {
    return Mesh{.points = points_of(cloud, lending), .is_surface = true};
  }
  throw Error(std::string("a ") + data->GetClassName() + " cannot be used as a dataset");
}

}  // namespace

Dataset from_vtk(vtkDataSet* data, Lending lending) {
  if (data == nullptr) throw Error("there is no dataset");
  return {geometry_of(data, lending), fields_of(data->GetPointData(), lending),
          fields_of(data->GetCellData(), lending), fields_of(data->GetFieldData(), lending)};
}

Block block_from_vtk(vtkDataObject* data, Lending lending) {
  if (data == nullptr) return {};
  if (auto* leaf = vtkDataSet::SafeDownCast(data)) return {.dataset = from_vtk(leaf, lending)};
  auto* composite = vtkCompositeDataSet::SafeDownCast(data);
  if (composite == nullptr) {
    throw Error(std::string("a ") + data->GetClassName() + " cannot be used as a dataset");
  }
  const auto place = vtk::TakeSmartPointer(composite->NewIterator());
  place->SkipEmptyNodesOff();
  if (auto* in_tree = vtkDataObjectTreeIterator::SafeDownCast(place)) {
    in_tree->VisitOnlyLeavesOff();
    in_tree->TraverseSubTreeOff();
  }
  Block block;
  for (place->InitTraversal(); place->IsDoneWithTraversal() == 0; place->GoToNextItem()) {
    Block& child =
        block.children.emplace_back(block_from_vtk(place->GetCurrentDataObject(), lending));
    if (place->HasCurrentMetaData() == 0) continue;
    const char* name = place->GetCurrentMetaData()->Get(vtkCompositeDataSet::NAME());
    if (name != nullptr) child.name = name;
  }
  // Only datasets have fields, so those of a composite go to each dataset that lacks them.
  for (const Field& field : fields_of(composite->GetFieldData(), lending)) {
    for (Dataset* leaf : block.leaves()) {
      if (!find_field(leaf->global_fields, field.name)) leaf->global_fields.push_back(field);
    }
  }
  const bool is_one_piece = composite->IsA("vtkPartitionedDataSet") && block.children.size() == 1;
  return is_one_piece ? block.children[0] : block;
}

}  // namespace sluice
