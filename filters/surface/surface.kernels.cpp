#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/common/cell_bits.hpp>
#include <sluice/filters/common/id_reader.hpp>
#include <sluice/filters/common/roles.hpp>
#include <sluice/filters/common/side_table.hpp>
#include <sluice/filters/surface/side_cells.hpp>
#include <sluice/filters/surface/surface_kernels.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

constexpr const char* point_ids_name = "vtkOriginalPointIds";
constexpr const char* cell_ids_name = "vtkOriginalCellIds";

/// The shown cells of fewer than three dimensions, each as a side of itself.
Sides flat_cells(const Cells& cells, const BitField& shown) {
  const MeshSides solids(cells, 3, this_device());
  const Array<Id> listed = list_set_bits(rank_bits(pack_bits(
      "find flat cells", cells.count,
      [=] SLUICE_WORKLET(Id cell) { return solids.count(cell) == 0; }, shown)));
  return {listed, filled<std::int32_t>(listed.size(), 0)};
}

/// The sides to show, with the flat cells first.
Sides sides_to_show(const Dataset& input, const BitField& visible, const BitField& shown) {
  const auto* mesh = std::get_if<Mesh>(&input.geometry);
  if (mesh == nullptr) return boundary_sides(input, 3, visible, shown);
  const CellTypeSet types = cell_types_of(mesh->cells);
  require_subdivision(types, "surface");
  const bool has_flat_cells =
      has_dimension(types, 0) || has_dimension(types, 1) || has_dimension(types, 2);
  const Sides flat = has_flat_cells ? flat_cells(mesh->cells, shown) : Sides{};
  const Sides faces = has_dimension(types, 3) ? boundary_sides(input, 3, visible, shown) : Sides{};
  return {concatenate(std::array<AnyArray, 2>{flat.cells, faces.cells}).as<Id>(),
          concatenate(std::array<AnyArray, 2>{flat.numbers, faces.numbers}).as<std::int32_t>()};
}

Dataset outer_sides(const Dataset& input, const BitField& visible, const BitField& shown,
                    bool with_ids) {
  const MadeCells made = side_cells(input, 3, sides_to_show(input, visible, shown),
                                    with_ids || !input.cell_fields.empty());
  const RankedBits used = used_points(made.cells, point_rows(input).word_count() * word_bits);
  Dataset result = extract_cloud(input, used);
  std::get<Mesh>(result.geometry).cells = with_ranks(made.cells, used);
  result.cell_fields = gather_tuples(input.cell_fields, made.sources);
  adapt_roles(result.cell_fields);
  if (with_ids) {
    set_field(result.point_fields, {point_ids_name, point_ids_at(input, list_set_bits(used))});
    set_field(result.cell_fields, {cell_ids_name, made.sources});
  }
  return result;
}

/// Whether a surface can hold all of a mesh's cells as they are.
bool is_flat_already(const Mesh& mesh) {
  return mesh.is_surface || mesh.cells.count == 0 ||
         std::ranges::all_of(members_of(cell_types_of(mesh.cells)), [](CellType type) {
           return type >= CellType::vertex && type <= CellType::quad && type != CellType::pixel;
         });
}

Dataset shown_part(Dataset mesh, const BitField& shown, bool with_ids) {
  if (with_ids) {
    set_field(mesh.point_fields, {point_ids_name, copy(counting<Id>(mesh.point_count()))});
    set_field(mesh.cell_fields, {cell_ids_name, copy(counting<Id>(mesh.cell_count()))});
  }
  const RankedBits kept = rank_bits(shown);
  const bool stays_whole = std::get<Mesh>(mesh.geometry).is_surface || mesh.cell_count() == 0;
  return stays_whole && kept.count() == mesh.cell_count() ? mesh : extract_cells(mesh, kept);
}

Dataset as_triangles(const Dataset& surface) {
  const Mesh& mesh = std::get<Mesh>(surface.geometry);
  if (mesh.cells.is_uniform() && mesh.cells.uniform_type <= CellType::triangle) return surface;
  const MadeCells made = triangulate(mesh, !surface.cell_fields.empty());
  Dataset result{Mesh{mesh.points, made.cells, true}, surface.point_fields,
                 gather_tuples(surface.cell_fields, made.sources), surface.global_fields};
  adapt_roles(result.cell_fields);
  return result;
}

Dataset surface(const Dataset& dataset, const SurfaceOptions& options) {
  Dataset input = dataset;
  if (const Extent* extent = extent_of(input.geometry); extent && extent->dimension() < 3) {
    input = extent->point_count() > 1 ? as_mesh(input, unaligned_cell_type(input.geometry))
                                      : as_mesh(input);
  } else if (input.point_count() == 0) {
    input = as_mesh(input);
  }
  const BitField visible = visible_cells(input);
  const BitField shown = combine_bits(visible, BitOperation::first_only, duplicate_cells(input));
  const auto* mesh = std::get_if<Mesh>(&input.geometry);
  const Dataset result = in_surface_order(mesh != nullptr && is_flat_already(*mesh)
                                              ? shown_part(input, shown, options.ids)
                                              : outer_sides(input, visible, shown, options.ids));
  return options.triangles ? as_triangles(result) : result;
}

SLUICE_IMPLEMENT(surface_on, surface);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
