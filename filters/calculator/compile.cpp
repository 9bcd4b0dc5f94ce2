#include <sluice/algorithms/error.hpp>
#include <sluice/data/field_choice.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/filters/calculator/compile.hpp>
#include <sluice/filters/calculator/functions.hpp>

#include <fmt/format.h>

#include <numbers>

namespace sluice {
namespace {

using Step = Expression::Step;
using Kind = Step::Kind;
using Scalar = FormulaGraph::Scalar;
using Tuple = FormulaGraph::Tuple;

bool is_name(const Step& step) {
  return step.kind == Kind::name || step.kind == Kind::quoted_name;
}

/// 0, 1 or 2 for x, y or z in either case; else 3 or more.
std::size_t axis_named(char letter) {
  return std::min(std::string_view("xyz").find(letter), std::string_view("XYZ").find(letter));
}

/// The U of U_X, which is ParaView's name for a component. Any other name is returned whole.
std::string without_axis(const std::string& name) {
  const std::size_t size = name.size();
  const bool has_axis = size > 2 && name[size - 2] == '_' && axis_named(name.back()) < 3;
  return has_axis ? name.substr(0, size - 2) : name;
}

bool fits_float32(double value) {
  return !std::isnormal(value) || (std::abs(value) >= std::numeric_limits<float>::min() &&
                                   std::abs(value) <= std::numeric_limits<float>::max());
}

class Compiler {
 public:
  Compiler(const Expression& expression, const Dataset& dataset)
      : expression_(expression), dataset_(dataset) {}

  Program compile() {
    std::size_t offset = 0;
    try {
      for (const Step& step : expression_.steps()) {
        offset = step.offset;
        if (is_name(step)) settle_association(step.text);
      }
      for (const Step& step : expression_.steps()) {
        offset = step.offset;
        take(step);
      }
      program_.instructions = graph_.instructions_for(stack_.back());
    } catch (const Error& error) {
      throw Error(expression_.pointing_at(offset, error.what()));
    }
    program_.association = association_.value_or(Association::point);
    program_.components = static_cast<int>(stack_.back().size());
    choose_types();
    return program_;
  }

 private:
  /// Where the name is found: at the points, at the cells, at both or at neither.
  std::vector<Association> places_of(const std::string& name) const {
    std::vector<Association> places;
    for (const Association association : {Association::point, Association::cell}) {
      const std::string prefix = association == Association::point ? "point:" : "cell:";
      const Fields& fields = dataset_.fields(association);
      if (find_field(fields, name) != nullptr ||
          (name.starts_with(prefix) && find_field(fields, name.substr(prefix.size())) != nullptr)) {
        places.push_back(association);
      }
    }
    return places;
  }

  std::string field_meant_by(const std::string& name) const {
    const bool is_component = places_of(name).empty() && !places_of(without_axis(name)).empty();
    return is_component ? without_axis(name) : name;
  }

  /// A name that is on both points and cells is taken where the other fields are.
  void settle_association(const std::string& name) {
    const std::vector<Association> places = places_of(field_meant_by(name));
    if (places.size() != 1) return;
    if (association_.value_or(places[0]) != places[0]) {
      throw Error(places[0] == Association::cell
                      ? name + " is a cell field among point fields; use cell-to-point first"
                      : name + " is a point field among cell fields; use point-to-cell first");
    }
    association_ = places[0];
  }

  void take(const Step& step) {
    switch (step.kind) {
      case Kind::number:
        return stack_.push_back({graph_.constant(step.number)});
      case Kind::name:
      case Kind::quoted_name:
        return stack_.push_back(named(step));
      case Kind::call:
      case Kind::chained_call:
        return call(step);
      case Kind::member:
        stack_.back() = {member(stack_.back(), step.text)};
        return;
      case Kind::index: {
        const Tuple indices = joined(step.count);
        stack_.back() = {indexed(stack_.back(), indices)};
        return;
      }
      case Kind::list:
        return stack_.push_back(joined(step.count));
    }
  }

