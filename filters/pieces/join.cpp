#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/algorithms/error.hpp>
#include <sluice/data/append.hpp>
#include <sluice/filters/common/component_range.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/common/vector.hpp>
#include <sluice/filters/common/weld.hpp>
#include <sluice/filters/pieces/join.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sluice {

using namespace on_cpu;

namespace {

struct NameAt {
  const Id* names;

  std::array<Id, 1> operator()(Id entry) const { return {names[entry]}; }
};

/// The seam points of all parts, one after another, as entries.
class Seams {
 public:
  explicit Seams(const std::vector<Part>& parts) {
    std::vector<AnyArray> names;
    for (const Part& part : parts) {
      names.emplace_back(part.seam_names);
      const PointReader points(std::get<Mesh>(part.data.dataset->geometry).points, cpu());
      for (const Id point : part.seam_points.host()) {
        const Vector& at = positions_.emplace_back(points[point]);
        const double reach = std::sqrt(dot(at, at));
        if (std::isfinite(reach)) tolerance_ = std::max(tolerance_, 1e-6 * reach);
      }
    }
    const Array<Id> all = concatenate(std::span(names)).as<Id>();
    first_of_name_ = weld<Id>(all.size(), NameAt{read(all)}).groups;
    new_ids_.resize(positions_.size());
  }

  /// Drops the next part's points that came before. Its cells then refer to those by negative ids,
  /// which come right when the `earlier_points` that are left are put before its own.
  void weld_next(Part& part, Id earlier_points, ValueType id_type) {
    Dataset& dataset = *part.data.dataset;
    const std::span<const Id> points = part.seam_points.host();
    const std::span<Id> first = first_of_name_.host_for_writing().subspan(next_entry_);
    BitField kept = all_bits(dataset.point_count()).words;
    Word* words = write(kept);
    for (Id index = 0; index < std::ssize(points); ++index) {
      const Vector apart = positions_[next_entry_ + index] - positions_[first[index]];
      if (dot(apart, apart) > tolerance_ * tolerance_) {
        first[index] = next_entry_ + index;
        ++misplaced;
      }
      const bool is_repeat = first[index] != next_entry_ + index;
      if (is_repeat) words[points[index] >> 6] &= ~(Word{1} << (points[index] & 63));
    }
    const RankedBits survivors = rank_bits(kept);
    const RankedBits::View ranks = read(survivors);
    for (Id index = 0; index < std::ssize(points); ++index) {
      new_ids_[next_entry_ + index] = ranks.test(points[index])
                                          ? earlier_points + ranks.rank(points[index])
                                          : new_ids_[first[index]];
    }
    if (survivors.count() < dataset.point_count()) {
      renumber(dataset, survivors, points, earlier_points, id_type);
    }
    next_entry_ += std::ssize(points);
  }

  Id misplaced = 0;

 private:
  void renumber(Dataset& dataset, const RankedBits& survivors, std::span<const Id> seam_points,
                Id earlier_points, ValueType id_type) const {
    const RankedBits::View ranks = read(survivors);
    Array<Id> old_to_new(dataset.point_count());
    Id* new_id = write(old_to_new);
    for_each("renumber", old_to_new.size(), [=](Id point) { new_id[point] = ranks.rank(point); });
    for (Id index = 0; index < std::ssize(seam_points); ++index) {
      new_id[seam_points[index]] = new_ids_[next_entry_ + index] - earlier_points;
    }
    Mesh& mesh = std::get<Mesh>(dataset.geometry);
    if (id_type == ValueType::int64) {
      mesh.cells.connectivity = ids_as(id_type, mesh.cells.connectivity);
      if (!mesh.cells.is_uniform()) mesh.cells.offsets = ids_as(id_type, mesh.cells.offsets);
    }
    mesh.cells = renumbered(mesh.cells, ids_as(mesh.cells.index_type(), old_to_new));
    mesh.points = compact(mesh.points, 3, {survivors});
    dataset.point_fields = compact(dataset.point_fields, {survivors});
  }

  std::vector<Vector> positions_;
  double tolerance_ = 0;
  Array<Id> first_of_name_;
  /// In the whole.
  std::vector<Id> new_ids_;
  Id next_entry_ = 0;
};

/// One empty part stays if all are, for the sake of its fields.
void drop_empty_parts(std::vector<Part>& parts) {
  const auto is_empty = [](const Part& part) { return part.data.dataset->point_count() == 0; };
  if (std::ranges::all_of(parts, is_empty)) return parts.resize(std::min<Id>(std::ssize(parts), 1));
  std::erase_if(parts, is_empty);
}

std::vector<Dataset> datasets_of(std::vector<Part> parts) {
  std::vector<Dataset> datasets;
  datasets.reserve(parts.size());
  for (Part& part : parts) datasets.push_back(std::move(*part.data.dataset));
  return datasets;
}

}  // namespace

WeldedParts weld_parts(std::vector<Part> parts) {
  drop_empty_parts(parts);
  Id misplaced = 0;
  if (std::ranges::any_of(parts, [](const Part& part) { return !part.seam_points.empty(); })) {
    Id most_points = 0;
    for (const Part& part : parts) most_points += part.data.dataset->point_count();
    Seams seams(parts);
    Id points = 0;
    for (Part& part : parts) {
      seams.weld_next(part, points, index_type_for(most_points));
      points += part.data.dataset->point_count();
    }
    misplaced = seams.misplaced;
  }
  auto [mesh, left_out] = append(datasets_of(std::move(parts)));
  return {std::move(mesh), std::move(left_out), misplaced};
}

void remark_on_fields(const std::vector<std::string>& left_out, const NoteSink& note) {
  if (left_out.empty() || !note) return;
  note(fmt::format("left out '{}': not every piece has that field", fmt::join(left_out, "', '")));
}

void overlay(Block& whole, Block part) {
  if (!part.name.empty()) whole.name = std::move(part.name);
  if (part.dataset) whole.dataset = std::move(part.dataset);
  whole.children.resize(std::max(whole.children.size(), part.children.size()));
  for (std::size_t child = 0; child < part.children.size(); ++child) {
    overlay(whole.children[child], std::move(part.children[child]));
  }
}

Block DivisionBase::join(std::vector<Part> parts, const NoteSink& note) const {
  if (cut() == Cut::blocks) {
    Block whole;
    for (Part& part : parts) overlay(whole, std::move(part.data));
    return whole;
  }
  drop_empty_parts(parts);
  if (cut() == Cut::slabs && extent_of(parts[0].data.dataset->geometry) != nullptr) {
    Dataset grid = assemble_grid(datasets_of(std::move(parts))).dataset;
    if (auto* image = std::get_if<Image>(&grid.geometry)) image->whole.reset();
    return {.dataset = std::move(grid)};
  }
  auto [mesh, left_out, misplaced] = weld_parts(std::move(parts));
  if (misplaced > 0) {
    throw Error("its pieces do not fit together; a filter declares too few ghost layers");
  }
  remark_on_fields(left_out, note);
  return {.dataset = std::move(mesh)};
}

std::vector<Number> DivisionBase::extremes(const Dataset& block, const ChosenField& chosen,
                                           const Device& device) const {
  const std::optional<ValueRange> range = range_of_components(block, chosen, device);
  return range ? std::vector{range->min, range->max} : std::vector<Number>();
}

}  // namespace sluice
