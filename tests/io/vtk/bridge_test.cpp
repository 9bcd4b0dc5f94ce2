#include <sluice/data/cell_lists.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/io/vtk/bridge.hpp>

#include <gtest/gtest.h>
#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkUnstructuredGrid.h>

namespace sluice {
namespace {

Array<float> corners() {
  return Array<float>::copy_of({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1});
}

TEST(Bridge, SharesPointsCellsAndFieldsBothWays) {
  const auto ids = Array<std::int32_t>::copy_of({0, 1, 2, 3});
  const auto values = Array<std::int16_t>::copy_of({5, 6, 7, 8});
  const Mesh mesh{corners(), Cells::uniform(CellType::tetrahedron, 4, ids)};
  const auto object = to_vtk(Dataset{mesh, {{"f", values, 1, Role::scalars}}});
  EXPECT_EQ(object->GetCellType(0), VTK_TETRA);
  EXPECT_EQ(object->GetPointData()->GetScalars()->GetComponent(2, 0), 7);

  const Dataset back = from_vtk(object);
  validate(back);
  const auto& result = std::get<Mesh>(back.geometry);
  EXPECT_TRUE(result.cells.is_uniform());
  EXPECT_EQ(result.points.bytes().read(cpu()), mesh.points.bytes().read(cpu()));
  EXPECT_EQ(result.cells.connectivity.as<std::int32_t>().read(cpu()), ids.read(cpu()));
  EXPECT_EQ(back.point_fields.at(0).values.as<std::int16_t>().read(cpu()), values.read(cpu()));
  EXPECT_EQ(back.point_fields.at(0).role, Role::scalars);
}

TEST(Bridge, LentMemoryLivesAsLongAsAnyShallowCopy) {
  auto copy = vtkSmartPointer<vtkFloatArray>::New();
  std::weak_ptr<Buffer> buffer;
  {
    const auto points = corners();
    buffer = points.buffer();
    const auto object = to_vtk(Dataset{Mesh{points}});
    copy->ShallowCopy(vtkPointSet::SafeDownCast(object)->GetPoints()->GetData());
  }
  ASSERT_FALSE(buffer.expired());
  EXPECT_EQ(copy->GetValue(11), 1);
  copy = nullptr;
  EXPECT_TRUE(buffer.expired());
}

TEST(Bridge, SplitsAndJoinsTheListsOfASurface) {
  const Cells cells = Cells::mixed(Array<std::uint8_t>::copy_of({1, 3, 5, 9}),
                                   Array<std::int32_t>::copy_of({0, 1, 3, 6, 10}),
                                   Array<std::int32_t>::copy_of({3, 0, 1, 0, 1, 2, 0, 1, 2, 3}));
  const auto object = to_vtk(Dataset{Mesh{corners(), cells, true}});
  auto* surface = vtkPolyData::SafeDownCast(object);
  EXPECT_EQ(surface->GetNumberOfLines(), 1);
  EXPECT_EQ(surface->GetPolys()->GetCellSize(1), 4);

  const Cells back = std::get<Mesh>(from_vtk(object).geometry).cells;
  EXPECT_TRUE(std::ranges::equal(back.types.host(), cells.types.host()));
  EXPECT_TRUE(std::ranges::equal(back.offsets.bytes().host(), cells.offsets.bytes().host()));
  EXPECT_TRUE(
      std::ranges::equal(back.connectivity.bytes().host(), cells.connectivity.bytes().host()));
}

TEST(Bridge, CarriesPolyhedraStringsAndBlocks) {
  Cells cells = Cells::uniform(CellType::polyhedron, 4, Array<std::int32_t>::copy_of({0, 1, 2, 3}));
  FaceStreamReader faces;
  faces.add_polyhedron(std::vector<Id>{4, 3, 0, 2, 1, 3, 0, 1, 3, 3, 1, 2, 3, 3, 2, 0, 3});
  cells.faces = faces.faces();
  const Dataset dataset{Mesh{corners(), cells}, {}, {string_field("part", {"nose"})}};
  const Block tree{.children = {{"empty"}, {"inner", {}, {{"leaf", dataset}}}}};

  const Block back = block_from_vtk(to_vtk(tree));
  ASSERT_EQ(back.children.size(), 2);
  const Block& leaf = back.children[1].children.at(0);
  EXPECT_EQ(leaf.name, "leaf");
  validate(*leaf.dataset);
  EXPECT_EQ(leaf.dataset->cell_fields.at(0).strings->at(0), "nose");
  EXPECT_TRUE(
      std::ranges::equal(std::get<Mesh>(leaf.dataset->geometry).cells.faces.point_ids.host(),
                         cells.faces.point_ids.host()));
}

}  // namespace
}  // namespace sluice
