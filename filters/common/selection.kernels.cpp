#include <sluice/algorithms/for_each_set_bit.hpp>
#include <sluice/filters/common/selection.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Copies tuples of `Count` units, or of `count` units where Count is 0.
template <class Unit, int Count>
struct TupleCopier {
  const Unit* in;
  Unit* out;
  int count;

  SLUICE_FUNCTION void operator()(Id from, Id to) const {
    const int units = Count > 0 ? Count : count;
    for (int unit = 0; unit < units; ++unit) out[to * units + unit] = in[from * units + unit];
  }
};

/// Calls `move(copier)` to fill a new array of that many tuples.
template <class Move>
AnyArray move_tuples(const AnyArray& values, int components, Id tuples, const Move& move) {
  AnyArray result(values.type(), tuples * components);
  const auto move_as = [&]<class Unit, int Count>() {
    move(TupleCopier<Unit, Count>{read(Array<Unit>(values.buffer())),
                                  write(Array<Unit>(result.buffer())), components});
  };
  const auto move_units = [&]<class Unit>() {
    if (components == 1) return move_as.template operator()<Unit, 1>();
    if constexpr (sizeof(Unit) >= 4) {
      if (components == 3) return move_as.template operator()<Unit, 3>();
    }
    move_as.template operator()<Unit, 0>();
  };
  switch (size_of(values.type())) {
    case 1:
      move_units.template operator()<std::uint8_t>();
      break;
    case 2:
      move_units.template operator()<std::uint16_t>();
      break;
    case 4:
      move_units.template operator()<std::uint32_t>();
      break;
    default:
      move_units.template operator()<std::uint64_t>();
  }
  return result;
}

template <class Copier>
void copy_selected(const Selection& selection, Copier copy) {
  const Id* first_ids = read(selection.first_ids);
  for_each_set_bit("compact", selection.bits, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    const Id first = first_ids ? first_ids[word] : word * word_bits;
    for (const auto [bit, rank] : bits) copy(first + bit, rank);
  });
}

template <class Copier>
void copy_listed(const AnyArray& new_to_old, Copier copy) {
  const bool is_narrow = new_to_old.type() == ValueType::int32;
  const auto* narrow = is_narrow ? read(new_to_old.as<std::int32_t>()) : nullptr;
  const auto* wide = is_narrow ? nullptr : read(new_to_old.as<Id>());
  for_each("gather tuples", new_to_old.size(),
           [=] SLUICE_WORKLET(Id i) { copy(narrow ? narrow[i] : wide[i], i); });
}

template <class Copier>
void copy_all(Id count, Id first_source, Id first_target, Copier copy) {
  for_each({"copy", 16 * Kernel::default_grain}, count,
           [=] SLUICE_WORKLET(Id i) { copy(first_source + i, first_target + i); });
}

}  // namespace

AnyArray compact(const AnyArray& values, int components, const Selection& selection) {
  if (selection.count() * components == values.size()) return values;
  return move_tuples(values, components, selection.count(),
                     [&](auto copier) { copy_selected(selection, copier); });
}

Fields compact(const Fields& fields, const Selection& selection) {
  Fields result = fields;
  for (Field& field : result) field.values = compact(field.values, field.components, selection);
  return result;
}

AnyArray gather_tuples(const AnyArray& values, int components, const AnyArray& new_to_old) {
  return move_tuples(values, components, new_to_old.size(),
                     [&](auto copier) { copy_listed(new_to_old, copier); });
}

Fields gather_tuples(const Fields& fields, const AnyArray& new_to_old) {
  Fields result = fields;
  for (Field& field : result)
    field.values = gather_tuples(field.values, field.components, new_to_old);
  return result;
}

AnyArray slice(const AnyArray& values, Id first, Id size) {
  if (size == values.size()) return values;
  return move_tuples(values, 1, size, [&]<class Copier>(Copier copier) {
    using Unit = std::remove_pointer_t<decltype(copier.out)>;
    copy_all(size, first, 0, TupleCopier<Unit, 1>{copier.in, copier.out, 1});
  });
}

AnyArray concatenate(std::span<const AnyArray> parts) {
  Id size = 0;
  for (const AnyArray& part : parts) size += part.size();
  for (const AnyArray& part : parts) {
    if (part.size() == size) return part;
  }
  return move_tuples(parts.front(), 1, size, [&]<class Copier>(Copier copier) {
    using Unit = std::remove_pointer_t<decltype(copier.out)>;
    Id done = 0;
    for (const AnyArray& part : parts) {
      copy_all(part.size(), 0, done,
               TupleCopier<Unit, 1>{read(Array<Unit>(part.buffer())), copier.out, 1});
      done += part.size();
    }
  });
}

}  // namespace sluice::SLUICE_DEVICE
