#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/block_fields.hpp>
#include <sluice/dataflow/field_requests.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace sluice::detail {
namespace {

constexpr std::array associations{Association::point, Association::cell};

std::string qualified(Association association, const std::string& name) {
  return (association == Association::point ? "point:" : "cell:") + name;
}

bool is_named(Association association, const Field& field, const std::string& name) {
  return field.name == name ||
         (name.ends_with(field.name) && qualified(association, field.name) == name);
}

/// Every field that some block has, for the checks that list the choices.
Dataset all_fields_of(Datasets blocks) {
  Dataset all;
  const auto add = [](Fields& into, const Fields& from) {
    for (const Field& field : from) {
      if (find_field(into, field.name) == nullptr) into.push_back(field);
    }
  };
  for (const Dataset* block : blocks) {
    add(all.point_fields, block->point_fields);
    add(all.cell_fields, block->cell_fields);
  }
  return all;
}

std::optional<std::string> default_of(const Dataset& block) {
  try {
    const ChosenField chosen = choose_field(block, "");
    return qualified(chosen.association, chosen.field.name);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

BlockFields::BlockFields(const PlannedNode& planned, Datasets blocks, const FieldNames& wanted,
                         bool may_lack_fields, bool other_blocks)
    : planned_(planned), wanted_(wanted), listed_(carry_of(planned)) {
  if (blocks.empty()) return;
  try {
    settle_field(blocks, may_lack_fields, other_blocks);
    if (listed_.names && (may_lack_fields || !other_blocks))
      keep_fields(all_fields_of(blocks), listed_);
  } catch (const Error&) {
    if (may_lack_fields) throw NeedsEveryField{};
    throw;
  }
}

void BlockFields::settle_field(Datasets blocks, bool may_lack_fields, bool other_blocks) {
  const std::optional<std::string> named = field_of(planned_);
  if (!named) return;
  field_ = *named;
  if (blocks.size() == 1 && !other_blocks) {
    choose_field(*blocks.front(), field_);
    return;
  }
  uses_field_ = true;
  if (field_.empty()) field_ = common_default(blocks, may_lack_fields);
  const Dataset all = all_fields_of(blocks);
  const bool lacks_field = field_.empty() ? all.point_fields.empty() && all.cell_fields.empty()
                                          : !detail::has_field(all, field_);
  if (!other_blocks || may_lack_fields || !lacks_field) choose_field(all, field_);
}

/// Empty if no block has a default field.
std::string BlockFields::common_default(Datasets blocks, bool may_lack_fields) const {
  std::string common;
  for (const Dataset* block : blocks) {
    const std::optional<std::string> own = default_of(*block);
    if (!own && may_lack_fields && block->point_count() > 0) throw NeedsEveryField{};
    if (!own || *own == common) continue;
    if (!common.empty()) {
      throw Error(fmt::format(
          "name a field, since the default is {} in one block and {} in another", common, *own));
    }
    common = *own;
  }
  return common;
}

std::any BlockFields::options() const {
  std::any options = planned_.options;
  if (uses_field_) parameter_of_kind(*planned_.type, ParameterKind::field)->assign(options, field_);
  return options;
}

bool BlockFields::has_field(const Dataset& block) const {
  return !uses_field_ || (!field_.empty() && detail::has_field(block, field_));
}

void BlockFields::narrow_carry(std::any& options, const Dataset& block) const {
  const Parameter* carry = parameter_of_kind(*planned_.type, ParameterKind::field_names);
  if (carry == nullptr || (!listed_.names && !wanted_.names)) return;

  // The output's default field is the input's active one, or the one that the filter makes active.
  // Where neither need be there, it depends on which fields there are, so all stay.
  const bool wants_default = wants_default_field(wanted_);
  const bool wants_all = wants_default && (listed_.names || !has_active_scalars(block));
  Value::List carried;
  for (const Association association : associations) {
    for (const Field& field : block.fields(association)) {
      const bool may_be_default =
          field.role == Role::scalars || is_named(association, field, field_);
      const bool is_wanted = wants_all || wanted_.contains(association, field.name) ||
                             (wants_default && may_be_default);
      if (is_wanted && listed_.contains(association, field.name)) {
        carried.emplace_back(qualified(association, field.name));
      }
    }
  }
  carry->assign(options, carried);
}

bool has_field(const Dataset& block, const std::string& name) {
  if (name.empty()) return default_of(block).has_value();
  return std::ranges::any_of(associations, [&](Association association) {
    return std::ranges::any_of(block.fields(association), [&](const Field& field) {
      return is_named(association, field, name);
    });
  });
}

bool has_active_scalars(const Dataset& dataset) {
  return find_field(dataset.point_fields, Role::scalars) != nullptr ||
         find_field(dataset.cell_fields, Role::scalars) != nullptr;
}

}  // namespace sluice::detail
