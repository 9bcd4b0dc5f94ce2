#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/probe.hpp>

namespace sluice {
namespace {

constexpr const char* tolerance_help =
    "How far outside a cell a sample still takes its values; by default 1/10,000 of its size";

const Block& blocks_of(const Input& input) {
  return std::get<Block>(*input.data);
}

Data probe_inputs(std::span<const Input> inputs, const ProbeOptions& options,
                  const Device& device) {
  const auto blocks = blocks_of(inputs[0]).leaves();
  if (inputs.size() == 1) return probe(blocks, options, device);
  if (options.line) throw UsageError("give line or at, not both");
  return probe(blocks, blocks_of(inputs[1]).leaves(), options, device);
}

Data resample_inputs(std::span<const Input> inputs, const SampleOptions& options,
                     const Device& device) {
  Block output = blocks_of(inputs[1]);
  const std::vector<Dataset> results =
      resample(blocks_of(inputs[0]).leaves(), blocks_of(inputs[1]).leaves(), options, device);
  auto result = results.begin();
  for (Dataset* leaf : output.leaves()) *leaf = *result++;
  return output;
}

const Registration probe_node =
    Declare<ProbeOptions>("probe", "Tabulates the fields along a line, or at the points of `at`")
        .parameter("line", &ProbeOptions::line, "x, y and z of one end, and then of the other")
        .parameter("samples", &ProbeOptions::samples, "How many, from end to end")
        .at_least(1)
        .parameter<std::optional<double>>("tolerance", &ProbeOptions::tolerance, tolerance_help)
        .at_least(0)
        .carry(&ProbeOptions::carry)
        .checked_by(check)
        .combines(combine_probes)
        .needs_ghost_layers(1)
        .costs(10)
        .computes({{}, {.name = "at", .is_optional = true}}, PortType::table, probe_inputs);

const Registration resample_node =
    Declare<SampleOptions>("resample",
                           "Gives the mesh `at` the input's fields, probed at its points")
        .parameter("tolerance", &SampleOptions::tolerance, tolerance_help)
        .at_least(0)
        .carry(&SampleOptions::carry)
        .also_uses([](const SampleOptions&) { return std::set<std::string>{"*"}; })
        .checked_by(check)
        .costs(100)
        .computes({{}, {.name = "at"}}, PortType::mesh, resample_inputs);

}  // namespace
}  // namespace sluice
