#include <sluice/algorithms/sort.hpp>
#include <sluice/filters/common/selection.hpp>
#include <sluice/filters/merge_points/point_groups.hpp>

#include <algorithm>

namespace sluice::SLUICE_DEVICE {
namespace {

/// The points group after group, each in order of id, which fixes the order of every sum.
template <class Index>
struct Members {
  Array<Index> points;
  Array<Index> groups;
  /// Where each group begins, and where the last ends.
  Array<Id> firsts;
};

template <class Index>
Members<Index> list_members(const PointGroups& grouping) {
  const Id count = grouping.old_to_new.size();
  Members<Index> members{Array<Index>(count), Array<Index>(count),
                         Array<Id>(grouping.survivors.count() + 1)};
  const Index* old_to_new = read(grouping.old_to_new.as<Index>());
  Index* points = write(members.points);
  Index* groups = write(members.groups);
  for_each("list members", count, [=] SLUICE_WORKLET(Id point) {
    points[point] = static_cast<Index>(point);
    groups[point] = old_to_new[point];
  });
  sort_by_key(members.groups, members.points);

  groups = write(members.groups);
  Id* firsts = write(members.firsts);
  for_each("bound groups", count, [=] SLUICE_WORKLET(Id place) {
    if (place == 0) firsts[0] = 0;
    if (place + 1 == count || groups[place + 1] != groups[place]) {
      firsts[groups[place] + 1] = place + 1;
    }
  });
  return members;
}

/// Sums differences from the survivor's value, so that the mean of equal values is that value.
template <class Real, class Index>
struct GroupSums {
  const Real* values;
  int components;
  const Index* points;
  const Id* firsts;

  SLUICE_FUNCTION Real value(Id place, int component) const {
    return values[Id{points[place]} * components + component];
  }

  SLUICE_FUNCTION double base(Id group, int component) const {
    const Real survivor = value(firsts[group], component);
    return survivor - survivor == 0 ? survivor : 0;
  }

  SLUICE_FUNCTION double sum(Id begin, Id end, int component, double base) const {
    double total = 0;
    for (Id place = begin; place < end; ++place) total += value(place, component) - base;
    return total;
  }
};

template <class Real, class Index>
AnyArray means_of(const Field& field, const Members<Index>& members) {
  // A large group is summed in pieces, so that it is not left to one thread.
  constexpr Id piece = 1024;
  const int components = field.components;
  const GroupSums<Real, Index> sums{read(field.values.as<Real>()), components, read(members.points),
                                    read(members.firsts)};
  const Index* groups = read(members.groups);
  const Id pieces = members.points.size() / piece;
  Array<double> piece_sums(pieces * components);
  double* of_piece = write(piece_sums);
  for_each({"sum pieces", 16}, pieces, [=] SLUICE_WORKLET(Id index) {
    const Id begin = index * piece;
    if (groups[begin] != groups[begin + piece - 1]) return;
    for (int component = 0; component < components; ++component) {
      of_piece[index * components + component] =
          sums.sum(begin, begin + piece, component, sums.base(groups[begin], component));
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
          mean == mean ? static_cast<Real>(mean) : std::numeric_limits<Real>::quiet_NaN();
    }
  });
  return means;
}

template <class Index>
Fields averaged(Fields fields, const PointGroups& groups) {
  const Members<Index> members = list_members<Index>(groups);
  for (Field& field : fields) {
    const ValueType type = field.values.type();
    field.values =
        is_floating(type)
            ? with_real_type(type, [&]<class Real>() { return means_of<Real>(field, members); })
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
