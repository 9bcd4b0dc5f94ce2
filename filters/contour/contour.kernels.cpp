// Classifies the samples for all isovalues at once, contours each, and joins them into a surface.

#include <sluice/algorithms/for_each.hpp>
#include <sluice/filters/common/grid.hpp>
#include <sluice/filters/common/query.hpp>
#include <sluice/filters/common/roles.hpp>
#include <sluice/filters/common/scalars.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/contour/contour_kernels.hpp>
#include <sluice/filters/contour/heights.hpp>
#include <sluice/filters/contour/level_set.hpp>
#include <sluice/filters/contour/linearize.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

using LevelSets = std::vector<LevelSet>;

/// Reads the field once for each 16 isovalues, whose bits together take as much room as float32s.
LevelSets contour_each(std::span<const Number> values,
                       FunctionRef<Classified(const Query&)> classify,
                       FunctionRef<LevelSet(const Level&)> contour_one) {
  LevelSets sets;
  while (!values.empty()) {
    const auto batch = values.first(std::min<std::size_t>(values.size(), most_intervals / 2));
    values = values.subspan(batch.size());
    Query query{.group_size = 2};
    for (const Number value : batch) {
      query.tests.push_back({.low = value, .finite_only = true});
      query.tests.push_back({.high = value, .finite_only = true});
    }
    Classified samples = classify(query);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      sets.push_back(contour_one({batch[i], std::move(samples.passing[2 * i]),
                                  std::move(samples.passing[2 * i + 1]), samples.candidates}));
    }
  }
  return sets;
}

/// `source` becomes the dataset that the level sets' stencils and source cells refer to.
LevelSets contour_cells(Dataset& source, const ChosenField& chosen, AnyArray scalars,
                        const ContourOptions& options, const Extras& extras) {
  IndexUse index = options.index;
  CellTypeSet types = cell_types_of(std::get<Mesh>(source.geometry).cells);
  require_subdivision(types, "contour");
  if (needs_linearizing(types)) {
    const auto [lowest, highest] = std::ranges::minmax(options.values);
    const ScalarMesh linear = linearize({source, scalars}, {lowest, highest}, chosen.field.name);
    source = linear.dataset;
    scalars = linear.scalars;
    types = cell_types_of(std::get<Mesh>(source.geometry).cells);
    index = IndexUse::off;  // These cells are made anew for each query.
  }
  const Mesh& mesh = std::get<Mesh>(source.geometry);
  const BitField hidden = hidden_cells(source);
  return contour_each(
      options.values,
      [&](const Query& query) { return classify_mesh(chosen, scalars, mesh.cells, query, index); },
      [&](const Level& level) {
        return contour_mesh(mesh, types, scalars, hidden, level, extras);
      });
}

LevelSets contour_lattice(const Dataset& grid, const ChosenField& chosen, const AnyArray& scalars,
                          const ContourOptions& options, const Extras& extras) {
  const Lattice lattice(*extent_of(grid.geometry));
  const HiddenGridCells hidden(grid);
  return contour_each(
      options.values,
      [&](const Query& query) {
        return classify_grid(chosen, scalars, lattice, query, options.index);
      },
      [&](const Level& level) {
        return contour_grid(grid.geometry, scalars, hidden, level, extras);
      });
}

AnyArray join(const LevelSets& sets, FunctionRef<AnyArray(const LevelSet&)> part_of) {
  std::vector<AnyArray> parts;
  for (const LevelSet& set : sets) parts.push_back(part_of(set));
  return concatenate(parts);
}

template <class Index>
void copy_shifted(const Array<Index>& ids, Id shift, Index* out) {
  const Index* in = read(ids);
  for_each({"shift ids", 8 * Kernel::default_grain}, ids.size(),
           [=] SLUICE_WORKLET(Id i) { out[i] = static_cast<Index>(in[i] + shift); });
}

/// The types and offsets of `counts` vertices, lines and triangles.
template <class Index>
Cells mixed_cells(const std::array<Id, 3>& counts, const Array<Index>& connectivity) {
  const Id first_line = counts[0];
  const Id first_triangle = first_line + counts[1];
  const Id count = first_triangle + counts[2];
  Array<std::uint8_t> type_array(count);
  Array<Index> offset_array(count + 1);
  std::uint8_t* types = write(type_array);
  Index* offsets = write(offset_array);
  for_each("list cells", count + 1, [=] SLUICE_WORKLET(Id cell) {
    offsets[cell] = static_cast<Index>(cell + std::max<Id>(cell - first_line, 0) +
                                       std::max<Id>(cell - first_triangle, 0));
    const CellType type = cell < first_line       ? CellType::vertex
                          : cell < first_triangle ? CellType::line
                                                  : CellType::triangle;
    if (cell < count) types[cell] = static_cast<std::uint8_t>(type);
  });
  return Cells::mixed(type_array, offset_array, connectivity);
}

