#include <sluice/data/host_arrays.hpp>
#include <sluice/dataflow/pieces/packing.hpp>

#include <cstring>

namespace sluice {
namespace {

Id aligned(Id position) {
  constexpr Id alignment = 64;
  return divide_rounding_up(position, alignment) * alignment;
}

}  // namespace

Array<std::byte> Packer::message() const {
  Id size = 0;
  for (const auto& [lead, values] : stretches_) {
    size += std::ssize(lead);
    if (!values.empty()) size = aligned(size) + values.size();
  }
  Array<std::byte> result(size);
  std::byte* const start = result.write(cpu());
  std::byte* next = start;
  for (const auto& [lead, values] : stretches_) {
    next = std::ranges::copy(std::as_bytes(std::span(lead)), next).out;
    if (values.empty()) continue;
    next = std::fill_n(next, aligned(next - start) - (next - start), std::byte{});
    next = std::ranges::copy(values.host(), next).out;
  }
  return result;
}

void Packer::visit_bytes(void* data, std::size_t size) {
  if (is_unpacking_) {
    std::memcpy(data, message_.read(cpu()) + position_, size);
    position_ += static_cast<Id>(size);
  } else {
    stretches_.back().lead.append(static_cast<const char*>(data), size);
  }
}

std::size_t Packer::visit_count(std::size_t count) {
  visit(count);
  return count;
}

void Packer::visit(std::string& text) {
  const std::size_t size = visit_count(text.size());
  if (is_unpacking_) text.resize(size);
  visit_bytes(text.data(), size);
}

void Packer::visit(AnyArray& values) {
  ValueType type = values.type();
  Id bytes = values.bytes().size();
  (*this)(type, bytes);
  if (!is_unpacking_) {
    stretches_.back().values = values.bytes();
    stretches_.emplace_back();
  } else if (bytes == 0) {
    values = AnyArray(type, 0);
  } else {
    const AnyArray all(ValueType::uint8, message_.buffer());
    values = AnyArray(type, slice(all, aligned(position_), bytes).buffer());
    position_ = aligned(position_) + bytes;
  }
}

void Packer::visit(Field& field) {
  using Strings = std::vector<std::string>;
  std::optional<Strings> strings;
  if (field.strings) strings = *field.strings;
  (*this)(field.name, field.values, field.components, field.role, field.component_names, strings);
  if (is_unpacking_ && strings) field.strings = std::make_shared<Strings>(std::move(*strings));
}

void Packer::visit(Mesh& mesh) {
  Cells& cells = mesh.cells;
  (*this)(mesh.points, mesh.is_surface, cells.count, cells.connectivity, cells.offsets,
          cells.types);
  (*this)(cells.uniform_type, cells.uniform_size);
  (*this)(cells.faces.first_face, cells.faces.first_point, cells.faces.point_ids);
}

void Packer::visit(RectilinearGrid& grid) {
  (*this)(grid.extent, grid.coordinates[0], grid.coordinates[1], grid.coordinates[2]);
}

void Packer::visit(CurvilinearGrid& grid) {
  (*this)(grid.extent, grid.points);
}

void Packer::visit(Dataset& dataset) {
  (*this)(dataset.geometry, dataset.point_fields, dataset.cell_fields, dataset.global_fields);
}

void Packer::visit(Block& block) {
  (*this)(block.name, block.dataset, block.children);
}

void Packer::visit(Table& table) {
  (*this)(table.columns, table.attributes);
}

void Packer::visit(Part& part) {
  (*this)(part.data, part.seam_points, part.seam_names);
}

void Packer::visit(NodeReport& report) {
  (*this)(report.device, report.seconds, report.executions, report.bytes_uploaded,
          report.bytes_downloaded, report.size, report.notes);
}

}  // namespace sluice
