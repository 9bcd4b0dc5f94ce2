#include <sluice/algorithms/error.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/vtk/attributes.hpp>
#include <sluice/io/vtk/bridge.hpp>

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkIdTypeArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStringArray.h>
#include <vtkStructuredGrid.h>
#include <vtkTable.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVersionMacros.h>

#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0)
#include <vtkConstantArray.h>
#endif

#include <map>
#include <mutex>
#include <utility>

namespace sluice {
namespace {

/// The buffers that VTK is using. Its arrays pass memory on to each other, and give the function
/// that frees it nothing but the address.
class Loans {
 public:
  static void begin(void* data, std::shared_ptr<Buffer> buffer) {
    const std::scoped_lock lock(instance().mutex_);
    // Any one buffer keeps the memory at its address alive.
    ++instance().loans_.try_emplace(data, Loan{std::move(buffer)}).first->second.count;
  }

  static void end(void* data) {
    // Released after the lock: a buffer may itself hold a VTK array that is on loan.
    decltype(loans_)::node_type ended;
    const std::scoped_lock lock(instance().mutex_);
    auto& loans = instance().loans_;
    const auto loan = loans.find(data);
    if (loan != loans.end() && --loan->second.count == 0) ended = loans.extract(loan);
  }

 private:
  struct Loan {
    std::shared_ptr<Buffer> buffer;
    int count = 0;
  };

  static Loans& instance() {
    // Never destroyed: VTK objects may outlive static ones.
    static auto* const loans = new Loans;
    return *loans;
  }

  std::mutex mutex_;
  std::map<void*, Loan> loans_;
};

int vtk_type_of(ValueType type) {
  constexpr std::array types{VTK_TYPE_INT8,    VTK_TYPE_UINT8,  VTK_TYPE_INT16, VTK_TYPE_UINT16,
                             VTK_TYPE_INT32,   VTK_TYPE_UINT32, VTK_TYPE_INT64, VTK_TYPE_UINT64,
                             VTK_TYPE_FLOAT32, VTK_TYPE_FLOAT64};
  return types[static_cast<int>(type)];
}

vtkSmartPointer<vtkDataArray> lend(const AnyArray& values, int components, int vtk_type) {
  auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(vtk_type));
  array->SetNumberOfComponents(components);
  if (values.empty()) return array;
  void* data = const_cast<std::byte*>(values.bytes().read(cpu()));
  Loans::begin(data, values.buffer());
  array->SetVoidArray(data, values.size(), 0, vtkAbstractArray::VTK_DATA_ARRAY_USER_DEFINED);
  array->SetArrayFreeFunction(&Loans::end);
  return array;
}

vtkSmartPointer<vtkDataArray> lend(const AnyArray& values, int components = 1) {
  return lend(values, components, vtk_type_of(values.type()));
}

vtkSmartPointer<vtkAbstractArray> array_of(const Field& field) {
  if (!field.holds_strings()) {
    // VTK's filters look for ids in arrays of its own id type.
    const bool holds_ids = field.values.type() == value_type_of<vtkIdType> &&
                           field.role >= Role::global_ids && field.role != Role::tangents;
    return holds_ids ? lend(field.values, field.components, VTK_ID_TYPE)
                     : lend(field.values, field.components);
  }
  auto array = vtkSmartPointer<vtkStringArray>::New();
  array->SetNumberOfComponents(field.components);
  const auto positions = field.values.as<std::int32_t>();
  for (const std::int32_t position : positions.host()) {
    array->InsertNextValue((*field.strings)[position]);
  }
  return array;
}

void add_fields(const Fields& fields, vtkFieldData* target) {
  auto* attributes = vtkDataSetAttributes::SafeDownCast(target);
  for (const Field& field : fields) {
    const auto array = array_of(field);
    array->SetName(field.name.c_str());
    for (int component = 0; component < std::ssize(field.component_names); ++component) {
      array->SetComponentName(component, field.component_names[component].c_str());
    }
    const int index = target->AddArray(array);
    const int attribute = attribute_type_of(field.role);
    if (attributes != nullptr && attribute >= 0) attributes->SetActiveAttribute(index, attribute);
  }
}

vtkSmartPointer<vtkPoints> points_of(const AnyArray& coordinates) {
  auto points = vtkSmartPointer<vtkPoints>::New();
  points->SetData(lend(coordinates, 3));
  return points;
}

vtkSmartPointer<vtkCellArray> cell_array_of(const IdLists& lists) {
  auto array = vtkSmartPointer<vtkCellArray>::New();
  if (lists.count() > 0) array->SetData(lend(lists.offsets), lend(lists.ids));
  return array;
}

#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0)
/// Null unless the cells are alike. Their offsets then take no memory.
vtkSmartPointer<vtkCellArray> uniform_array_of(const Cells& cells) {
  if (!cells.is_uniform() || cells.count == 0 || !cells.faces.empty()) return nullptr;
  auto array = vtkSmartPointer<vtkCellArray>::New();
  array->SetData(cells.uniform_size, lend(cells.connectivity));
  return array;
}
#else
vtkSmartPointer<vtkCellArray> uniform_array_of(const Cells& /*cells*/) {
  return nullptr;
}
#endif

vtkSmartPointer<vtkDataSet> surface_of(const Mesh& mesh) {
  auto surface = vtkSmartPointer<vtkPolyData>::New();
  surface->SetPoints(points_of(mesh.points));
  if (surface_part_of(mesh.cells.uniform_type) == SurfacePart::polygons) {
    if (const auto polygons = uniform_array_of(mesh.cells)) {
      surface->SetPolys(polygons);
      return surface;
    }
  }
  const auto lists = surface_lists(mesh.cells);
  surface->SetVerts(cell_array_of(lists[0]));
  surface->SetLines(cell_array_of(lists[1]));
  surface->SetPolys(cell_array_of(lists[2]));
  surface->SetStrips(cell_array_of(lists[3]));
  return surface;
}

void set_cells(vtkUnstructuredGrid* grid, const Cells& cells) {
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0)
  if (const auto uniform = uniform_array_of(cells)) {
    // SetCells would make the same array, and then search it for polyhedra.
    const vtkNew<vtkConstantArray<unsigned char>> constant;
    constant->ConstructBackend(static_cast<unsigned char>(cells.uniform_type));
    constant->SetNumberOfValues(cells.count);
    return grid->SetPolyhedralCells(constant, uniform, nullptr, nullptr);
  }
#endif
  const auto type_array = lend(types_of(cells));
  auto* types = vtkUnsignedCharArray::SafeDownCast(type_array);
  const auto lists = cell_array_of(point_lists(cells));
  const PolyhedronFaces& faces = cells.faces;
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 4, 0)
  if (faces.empty()) return grid->SetPolyhedralCells(types, lists, nullptr, nullptr);
  const AnyArray face_ids = multiples(1, faces.first_point.size() - 1, ValueType::int64);
  grid->SetPolyhedralCells(types, lists, cell_array_of({faces.first_face, face_ids}),
                           cell_array_of({faces.first_point, faces.point_ids}));
