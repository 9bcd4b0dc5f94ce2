#include "json.hpp"

#include <nlohmann/json.hpp>

#include <fstream>

namespace sluice::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dumped(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json number(Number value, ValueType type) {
  if (is_floating(type)) return static_cast<double>(value);
  return value < 0 ? Json(static_cast<std::int64_t>(value))
                   : Json(static_cast<std::uint64_t>(value));
}

Json fields_json(const std::vector<FieldContents>& fields) {
  Json json = Json::object();
  for (const FieldContents& field : fields) {
    Json& entry = json[field.name];
    entry["type"] = field.type ? name_of(*field.type) : "string";
    entry["components"] = field.components;
    entry["range"] = nullptr;
    if (field.type && !field.range.empty()) {
      entry["range"] = {number(field.range.min, *field.type), number(field.range.max, *field.type)};
    }
  }
  return json;
}

/// The most memory that the process has had resident. getrusage would count its parent's too.
std::size_t peak_bytes() {
  std::ifstream status("/proc/self/status");
  std::size_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kibibytes) return kibibytes << 10;
  }
  return peak_host_bytes();
}

Json node_json(const NodeReport& node, const PlannedNode& planned) {
  Json json;
  json["name"] = name_without_variant(*planned.node);
  if (!node.variant.empty()) json["sweep"] = node.variant;
  json["type"] = node.type;
  json["device"] = node.device;
  json["seconds"] = node.seconds;
  json["cached"] = node.cached();
  json["executions"] = node.executions;
  json["bytes_uploaded"] = node.bytes_uploaded;
  json["bytes_downloaded"] = node.bytes_downloaded;
  if (node.size && planned.type->output == PortType::table) {
    json["rows"] = node.size->rows;
  } else if (node.size) {
    json["blocks"] = node.size->blocks;
    json["points"] = node.size->points;
    json["cells"] = node.size->cells;
  }
  if (!node.notes.empty()) json["notes"] = node.notes;
  return json;
}

}  // namespace

std::string to_json(const Contents& contents) {
  Json json;
  json["kind"] = contents.kinds.size() == 1 ? *contents.kinds.begin() : "mixed";
  if (contents.dimensions) json["dimensions"] = *contents.dimensions;
  json["blocks"] = contents.size.blocks;
  if (!contents.block_names.empty()) json["block_names"] = contents.block_names;
  json["time_steps"] = std::max<std::size_t>(contents.times.size(), 1);
  if (!contents.times.empty()) json["times"] = contents.times;
  json["points"] = contents.size.points;
  json["cells"] = contents.size.cells;
  json["cell_types"] = Json::object();
  for (const auto& [type, count] : contents.cell_types) {
    json["cell_types"][std::to_string(static_cast<int>(type))] = count;
  }
  json["bounds"] = nullptr;
  if (std::ranges::none_of(contents.bounds, &Extremes::empty)) {
    for (const Extremes& axis : contents.bounds) {
      json["bounds"].push_back(static_cast<double>(axis.min));
      json["bounds"].push_back(static_cast<double>(axis.max));
    }
  }
  json["point_fields"] = fields_json(contents.point_fields);
  json["cell_fields"] = fields_json(contents.cell_fields);
  json["global_fields"] = fields_json(contents.global_fields);
  return dumped(json);
}

RankReport report_of_rank(const Team& team) {
  return {peak_bytes(), team.threads(), team.traffic()};
}

std::string to_json(const Report& report, const Plan& plan, std::span<const RankReport> ranks) {
  Json json;
  for (NodeId id = 0; id < plan.size(); ++id) {
    json["nodes"].push_back(node_json(report.nodes[id], plan[id]));
  }
  json["seconds"] = report.seconds;
  json["device_start_seconds"] = report.device_start_seconds;
  json["peak_bytes"] = std::ranges::max(ranks, {}, &RankReport::peak_bytes).peak_bytes;
  if (report.pieces > 0) json["pieces"] = report.pieces;
  for (const RankReport& rank : ranks.size() > 1 ? ranks : std::span<const RankReport>()) {
    Json& entry = json["ranks"].emplace_back();
    entry["threads"] = rank.threads;
    entry["peak_bytes"] = rank.peak_bytes;
    entry["bytes_sent"] = rank.traffic.bytes;
    entry["messages"] = rank.traffic.messages;
  }
  return dumped(json);
}

}  // namespace sluice::cli
