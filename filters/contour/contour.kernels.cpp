// Classifies the samples for all isovalues at once, contours each, and joins them into a surface.

#include <sluice/algorithms/for_each.hpp>
#include <sluice/filters/common/grid.hpp>
#include <sluice/filters/common/query.hpp>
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

/// Caps need the bits of all samples, and an index gives only those near the contour.
IndexUse index_use(const ContourOptions& options) {
  return options.caps ? IndexUse::off : options.index;
}

/// `source` and `scalars` become those that the level sets' stencils and source cells refer to.
LevelSets contour_cells(Dataset& source, const ChosenField& chosen, AnyArray& scalars,
                        const ContourOptions& options, const Extras& extras) {
  IndexUse index = index_use(options);
  CellTypeSet types = cell_types_of(std::get<Mesh>(source.geometry).cells);
  require_subdivision(types, "contour");
  if (needs_linearizing(types)) {
    const auto [lowest, highest] = std::ranges::minmax(options.values);
    const ScalarMesh linear = linearize(
        {source, scalars}, {lowest, options.caps ? Bounds{}.high : highest}, chosen.field.name);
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
        LevelSet set = contour_mesh(mesh, types, scalars, hidden, level, extras);
        if (options.caps) add_caps(source, scalars, level, extras, set);
        return set;
      });
}

LevelSets contour_lattice(const Dataset& grid, const ChosenField& chosen, const AnyArray& scalars,
                          const ContourOptions& options, const Extras& extras) {
  const Lattice lattice(*extent_of(grid.geometry));
  const HiddenGridCells hidden(grid);
  return contour_each(
      options.values,
      [&](const Query& query) {
        return classify_grid(chosen, scalars, lattice, query, index_use(options));
      },
      [&](const Level& level) {
        LevelSet set = contour_grid(grid.geometry, scalars, hidden, level, extras);
        if (options.caps) add_caps(grid, scalars, level, extras, set);
        return set;
      });
}

template <class Real>
void fill_with(Real value, Id count, Real* out) {
  for_each({"isovalues", 16 * Kernel::default_grain}, count,
           [=] SLUICE_WORKLET(Id i) { out[i] = value; });
}

/// The corners of caps are the input's own points, and keep their values.
template <class Real>
void restore_corners(const Stencils& stencils, const AnyArray& scalars, Real* out) {
  const Heights halves(scalars, 0, this_device());
  const Stencils::Term* terms = read(stencils.terms);
  for_each("cap values", stencils.count(), [=] SLUICE_WORKLET(Id i) {
    const Id point = terms[2 * i].point;
    if (point == terms[2 * i + 1].point) out[i] = static_cast<Real>(2 * halves[point]);
  });
}

/// The contoured field on the contour. For integers it is float64, which holds the value as given.
AnyArray isovalues(const LevelSets& sets, const ContourOptions& options, const AnyArray& scalars,
                   Id point_count) {
  return with_real_type(scalars.type(), [&]<class Real>() -> AnyArray {
    Array<Real> result(point_count);
    Real* out = write(result);
    for (std::size_t i = 0; i < sets.size(); ++i) {
      const Id count = sets[i].points.size() / 3;
      fill_with(static_cast<Real>(options.values[i]), count, out);
      if (options.caps) restore_corners(sets[i].stencils, scalars, out);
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

  const Extras extras{!source.point_fields.empty() || options.caps, !source.cell_fields.empty(),
                      options.normals};
  AnyArray scalars = scalars_of(chosen.field, chosen.component);
  const LevelSets sets = extent_of(source.geometry) != nullptr
                             ? contour_lattice(source, chosen, scalars, options, extras)
                             : contour_cells(source, chosen, scalars, options, extras);

  Dataset result = join_level_sets(source, sets, chosen.field.name);
  result.global_fields = input.global_fields;
  if (carries_isovalue) {
    result.point_fields.insert(
        result.point_fields.begin() + own_place,
        chosen.field.with_values(isovalues(sets, options, scalars, result.point_count())));
  }
  if (options.normals) {
    std::vector<AnyArray> normals;
    for (const LevelSet& set : sets) normals.push_back(set.normals);
    set_field(result.point_fields, {"Normals", concatenate(normals), 3, Role::normals});
  }
  return result;
}

SLUICE_IMPLEMENT(contour_on, contour);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
