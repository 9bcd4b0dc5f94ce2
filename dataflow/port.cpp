#include <sluice/dataflow/port.hpp>

#include <algorithm>

namespace sluice {
namespace {

struct BufferList {
  template <class... Arrays>
  void add(const Arrays&... arrays) {
    (buffers.push_back(arrays.buffer().get()), ...);
  }
  void operator()(const Fields& fields) {
    for (const Field& field : fields) add(field.values);
  }
  void operator()(const Image&) {}
  void operator()(const RectilinearGrid& grid) {
    add(grid.coordinates[0], grid.coordinates[1], grid.coordinates[2]);
  }
  void operator()(const CurvilinearGrid& grid) { add(grid.points); }
  void operator()(const Mesh& mesh) {
    const Cells& cells = mesh.cells;
    add(mesh.points, cells.connectivity, cells.offsets, cells.types);
    add(cells.faces.first_face, cells.faces.first_point, cells.faces.point_ids);
  }
  void operator()(const Block& block) {
    for (const Dataset* leaf : block.leaves()) {
      std::visit(*this, leaf->geometry);
      (*this)(leaf->point_fields);
      (*this)(leaf->cell_fields);
      (*this)(leaf->global_fields);
    }
  }
  void operator()(const Table& table) {
    (*this)(table.columns);
    (*this)(table.attributes);
  }

  std::vector<const Buffer*> buffers;
};

}  // namespace

DataSize size_of(const Data& data) {
  if (const auto* table = std::get_if<Table>(&data)) return {.rows = table->row_count()};
  DataSize size;
  for (const Dataset* leaf : std::get<Block>(data).leaves()) {
    size.blocks += 1;
    size.points += leaf->point_count();
    size.cells += leaf->cell_count();
  }
  return size;
}

std::vector<const Buffer*> buffers_of(const Data& data) {
  BufferList list;
  std::visit(list, data);
  std::vector<const Buffer*> buffers = std::move(list.buffers);
  std::erase(buffers, nullptr);
  std::ranges::sort(buffers);
  buffers.erase(std::unique(buffers.begin(), buffers.end()), buffers.end());
  return buffers;
}

}  // namespace sluice
