// Runs a program. A CPU thread takes each instruction for hundreds of tuples at once, so its loops
// are vector code and its registers stay in the cache. A GPU thread has one tuple.

#include <sluice/algorithms/for_each.hpp>
#include <sluice/algorithms/for_each_lane.hpp>
#include <sluice/algorithms/hints.hpp>
#include <sluice/filters/calculator/calculator_kernels.hpp>
#include <sluice/filters/common/grid_points.hpp>
#include <sluice/filters/common/means.hpp>
#include <sluice/filters/common/real_values.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

template <class Real>
constexpr int lanes = is_gpu ? 1 : 2048 / sizeof(Real);

/// The tuples that a thread has in hand.
struct Batch {
  Id first;
  int count;
};

struct FieldValues {
  const void* values;
  ValueType type;
  int components;
};

template <class T, class Real>
SLUICE_FUNCTION void load_strided(const T* in, int stride, int count, Real* out) {
  if (stride == 1) return for_each_lane(count, [=](Id i) { out[i] = static_cast<Real>(in[i]); });
  if constexpr (std::is_same_v<T, float>) {
    if (stride == 3) return for_each_lane(count, [=](Id i) { out[i] = in[3 * i]; });
  }
  for (int lane = 0; lane < count; ++lane) {
    keep_loop_scalar();
    out[lane] = static_cast<Real>(in[Id{lane} * stride]);
  }
}

template <class Real>
SLUICE_FUNCTION void load(const FieldValues& field, int component, Batch batch, Real* out) {
  const auto load_as = [&]<class T>() {
    const T* in = static_cast<const T*>(field.values) + batch.first * field.components + component;
    load_strided(in, field.components, batch.count, out);
  };
  if constexpr (std::is_same_v<Real, float>) {
    load_as.template operator()<float>();
  } else {
    with_value_type(field.type, load_as);
  }
}

template <class T, class Real>
SLUICE_FUNCTION void store(const Real* in, int stride, int count, T* __restrict out) {
  if (stride == 1) return for_each_lane(count, [=](Id i) { out[i] = stored_as<T>(in[i]); });
  for (int lane = 0; lane < count; ++lane) out[Id{lane} * stride] = stored_as<T>(in[lane]);
}

/// Explicit points are loaded like a field, and those of other grids worked out row by row.
struct Coordinates {
  FieldValues listed;
  GridPoints::View grid;
  Divider by_i{1};
  Divider by_j{1};

  template <class Real>
  SLUICE_FUNCTION void get(int axis, Batch batch, Real* __restrict out) const {
    if (listed.values != nullptr) return load(listed, axis, batch, out);
    const GridPoints::View points = grid;
    for (int lane = 0; lane < batch.count;) {
      const auto [row, first] = by_i(batch.first + lane);
      const auto [k, j] = by_j(row);
      const Id end = std::min<Id>(first + batch.count - lane, by_i.divisor());
      for (Id i = first; i < end; ++i) {
        const Vector at = points.position(i, j, k, 0);
        out[lane++] = static_cast<Real>(axis == 0 ? at.x : axis == 1 ? at.y : at.z);
      }
    }
  }
};

/// Applies an operation to whole registers.
template <class Real>
struct OnRegisters {
  const Real* a;
  const Real* b;
  const Real* c;
  Real* target;

  template <class Function>
  SLUICE_FUNCTION void operator()(const Function& function) const {
    each_lane(function, a, b, c, target);
  }
  SLUICE_FUNCTION void operator()(VectorFunction function) const {
    apply_to_run(function, a, target, lanes<Real>);
  }

  template <class Function>
  SLUICE_OUT_OF_LINE static void each_lane(const Function& function, const Real* a, const Real* b,
                                           const Real* c, Real* __restrict out) {
    for_each_lane(lanes<Real>, [=](Id i) { out[i] = function(a[i], b[i], c[i]); });
  }
};

struct Machine {
  const Instruction* instructions;
  int instruction_count;
  const FieldValues* fields;
  Coordinates coordinates;
  void* result;
  ValueType result_type;
  int components;