#else
  if (faces.empty()) return grid->SetCells(types, lists, nullptr, nullptr);
  const IdLists streams = face_streams(faces);
  const IdView first(streams.offsets);
  vtkNew<vtkIdTypeArray> locations;
  for (Id cell = 0; cell < cells.count; ++cell) {
    locations->InsertNextValue(first[cell + 1] > first[cell] ? first[cell] : -1);
  }
  const auto stream = lend(converted(streams.ids, value_type_of<vtkIdType>), 1, VTK_ID_TYPE);
  grid->SetCells(types, lists, locations, vtkIdTypeArray::SafeDownCast(stream));
#endif
}

template <class Grid>
vtkSmartPointer<Grid> grid_with(const Extent& extent) {
  std::array<int, 6> bounds{};
  for (int axis = 0; axis < 3; ++axis) {
    const Id last = extent.first[axis] + extent.size[axis] - 1;
    if (!std::in_range<int>(extent.first[axis]) || !std::in_range<int>(last)) {
      throw Error("the grid's extent is too large for VTK");
    }
    bounds[2 * axis] = static_cast<int>(extent.first[axis]);
    bounds[2 * axis + 1] = static_cast<int>(last);
  }
  auto grid = vtkSmartPointer<Grid>::New();
  grid->SetExtent(bounds.data());
  return grid;
}

vtkSmartPointer<vtkDataSet> object_of(const Mesh& mesh) {
  if (mesh.is_surface) return surface_of(mesh);
  auto grid = vtkSmartPointer<vtkUnstructuredGrid>::New();
  grid->SetPoints(points_of(mesh.points));
  set_cells(grid, mesh.cells);
  return grid;
}

vtkSmartPointer<vtkDataSet> object_of(const Image& image) {
  auto grid = grid_with<vtkImageData>(image.extent);
  grid->SetOrigin(image.origin.data());
  grid->SetSpacing(image.spacing.data());
  grid->SetDirectionMatrix(image.direction.data());
  return grid;
}

vtkSmartPointer<vtkDataSet> object_of(const RectilinearGrid& source) {
  auto grid = grid_with<vtkRectilinearGrid>(source.extent);
  grid->SetXCoordinates(lend(source.coordinates[0]));
  grid->SetYCoordinates(lend(source.coordinates[1]));
  grid->SetZCoordinates(lend(source.coordinates[2]));
  return grid;
}

vtkSmartPointer<vtkDataSet> object_of(const CurvilinearGrid& source) {
  auto grid = grid_with<vtkStructuredGrid>(source.extent);
  grid->SetPoints(points_of(source.points));
  return grid;
}

}  // namespace

vtkSmartPointer<vtkDataSet> to_vtk(const Dataset& dataset) {
  auto data = std::visit([](const auto& kind) { return object_of(kind); }, dataset.geometry);
  add_fields(dataset.point_fields, data->GetPointData());
  add_fields(dataset.cell_fields, data->GetCellData());
  add_fields(dataset.global_fields, data->GetFieldData());
  return data;
}

vtkSmartPointer<vtkTable> to_vtk(const Table& table) {
  auto result = vtkSmartPointer<vtkTable>::New();
  add_fields(table.columns, result->GetRowData());
  add_fields(table.attributes, result->GetFieldData());
  return result;
}

vtkSmartPointer<vtkDataObject> to_vtk(const Block& block) {
  if (block.dataset) return to_vtk(*block.dataset);
  auto tree = vtkSmartPointer<vtkMultiBlockDataSet>::New();
  tree->SetNumberOfBlocks(block.children.size());
  for (unsigned index = 0; index < block.children.size(); ++index) {
    const Block& child = block.children[index];
    if (child.dataset || !child.children.empty()) tree->SetBlock(index, to_vtk(child));
    if (!child.name.empty()) tree->GetMetaData(index)->Set(vtkCompositeDataSet::NAME(), child.name);
  }
  return tree;
}

}  // namespace sluice
