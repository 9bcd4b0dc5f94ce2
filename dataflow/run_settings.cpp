#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/run_settings.hpp>

#include <algorithm>

namespace sluice {
namespace {

RunOptions& typed(std::any& options) {
  return std::any_cast<RunOptions&>(options);
}

std::vector<std::string> device_choices() {
  std::vector<std::string> names = device_names();
  names.insert(names.begin(), RunOptions{}.device);
  return names;
}

}  // namespace

const std::vector<Parameter>& run_parameters() {
  static const std::vector<Parameter> parameters{
      {.name = "device",
       .help = "Where the filters run",
       .kind = ParameterKind::choice,
       .default_value = RunOptions{}.device,
       .choices = device_choices(),
       .assign = [](std::any& run, const Value& name) { typed(run).device = to_text(name); }},
      {.name = "threads",
       .help = "How many threads to use; by default one for each core",
       .kind = ParameterKind::integer,
       .least = 1,
       .most = 1024,
       .assign = [](std::any& run,
                    const Value& count) { typed(run).threads = count.as<Number>(); }},
      {.name = "step",
       .help = "Takes one step of a series, counting from 0; -1 is the last",
       .kind = ParameterKind::integer,
       .least = INT64_MIN,
       .most = INT64_MAX,
       .assign = [](std::any& run, const Value& step) { typed(run).step = step.as<Number>(); }},
      {.name = "time",
       .help = "Takes the step of a series that is nearest to this time",
       .kind = ParameterKind::real,
       .assign = [](std::any& run, const Value& time) { typed(run).time = time.as<Number>(); }},
      {.name = "memory_limit",
       .help = "The most memory to use, as in 4G; data that would not fit goes through in pieces",
       .assign = [](std::any& run,
                    const Value& size) { typed(run).memory_limit = parse_bytes(to_text(size)); }},
      {.name = "pieces",
       .help = "Cuts the data into this many pieces, or more if those do not fit in memory",
       .kind = ParameterKind::integer,
       .least = 1,
       .most = 1 << 20,
       .assign = [](std::any& run, const Value& count) {
         typed(run).pieces = count.as<Number>();
       }}};
  return parameters;
}

RunOptions to_run_options(const Settings& settings) {
  const std::vector<Parameter>& parameters = run_parameters();
  std::any options = RunOptions{};
  for (const auto& [key, value] : settings) {
    const auto found = std::ranges::find(parameters, key, &Parameter::name);
    if (found == parameters.end()) {
      std::vector<std::string> names(parameters.size(), "");
      std::ranges::transform(parameters, names.begin(), &Parameter::name);
      names.emplace_back("sweep");
      throw UsageError(unknown_name("setting of a run", key, names));
    }
    found->assign(options, found->convert(value));
  }
  return typed(options);
}

}  // namespace sluice
