#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/filters/common/counted_values.hpp>
#include <sluice/render/colouring.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

namespace sluice::render {
namespace {

std::string qualified_name(Association association, const std::string& name) {
  return (association == Association::point ? "point:" : "cell:") + name;
}

const FieldContents* find_contents(const Outcome& node, Association association,
                                   const std::string& name) {
  if (node.contents == nullptr) return nullptr;
  const auto& fields =
      association == Association::point ? node.contents->point_fields : node.contents->cell_fields;
  const auto found = std::ranges::find(fields, name, &FieldContents::name);
  return found == fields.end() ? nullptr : &*found;
}

/// How likely the field is to be what the user wants to see; below 0 if not at all.
int appeal_of(const Field& field, Association association, const Outcome& node,
              const Outcome& input, const std::optional<Colouring>& inherited) {
  const bool is_bookkeeping =
      field.name.starts_with("vtk") || (field.role >= Role::normals && field.role != Role::tensors);
  if (field.holds_strings() || (is_bookkeeping && field.role != Role::scalars)) return -1;
  const Extremes& range = find_contents(node, association, field.name)->range;
  const bool is_new = input.contents != nullptr &&
                      find_contents(input, Association::point, field.name) == nullptr &&
                      find_contents(input, Association::cell, field.name) == nullptr;
  // What is made of a node with a solid colour has one too.
  if (input.contents != nullptr && !inherited && !is_new) return -1;
  const bool is_label =
      field.name == "id" || field.name.ends_with("Id") || field.name.ends_with("_id");
  const bool is_inherited = inherited && inherited->field == field.name;
  const bool is_real = is_floating(field.values.type()) || holds_colours(field);
  // A series keeps to one field, though it be constant at some steps.
  const bool varies = node.is_series || range.min < range.max;
  return 128 * is_new + 64 * is_inherited +
         32 * (is_inherited && inherited->association == association) + 16 * varies +
         8 * (field.role == Role::scalars && !is_label) + 4 * is_real +
         2 * (field.components <= 4) + (association == Association::point);
}

/// Empty if no field is worth showing.
std::string most_appealing(const Outcome& node, const Outcome& input,
                           const std::optional<Colouring>& inherited) {
  std::string best;
  int best_appeal = -1;
  for (const Dataset* leaf : node.mesh()->leaves()) {
    for (const Association association : {Association::point, Association::cell}) {
      for (const Field& field : leaf->fields(association)) {
        const int appeal = appeal_of(field, association, node, input, inherited);
        if (appeal <= best_appeal) continue;
        best = qualified_name(association, field.name);
        best_appeal = appeal;
      }
    }
  }
  return best;
}

/// No value if the dataset lacks the field, or that part of it.
std::optional<ChosenField> chosen_in(const Dataset& dataset, const Colouring& colouring) {
  const Field* field = find_field(dataset.fields(colouring.association), colouring.field);
  if (field == nullptr || field->holds_strings() ||
      colouring.component.index >= field->components) {
    return std::nullopt;
  }
  return ChosenField{*field, colouring.association, colouring.component};
}

/// Calls `take(first, values)` from several threads, for runs that cover the array.
void for_runs_of_doubles(const AnyArray& array,
                         FunctionRef<void(Id, std::span<const double>)> take) {
  with_value_type(array.type(), [&]<class T>() {
    const T* values = array.as<T>().read(cpu());
    for_each_chunk("colour", array.size(), [&](Id begin, Id end) {
      std::array<double, 512> run;
      for (Id first = begin; first < end; first += std::ssize(run)) {
        const Id count = std::min<Id>(end - first, run.size());
        std::copy_n(values + first, count, run.begin());
        take(first, std::span(run).first(count));
      }
    });
  });
}

FieldSpan span_of(const Block& blocks, const Colouring& colouring) {
  FieldSpan span;
  std::mutex mutex;
  for (const Dataset* leaf : blocks.leaves()) {
    const std::optional<ChosenField> chosen = chosen_in(*leaf, colouring);
    if (!chosen) continue;
    const CountedValues values = counted_values(*leaf, *chosen, cpu());
    if (const auto range = finite_range(values, cpu())) span.all.include({range->min, range->max});
    if (!colouring.scale.is_logarithmic) continue;
    for_runs_of_doubles(values.values, [&](Id, std::span<const double> run) {
      double least = HUGE_VAL;
      for (const double value : run) least = value > 0 ? std::min(least, value) : least;
      const std::scoped_lock lock(mutex);
      if (least < span.least_positive.value_or(HUGE_VAL)) span.least_positive = least;
    });
  }
  return span;
}

/// Interpolation may round a value to just outside the range that it came from.
bool nearly_holds(const Extremes& outer, const Extremes& inner) {
  const Number slack = 1e-6 * (std::abs(outer.min) + std::abs(outer.max));
  return !outer.empty() && inner.min >= outer.min - slack && inner.max <= outer.max + slack;
}

std::string title_of(const ChosenField& chosen) {
  if (chosen.field.components == 1) return chosen.field.name;
  const bool is_one = chosen.component.kind == Component::Kind::index;
  return fmt::format("{} ({})", chosen.field.name,
                     is_one ? component_name(chosen.field, chosen.component.index) : "magnitude");
}

void fit_scale(Colouring& colouring, const FieldSpan& span, const Look& look) {
  Scale& scale = colouring.scale;
  if (look.range) {
    scale.low = (*look.range)[0];
    scale.high = (*look.range)[1];
  } else if (!span.all.empty()) {
    scale.low = static_cast<double>(span.all.min);
    scale.high = static_cast<double>(span.all.max);
  }
  if (!scale.is_logarithmic || scale.low > 0) return;
  if (!span.least_positive || *span.least_positive > scale.high) {
    throw Error(fmt::format("a log scale needs values above 0, and {} has none{}", colouring.title,
                            look.range ? " in the range" : ""));
  }
  scale.low = *span.least_positive;
}

}  // namespace

bool holds_colours(const Field& field) {
  return field.values.type() == ValueType::uint8 &&
         (field.components == 3 || field.components == 4);
}

std::string component_name(const Field& field, int component) {
  if (component < std::ssize(field.component_names) && !field.component_names[component].empty()) {
    return field.component_names[component];
  }
  return field.components <= 3 && !holds_colours(field) ? std::string(1, "xyz"[component])
                                                        : std::to_string(component);
}

ChosenField choose_among(const Block& blocks, const std::string& name, Component component) {
  const std::vector<const Dataset*> leaves = blocks.leaves();
  for (const Dataset* leaf : leaves) {
    try {
      return choose_field(*leaf, name, component);
    } catch (const Error&) {
      continue;
    }
  }
  return choose_field(leaves.empty() ? Dataset{} : *leaves.front(), name, component);
}

Scale range_among(const Block& blocks, const std::string& name, Component component) {
  const ChosenField chosen = choose_among(blocks, name, component);
  Colouring colouring{chosen.field.name, chosen.association, chosen.component};
  fit_scale(colouring, span_of(blocks, colouring), {});
  return colouring.scale;
}

std::optional<Colouring> choose_colouring(const Outcome& node, const Look& look,
                                          const Outcome& input,
                                          const std::optional<Colouring>& inherited,
                                          Memo<FieldSpan>& spans) {
  const std::string name =
      look.colour_by.empty() ? most_appealing(node, input, inherited) : look.colour_by;
  if (name.empty() || name == "none") return std::nullopt;
  ChosenField chosen = choose_among(*node.mesh(), name, look.component);
  const bool is_automatic = look.component.kind == Component::Kind::automatic;
  const bool has_same_field = inherited && inherited->field == chosen.field.name &&
                              inherited->component.index < chosen.field.components;
  if (is_automatic && has_same_field && chosen.field.components > 1) {
    chosen.component = inherited->component;
  }
  const bool follows = has_same_field && inherited->component == chosen.component;
  Colouring colouring{
      .field = chosen.field.name,
      .association = chosen.association,
      .component = chosen.component,
      .title = title_of(chosen),
      .map = look.colour_map.value_or(inherited ? inherited->map : ColourMap::viridis),
      .scale = {.is_logarithmic = look.log.value_or(follows && inherited->scale.is_logarithmic)},
      .is_direct =
          is_automatic && holds_colours(chosen.field) && (!follows || inherited->is_direct)};
  colouring.holds_integers =
      !is_floating(chosen.field.values.type()) && chosen.component.kind == Component::Kind::index;
  if (colouring.is_direct) {
    // A volume of colours is drawn by their brightness.
    colouring.scale = {0, 255 * std::sqrt(chosen.field.components)};
    return colouring;
  }

  const std::string key =
      fmt::format("{} {} {} {}", node.version, static_cast<int>(chosen.association),
                  colouring.scale.is_logarithmic, colouring.title);
  const auto span = spans.get(key, [&] { return span_of(*node.mesh(), colouring); });
  colouring.own_values = colouring.scaled_values = span->all;
  if (!look.range && follows && inherited->scale.is_logarithmic == colouring.scale.is_logarithmic &&
      nearly_holds(inherited->scaled_values, span->all)) {
    colouring.scale = inherited->scale;
    colouring.scaled_values = inherited->scaled_values;
  } else {
    fit_scale(colouring, *span, look);
  }
  return colouring;
}

std::optional<Field> shades_of(const Dataset& dataset, const Colouring& colouring, ValueType type) {
  const std::optional<ChosenField> chosen = chosen_in(dataset, colouring);
  if (!chosen) return std::nullopt;
  Field shades{.name = "shade", .role = Role::scalars};
  if (colouring.is_direct && type == ValueType::float32 && holds_colours(chosen->field)) {
    shades.values = chosen->field.values;
    shades.components = chosen->field.components;
    return shades;
  }
  const AnyArray values = counted_values({}, *chosen, cpu()).values;
  shades.values = AnyArray(type, values.size());
  void* const target = shades.values.bytes().write(cpu());
  for_runs_of_doubles(values, [=, scale = colouring.scale](Id first, std::span<const double> run) {
    for (const double value : run) {
      const double shade = scale.fraction_of(value);
      if (type == ValueType::float32) {
        // Not to 0 and 1, or the colours between two points would be stretched.
        static_cast<float*>(target)[first++] = static_cast<float>(std::clamp(shade, -1e3, 1e3));
      } else {
        static_cast<std::uint16_t*>(target)[first++] =
            shade > 0 ? std::min(shade, 1.0) * UINT16_MAX : 0;
      }
    }
  });
  return shades;
}

}  // namespace sluice::render
