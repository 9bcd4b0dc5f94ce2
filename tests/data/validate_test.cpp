#include <sluice/algorithms/error.hpp>
#include <sluice/data/append.hpp>
#include <sluice/data/explicit_mesh.hpp>
#include <sluice/data/validate.hpp>

#include "support/datasets.hpp"

#include <gtest/gtest.h>

namespace sluice::testing {
namespace {

Mesh mesh_of(const std::vector<Cell>& cells) {
  return make_mesh({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1}, cells);
}

std::string fault_of(const Dataset& dataset) {
  try {
    validate(dataset);
  } catch (const Error& error) {
    return error.what();
  }
  return "none";
}

TEST(Validate, LetsShortPolyCellsThrough) {
  EXPECT_EQ(fault_of({mesh_of({{CellType::polyline, {0}}, {CellType::polygon, {}}})}), "none");
}

TEST(Validate, NamesTheFirstFaultOfTheCells) {
  EXPECT_EQ(fault_of({mesh_of({{CellType::line, {0, 1}}, {CellType::triangle, {5, 1, -1}}})}),
            "cell 1 uses point 5 of 5 points, which count from 0");
  EXPECT_EQ(fault_of({mesh_of({{CellType::lagrange_quad, {0, 1}}})}),
            "cell 0 is a Lagrange quad with 2 points, but that has at least 4");
  EXPECT_EQ(fault_of({mesh_of({{CellType::polyhedron, {0, 1, 2, 3}, {{0, 1, 4}}}})}),
            "a face of cell 0 uses a point that is not the cell's");
  Mesh surface = mesh_of({{CellType::triangle, {0, 1, 2}}, {CellType::line, {0, 1}}});
  surface.is_surface = true;
  EXPECT_EQ(fault_of({surface}),
            "cell 1 breaks a surface's order: vertices, lines, polygons, strips");
}

TEST(Validate, NamesTheFaultOfAField) {
  const Image image{{{2, 1, 1}}};
  const Field sound = make_field<float>("f", {1, 2});
  EXPECT_EQ(fault_of({image, {sound}, {sound}}), "array 'f' has values for 2 of 1 cells");
  EXPECT_EQ(fault_of({image, {sound, sound}}), "two point arrays are named 'f'");
  EXPECT_EQ(fault_of({image, {make_field<float>("vtkGhostType", {0, 0})}}),
            "vtkGhostType is not one uint8 for each point");
}

TEST(Append, SpellsOutGridsShiftsIdsAndInventsNoValues) {
  const Dataset grid{Image{{{2, 2, 1}}},
                     {},
                     {make_field<std::int8_t>("both", {-1}), make_field<float>("first", {1}),
                      make_field<std::uint8_t>("vtkGhostType", {1})}};
  const Dataset mesh{mesh_of({{CellType::polyhedron, {0, 1, 2, 3}, {{0, 1, 2}}}}),
                     {},
                     {make_field<std::uint16_t>("both", {60000})}};
  const auto [whole, left_out] = append({grid, Dataset{}, mesh});
  validate(whole);
  EXPECT_EQ(cells_of(whole),
            (std::vector<Cell>{{CellType::pixel, {0, 1, 2, 3}},
                               {CellType::polyhedron, {4, 5, 6, 7}, {{4, 5, 6}}}}));
  EXPECT_EQ(whole.cell_fields.at(0).values.type(), ValueType::int32);
  EXPECT_EQ(values_of(whole.cell_fields, "both"), (std::vector<double>{-1, 60000}));
  EXPECT_EQ(values_of(whole.cell_fields, "vtkGhostType"), (std::vector<double>{1, 0}));
  EXPECT_EQ(left_out, std::vector<std::string>{"first"});
}

TEST(Append, RefusesPiecesThatLeaveAGap) {
  const auto piece = [](Id first) { return Dataset{Image{{{2, 2, 2}, {first, 0, 0}}}}; };
  EXPECT_EQ(assemble_grid({piece(1), piece(0)}).dataset.cell_count(), 2);
  EXPECT_THROW(assemble_grid({piece(0), piece(2)}), Error);
}

TEST(AsSurface, TurnsPixelsIntoQuads) {
  EXPECT_EQ(cells_of(as_surface({Image{{{1, 2, 2}}}})),
            (std::vector<Cell>{{CellType::quad, {0, 1, 3, 2}}}));
}

}  // namespace
}  // namespace sluice::testing