  std::vector<Tuple> pop(int count) {
    std::vector<Tuple> values(stack_.end() - count, stack_.end());
    stack_.resize(stack_.size() - count);
    return values;
  }

  Tuple joined(int count) {
    Tuple all;
    for (const Tuple& part : pop(count)) all.insert(all.end(), part.begin(), part.end());
    return all;
  }

  void call(const Step& step) {
    const FormulaFunction& function = find_formula_function(step.text, step.count);
    const std::vector<Tuple> given = pop(step.count);
    std::vector<Tuple> arguments = given;
    if (step.text.find_first_of("<>=") != std::string::npos) {
      round_like(arguments[0], given[1]);
      round_like(arguments[1], given[0]);
    }
    needs_float64_ |= function.needs_float64;
    stack_.push_back(function.apply(graph_, arguments));
    if (step.kind == Kind::chained_call) stack_.push_back(given[1]);
  }

  /// A number that is compared with a float32 field is rounded as the field's values were, so that
  /// -999.9 matches a no-data value whatever else the expression holds.
  void round_like(Tuple& number, const Tuple& other) {
    const Instruction load = graph_[other[0]];
    const Instruction constant = graph_[number[0]];
    if (number.size() == 1 && constant.operation == Operation::constant &&
        fits_float32(constant.constant) && load.operation == Operation::load &&
        program_.fields[load.field].values.type() == ValueType::float32) {
      number[0] = graph_.constant(static_cast<float>(constant.constant));
    }
  }

  /// A field comes before a coordinate or a constant of its name.
  Tuple named(const Step& step) {
    const std::string name = field_meant_by(step.text);
    const std::vector<Association> places = places_of(name);
    if (places.empty() && step.kind == Kind::name) {
      if (Tuple value = built_in(name); !value.empty()) return value;
    }
    if (name.empty()) throw Error("there is no name between these quotes");
    const std::string prefix = association_ == Association::cell ? "cell:" : "point:";
    const Field field =
        choose_field(dataset_, places.size() == 2 && association_ ? prefix + name : name).field;
    const auto index = static_cast<int>(
        std::ranges::find(program_.fields, field.name, &Field::name) - program_.fields.begin());
    if (index == std::ssize(program_.fields)) program_.fields.push_back(field);
    Tuple tuple;
    for (int component = 0; component < field.components; ++component) {
      tuple.push_back(graph_.load(index, component));
    }
    return name == step.text ? tuple : Tuple{member(tuple, step.text.substr(name.size() + 1))};
  }

  /// Empty if there is none of that name.
  Tuple built_in(const std::string& name) {
    if (name == "pi") return {graph_.constant(std::numbers::pi)};
    if (name == "e") return {graph_.constant(std::numbers::e)};
    if (name == "inf") return {graph_.constant(HUGE_VAL)};
    if (name == "nan") return {graph_.constant(NAN)};
    Tuple tuple;
    for (int axis = 0; axis < 3; ++axis) {
      if (name == "iHat" || name == "jHat" || name == "kHat") {
        tuple.push_back(graph_.constant(name[0] - 'i' == axis ? 1 : 0));
      } else if (name == "coords" || name == std::string(1, "xyz"[axis]) ||
                 name == std::string("coords") + "XYZ"[axis]) {
        tuple.push_back(graph_.coordinate(axis));
        program_.uses_coordinates = true;
      }
    }
    return tuple;
  }

  /// The names that the file gives the components, if the tuple is a whole field.
  std::vector<std::string> component_names(const Tuple& tuple) const {
    const Instruction& first = graph_[tuple[0]];
    if (first.operation != Operation::load) return {};
    const Field& field = program_.fields[first.field];
    for (int component = 0; component < std::ssize(tuple); ++component) {
      const Instruction& load = graph_[tuple[component]];
      const bool is_own = load.operation == Operation::load && load.field == first.field &&
                          load.component == component;
      if (!is_own) return {};
    }
    return field.component_names.size() == tuple.size() ? field.component_names
                                                        : std::vector<std::string>();
  }

