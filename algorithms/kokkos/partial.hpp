#pragma once

#include <sluice/algorithms/generic/fold.hpp>
#include <sluice/algorithms/kokkos/space.hpp>

namespace sluice::on_kokkos::detail {

/// The total of some neighbouring values. Kokkos wants an identity, which our operators need not
/// have, and joins in either order, which a scan's operator need not bear.
template <class T>
struct Partial {
  T total;
  /// Where the values begin; negative if there are none.
  Id first;
};

/// The base of a functor for Kokkos's reduce and scan.
template <class T, class Operator>
struct JoinsPartials {
  using value_type = Partial<T>;

  Returning<T, Operator> operation;

  SLUICE_FUNCTION void init(value_type& partial) const { partial = {T{}, -1}; }

  SLUICE_FUNCTION void join(value_type& target, const value_type& other) const {
    if (other.first < 0) return;
    if (target.first < 0) {
      target = other;
    } else if (target.first < other.first) {
      target.total = operation(target.total, other.total);
    } else {
      target = {operation(other.total, target.total), other.first};
    }
  }

#if KOKKOS_VERSION < 30700
  SLUICE_FUNCTION void join(volatile value_type& target, const volatile value_type& other) const {
    join(const_cast<value_type&>(target), const_cast<const value_type&>(other));
  }
#endif
};

}  // namespace sluice::on_kokkos::detail