  template <class Real>
  SLUICE_FUNCTION void run(Batch batch) const {
    alignas(is_gpu ? sizeof(Real) : 64) Real registers[Program::register_count][lanes<Real>];
    for (int at = 0; at < instruction_count; ++at) {
      const Instruction& instruction = instructions[at];
      Real* target = registers[instruction.target];
      const auto [a, b, c] = instruction.operands;
      switch (instruction.operation) {
        case Operation::constant: {
          const auto value = static_cast<Real>(instruction.constant);
          for_each_lane(lanes<Real>, [=](Id lane) { target[lane] = value; });
          break;
        }
        case Operation::load:
        case Operation::coordinate:
          fetch(instruction, batch, target);
          break;
        case Operation::store:
          deliver(registers[a], instruction.component, batch);
          break;
        default:
          with_function<Real>(instruction.operation,
                              OnRegisters<Real>{registers[a], registers[b], registers[c], target});
      }
    }
  }

  template <class Real>
  SLUICE_OUT_OF_LINE void fetch(const Instruction& instruction, Batch batch, Real* target) const {
    if (instruction.operation == Operation::load) {
      load(fields[instruction.field], instruction.component, batch, target);
    } else {
      coordinates.get(instruction.component, batch, target);
    }
    // Arithmetic runs over all lanes of the last batch too.
    for (int lane = batch.count; lane < lanes<Real>; ++lane) target[lane] = 1;
  }

  template <class Real>
  SLUICE_OUT_OF_LINE void deliver(const Real* values, int component, Batch batch) const {
    const Id place = batch.first * components + component;
    if (result_type == ValueType::float32) {
      store(values, components, batch.count, static_cast<float*>(result) + place);
    } else {
      store(values, components, batch.count, static_cast<double*>(result) + place);
    }
  }
};

template <class Real>
void run_over(Id tuples, const Machine& machine) {
  // Enough work to pay for waking a thread.
  const Id grain = divide_rounding_up(1 << 16, Id{lanes<Real>} * machine.instruction_count);
  for_each({"calculate", grain}, divide_rounding_up(tuples, lanes<Real>), [=] SLUICE_WORKLET(Id i) {
    const Id first = i * lanes<Real>;
    const Id count = is_gpu ? 1 : std::min(tuples - first, Id{lanes<Real>});
    machine.run<Real>({first, static_cast<int>(count)});
  });
}

FieldValues values_of(const AnyArray& values, int components) {
  return {read(values.bytes()), values.type(), components};
}

AnyArray calculate(const Dataset& dataset, const Program& program) {
  const bool is_at_points = program.association == Association::point;
  const Id tuples = is_at_points ? dataset.point_count() : dataset.cell_count();
  AnyArray result(program.type, tuples * program.components);
  if (tuples == 0) return result;

  Array<FieldValues> fields(std::ssize(program.fields));
  std::ranges::transform(program.fields, fields.write(cpu()), [](const Field& field) {
    return values_of(field.values, field.components);
  });
  const auto instructions = Array<Instruction>::copy_of(program.instructions);
  Machine machine{.instructions = read(instructions),
                  .instruction_count = static_cast<int>(instructions.size()),
                  .fields = read(fields),
                  .coordinates = {},
                  .result = write(result.bytes()),
                  .result_type = program.type,
                  .components = program.components};

  Geometry places;
  std::optional<GridPoints> grid;
  if (program.uses_coordinates) {
    places = is_at_points ? dataset.geometry : cell_centres(dataset.geometry);
    if (const auto* mesh = std::get_if<Mesh>(&places)) {
      machine.coordinates.listed = values_of(mesh->points, 3);
    } else if (const auto* curvilinear = std::get_if<CurvilinearGrid>(&places)) {
      machine.coordinates.listed = values_of(curvilinear->points, 3);
    } else {
      const std::array size = Lattice(*extent_of(places)).size();
      machine.coordinates = {{}, read(grid.emplace(places)), Divider(size[0]), Divider(size[1])};
    }
  }
  with_real_type(program.working_type, [&]<class Real>() { run_over<Real>(tuples, machine); });
  return result;
}

SLUICE_IMPLEMENT(calculate_on, calculate);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