  Scalar member(const Tuple& tuple, const std::string& name) const {
    std::vector<std::string> names = component_names(tuple);
    for (std::size_t component = 0; component < names.size(); ++component) {
      if (lower_case(names[component]) == lower_case(name)) return tuple[component];
    }
    const std::size_t row = axis_named(name.front());
    const std::size_t column = axis_named(name.back());
    if (name.size() == 2 && row < 3 && column < 3) {
      return tensor_entry(tuple, static_cast<int>(row), static_cast<int>(column));
    }
    const bool is_vector = tuple.size() == 2 || tuple.size() == 3;
    if (name.size() == 1 && is_vector && row < tuple.size()) return tuple[row];
    if (tuple.size() == 1) throw Error("this value is a scalar, and has no components");
    std::erase(names, "");
    for (std::size_t axis = 0; is_vector && axis < tuple.size(); ++axis) {
      names.emplace_back(1, "xyz"[axis]);
    }
    if (tuple.size() == 6 || tuple.size() == 9) {
      names.insert(names.end(), {"xx", "xy", "xz", "yx", "yy", "yz", "zx", "zy", "zz"});
    }
    names.push_back(fmt::format("[0] to [{}]", tuple.size() - 1));
    throw Error(unknown_name("component", name, names));
  }

  int index_below(Scalar index, std::size_t limit) const {
    const double value = graph_[index].constant;
    const bool is_valid = graph_[index].operation == Operation::constant && value >= 0 &&
                          value < static_cast<double>(limit) && value == std::floor(value);
    if (!is_valid) throw Error(fmt::format("an index here is a number from 0 to {}", limit - 1));
    return static_cast<int>(value);
  }

  Scalar indexed(const Tuple& tuple, const Tuple& indices) const {
    if (indices.size() == 1) return tuple[index_below(indices[0], tuple.size())];
    if (indices.size() > 2) throw Error("a value takes one index, or a tensor two");
    return tensor_entry(tuple, index_below(indices[0], 3), index_below(indices[1], 3));
  }

  void choose_types() {
    const auto is_float32 = [](const Field& field) {
      return field.values.type() == ValueType::float32;
    };
    const auto has_small_constant = [](const Instruction& instruction) {
      return fits_float32(instruction.constant);
    };
    const bool has_float32_points = program_.association == Association::point &&
                                    !std::holds_alternative<Image>(dataset_.geometry) &&
                                    point_type_of(dataset_.geometry) == ValueType::float32;
    const bool takes_float32 =
        (program_.uses_coordinates ? has_float32_points : !program_.fields.empty()) &&
        std::ranges::all_of(program_.fields, is_float32) &&
        std::ranges::all_of(program_.instructions, has_small_constant);
    if (takes_float32) program_.type = ValueType::float32;
    if (takes_float32 && !needs_float64_) program_.working_type = ValueType::float32;
  }

  const Expression& expression_;
  const Dataset& dataset_;
  FormulaGraph graph_;
  std::vector<Tuple> stack_;
  std::optional<Association> association_;
  bool needs_float64_ = false;
  Program program_;
};

}  // namespace

void check_calls(const Expression& expression) {
  for (const Step& step : expression.steps()) {
    try {
      if (step.kind == Kind::call) find_formula_function(step.text, step.count);
    } catch (const Error& error) {
      throw UsageError(expression.pointing_at(step.offset, error.what()));
    }
  }
}

std::set<std::string> names_in(const Expression& expression) {
  std::set<std::string> names;
  for (const Step& step : expression.steps()) {
    if (is_name(step)) names.insert({step.text, without_axis(step.text)});
  }
  return names;
}

Program compile(const Expression& expression, const Dataset& dataset) {
  return Compiler(expression, dataset).compile();
}

}  // namespace sluice
