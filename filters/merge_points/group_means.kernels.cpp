#include <sluice/algorithms/inputs.hpp>
#include <sluice/algorithms/sort_into_buckets.hpp>
#include <sluice/filters/common/selection.hpp>
#include <sluice/filters/merge_points/point_groups.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace sluice::SLUICE_DEVICE {
namespace {

/// The points of each group in order of id, which fixes the order of every sum.
template <class Index>
using Members = Buckets<Index, Index>;

/// Sums differences from the survivor's value, so that the mean of equal values is that value.
template <class Real, class Index>
struct GroupSums {
  const Real* values;
  int components;
  const Index* points;
  const Index* firsts;

  SLUICE_FUNCTION Real value(Id place, int component) const {
    return values[Id{points[place]} * components + component];
  }

  SLUICE_FUNCTION double base(Id group, int component) const {
    const Real survivor = value(firsts[group], component);
    return std::isfinite(survivor) ? survivor : 0;
  }

  SLUICE_FUNCTION double sum(Id begin, Id end, int component, double base) const {
    double total = 0;
    for (Id place = begin; place < end; ++place) total += value(place, component) - base;
    return total;
  }
};

template <class Real, class Index>
AnyArray means_of(const Field& field, const Members<Index>& members,
                  const Array<Index>& old_to_new) {
  // A large group is summed in pieces, so that it is not left to one thread.
  constexpr Id piece = 1024;
  const int components = field.components;
  const GroupSums<Real, Index> sums{read(field.values.as<Real>()), components, read(members.items),
                                    read(members.firsts)};
  const Index* groups = read(old_to_new);
  const Id pieces = members.items.size() / piece;
  Array<double> piece_sums(pieces * components);
  double* of_piece = write(piece_sums);
  for_each({"sum pieces", 16}, pieces, [=] SLUICE_WORKLET(Id index) {
    const Id begin = index * piece;
    const Id group = groups[sums.points[begin]];
    if (sums.firsts[group + 1] < begin + piece) return;
    for (int component = 0; component < components; ++component) {
      of_piece[index * components + component] =
          sums.sum(begin, begin + piece, component, sums.base(group, component));
    }
  });

  const Id group_count = members.firsts.size() - 1;
  Array<Real> means(group_count * components);
  Real* out = write(means);
  for_each("average groups", group_count, [=] SLUICE_WORKLET(Id group) {
    const Id begin = sums.firsts[group];
    const Id end = sums.firsts[group + 1];
    const Id first_piece = divide_rounding_up(begin, piece);
    const Id end_piece = end / piece;
    const Id head_end = first_piece < end_piece ? first_piece * piece : end;
    const Id tail_begin = first_piece < end_piece ? end_piece * piece : end;
    for (int component = 0; component < components; ++component) {
      const double base = sums.base(group, component);
      double total = sums.sum(begin, head_end, component, base);
      for (Id index = first_piece; index < end_piece; ++index) {
        total += of_piece[index * components + component];
      }
      total += sums.sum(tail_begin, end, component, base);
      const double mean = total == 0 ? base : base + total / static_cast<double>(end - begin);
      // Devices disagree about the bits of a NaN that they work out.
      out[group * components + component] =
          std::isnan(mean) ? std::numeric_limits<Real>::quiet_NaN() : static_cast<Real>(mean);
    }
  });
  return means;
}

template <class Index>
Fields averaged(Fields fields, const PointGroups& groups) {
  const Array<Index> old_to_new = groups.old_to_new.as<Index>();
  const Members<Index> members =
      sort_into_buckets<Index>(old_to_new, groups.survivors.count(), ConvertTo<Index>{});
  for (Field& field : fields) {
    const ValueType type = field.values.type();
    field.values =
        is_floating(type)
            ? with_real_type(
                  type, [&]<class Real>() { return means_of<Real>(field, members, old_to_new); })
            : compact(field.values, field.components, {groups.survivors});
  }
  return fields;
}

}  // namespace

Fields group_means(const Fields& fields, const PointGroups& groups) {
  const bool has_reals = std::ranges::any_of(
      fields, [](const Field& field) { return is_floating(field.values.type()); });
  if (!has_reals || groups.survivors.count() == groups.old_to_new.size()) {
    return compact(fields, {groups.survivors});
  }
  return with_index_type(groups.old_to_new.type(),
                         [&]<class Index>() { return averaged<Index>(fields, groups); });
}

}  // namespace sluice::SLUICE_DEVICE