/// A surface has all its vertices first, then its lines, and then its triangles.
template <class Index>
Array<Index> join_connectivity(const LevelSets& sets, Id size) {
  Array<Index> connectivity(size);
  Id done = 0;
  for (int kind = 0; kind < 3; ++kind) {
    Id first_point = 0;
    for (const LevelSet& set : sets) {
      const auto ids =
          ids_as(value_type_of<Index>, set.primitives[kind].connectivity).template as<Index>();
      if (ids.size() == size && first_point == 0) return ids;
      if (!ids.empty()) copy_shifted(ids, first_point, write(connectivity) + done);
      done += ids.size();
      first_point += set.points.size() / 3;
    }
  }
  return connectivity;
}

Cells join_cells(const LevelSets& sets, Id point_count) {
  std::array<Id, 3> counts{};
  for (const LevelSet& set : sets) {
    for (int kind = 0; kind < 3; ++kind)
      counts[kind] += set.primitives[kind].connectivity.size() / (kind + 1);
  }
  const Id size = counts[0] + 2 * counts[1] + 3 * counts[2];
  const bool is_mixed = std::ranges::count(counts, 0) < 2;
  return with_index_type(index_type_for(is_mixed ? size : point_count), [&]<class Index>() {
    const Array<Index> connectivity = join_connectivity<Index>(sets, size);
    if (is_mixed) return mixed_cells(counts, connectivity);
    if (counts[0] > 0) return Cells::uniform(CellType::vertex, 1, connectivity);
    return counts[1] > 0 ? Cells::uniform(CellType::line, 2, connectivity)
                         : Cells::uniform(CellType::triangle, 3, connectivity);
  });
}

template <class Real>
void fill_with(Real value, Id count, Real* out) {
  for_each({"isovalues", 16 * Kernel::default_grain}, count,
           [=] SLUICE_WORKLET(Id i) { out[i] = value; });
}

/// The contoured field on the contour. For integers it is float64, which holds the value as given.
AnyArray isovalues(const LevelSets& sets, std::span<const Number> values, ValueType field_type,
                   Id point_count) {
  return with_real_type(field_type, [&]<class Real>() -> AnyArray {
    Array<Real> result(point_count);
    Real* out = write(result);
    for (std::size_t i = 0; i < sets.size(); ++i) {
      const Id count = sets[i].points.size() / 3;
      fill_with(static_cast<Real>(values[i]), count, out);
      out += count;
    }
    return result;
  });
}

Dataset contour(const Dataset& input, const ChosenField& chosen, const ContourOptions& options) {
  Dataset source = input.point_count() <= 1 ? as_mesh(input) : input;
  // A scalar field's own contour holds the isovalue, and needs no interpolation.
  const auto own = std::ranges::find(source.point_fields, chosen.field.name, &Field::name);
  const auto own_place = own - source.point_fields.begin();
  const bool carries_isovalue = own != source.point_fields.end() && chosen.field.components == 1 &&
                                chosen.component.kind == Component::Kind::index &&
                                own->name != ghost::field_name;
  if (carries_isovalue) source.point_fields.erase(own);

  const Extras extras{!source.point_fields.empty(), !source.cell_fields.empty(), options.normals};
  const AnyArray scalars = scalars_of(chosen.field, chosen.component);
  const LevelSets sets = extent_of(source.geometry) != nullptr
                             ? contour_lattice(source, chosen, scalars, options, extras)
                             : contour_cells(source, chosen, scalars, options, extras);

  const AnyArray points = join(sets, [](const LevelSet& set) { return set.points; });
  const AnyArray terms =
      join(sets, [](const LevelSet& set) { return Array<Id>(set.stencils.terms.buffer()); });
  std::array<AnyArray, 3> source_cells;
  for (int kind = 0; kind < 3; ++kind) {
    source_cells[kind] =
        join(sets, [&](const LevelSet& set) { return set.primitives[kind].source_cells; });
  }
  Dataset result{
      Mesh{points, join_cells(sets, points.size() / 3), true},
      interpolate(source.point_fields, {Array<Stencils::Term>(terms.buffer())}, chosen.field.name),
      gather_tuples(source.cell_fields, concatenate(source_cells)), input.global_fields};
  if (carries_isovalue) {
    result.point_fields.insert(result.point_fields.begin() + own_place,
                               chosen.field.with_values(isovalues(
                                   sets, options.values, scalars.type(), result.point_count())));
  }
  adapt_roles(result.point_fields);
  adapt_roles(result.cell_fields);
  if (options.normals) {
    set_field(
        result.point_fields,
        {"Normals", join(sets, [](const LevelSet& set) { return set.normals; }), 3, Role::normals});
  }
  return result;
}

SLUICE_IMPLEMENT(contour_on, contour);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
