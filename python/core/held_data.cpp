#include "held_data.hpp"

#include <sluice/data/validate.hpp>

#include <algorithm>

namespace sluice::python {
namespace {

using SharedBuffer = std::shared_ptr<Buffer>;

/// The memory in which the buffer was exposed; null if it never was.
using Exposure = std::atomic<Memory*>;

std::shared_ptr<Exposure> exposure_of(const Buffer& buffer) {
  return std::static_pointer_cast<Exposure>(const_cast<Buffer&>(buffer).attachment(
      "exposed", [] { return std::make_shared<Exposure>(nullptr); }));
}

void expose(std::span<const Buffer* const> buffers, Memory& memory) {
  for (const Buffer* buffer : buffers) {
    Memory* none = nullptr;
    exposure_of(*buffer)->compare_exchange_strong(none, &memory);
  }
  engine().forget(buffers);
}

SharedBuffer borrowed_if_exposed(const SharedBuffer& buffer) {
  Memory* memory = buffer == nullptr ? nullptr : exposure_of(*buffer)->load();
  if (memory == nullptr || buffer->bytes() == 0) return buffer;
  return std::make_shared<Buffer>(const_cast<void*>(buffer->read(*memory)), buffer->bytes(),
                                  *memory, buffer, Lending::may_change);
}

struct BorrowExposed {
  void operator()(AnyArray& array) const { array = as_it_stands(array); }
  template <class T>
  void operator()(Array<T>& array) const {
    array = Array<T>(borrowed_if_exposed(array.buffer()));
  }
  void operator()(Fields& fields) const {
    for (Field& field : fields) each(field.values);
  }
  void operator()(Image&) const {}
  void operator()(RectilinearGrid& grid) const { std::ranges::for_each(grid.coordinates, *this); }
  void operator()(CurvilinearGrid& grid) const { each(grid.points); }
  void operator()(Mesh& mesh) const {
    Cells& cells = mesh.cells;
    each(mesh.points, cells.connectivity, cells.offsets, cells.types, cells.faces.first_face,
         cells.faces.first_point, cells.faces.point_ids);
  }
  void operator()(Block& block) const {
    for (Dataset* leaf : block.leaves()) {
      std::visit(*this, leaf->geometry);
      each(leaf->point_fields, leaf->cell_fields, leaf->global_fields);
    }
  }
  void operator()(Table& table) const { each(table.columns, table.attributes); }

  template <class... Parts>
  void each(Parts&... parts) const {
    ((*this)(parts), ...);
  }
};

/// These pass through every filter, so exposing them would cost the cache all that is upstream.
void copy_global_fields(Block& block) {
  for (Dataset* leaf : block.leaves()) {
    for (Field& field : leaf->global_fields) {
      const auto copy = Array<std::byte>::copy_of(field.values.bytes().host());
      field.values = {field.values.type(), copy.buffer()};
    }
  }
}

bool may_change(const Data& data) {
  return std::ranges::any_of(buffers_of(data), &Buffer::may_change);
}

}  // namespace

Engine& engine() {
  // Never destroyed: what it caches may belong to an interpreter that is gone by then.
  static auto* const instance = new Engine;
  return *instance;
}

AnyArray as_it_stands(const AnyArray& array) {
  return {array.type(), borrowed_if_exposed(array.buffer())};
}

void* expose(const AnyArray& array, const Device& device) {
  if (array.empty()) return nullptr;
  const SharedBuffer& buffer = array.buffer();
  const void* address = buffer->read(device.memory());
  expose(std::array<const Buffer*, 1>{buffer.get()}, device.memory());
  return const_cast<void*>(address);
}

Data HeldData::data() const {
  Data data = data_;
  std::visit(BorrowExposed{}, data);
  return data;
}

Data HeldData::exposed() const {
  Data shared = data();
  if (auto* block = std::get_if<Block>(&shared)) copy_global_fields(*block);
  expose(buffers_of(shared), host_memory());
  return shared;
}

std::optional<std::string> HeldData::fingerprint(std::size_t) const {
  if (may_change(data())) return std::nullopt;
  return "python " + std::to_string(serial_);
}

Block HeldData::read(const ReadRequest&) const {
  Data current = data();
  const bool needs_check = !is_valid_ || may_change(current);
  Block& block = std::get<Block>(current);
  if (needs_check) {
    for (const Dataset* leaf : block.leaves()) validate(*leaf);
  }
  is_valid_ = true;
  return std::move(block);
}

}  // namespace sluice::python
