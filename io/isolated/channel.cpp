#include <sluice/algorithms/monitor.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/isolated/channel.hpp>

#include <poll.h>
#include <sys/socket.h>

namespace sluice::io {

void Channel::carry_bytes(void* data, std::size_t size) {
  constexpr int milliseconds = 20;
  for (auto* next = static_cast<char*>(data); size > 0;) {
    check_cancelled();
    const ssize_t done = receives() ? recv(socket_, next, size, MSG_DONTWAIT)
                                    : send(socket_, next, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (done > 0) {
      next += done;
      size -= done;
    } else if (done < 0 && (errno == EAGAIN || errno == EINTR)) {
      pollfd ready{socket_, static_cast<short>(receives() ? POLLIN : POLLOUT)};
      poll(&ready, 1, milliseconds);
    } else {
      throw ChannelClosed();
    }
  }
}

template <class... Values>
void Channel::carry_all(Values&... values) {
  (carry(values), ...);
}

template <class T>
  requires std::is_trivially_copyable_v<T>
void Channel::carry(T& value) {
  carry_bytes(&value, sizeof value);
}

template <class T>
void Channel::carry(std::vector<T>& values) {
  std::size_t size = values.size();
  carry(size);
  values.resize(size);
  for (T& value : values) carry(value);
}

template <class T>
void Channel::carry(std::optional<T>& value) {
  bool has_value = value.has_value();
  carry(has_value);
  if (has_value) carry(receives() ? value.emplace() : *value);
}

template <class T>
void Channel::carry(Array<T>& array) {
  AnyArray values = array;
  carry(values);
  array = values.as<T>();
}

void Channel::carry(std::string& text) {
  std::size_t size = text.size();
  carry(size);
  text.resize(size);
  carry_bytes(text.data(), size);
}

void Channel::carry(AnyArray& array) {
  ValueType type = array.type();
  Id size = array.size();
  carry_all(type, size);
  if (receives()) array = AnyArray(type, size);
  carry_bytes(
      receives() ? bytes_for_writing(array) : const_cast<std::byte*>(array.bytes().read(cpu())),
      array.bytes().size());
}

void Channel::carry(Field& field) {
  std::optional<std::vector<std::string>> strings;
  if (field.holds_strings()) strings = *field.strings;
  carry_all(field.name, field.values, field.components, field.role, field.component_names, strings);
  if (strings) field.strings = std::make_shared<std::vector<std::string>>(std::move(*strings));
}

void Channel::carry(Geometry& geometry) {
  std::size_t kind = geometry.index();
  carry(kind);
  if (receives()) {
    geometry =
        std::array<Geometry, 4>{Mesh(), Image(), RectilinearGrid(), CurvilinearGrid()}.at(kind);
  }
  if (auto* image = std::get_if<Image>(&geometry)) carry(*image);
  if (auto* grid = std::get_if<CurvilinearGrid>(&geometry)) carry_all(grid->extent, grid->points);
  if (auto* grid = std::get_if<RectilinearGrid>(&geometry)) {
    carry_all(grid->extent, grid->coordinates[0], grid->coordinates[1], grid->coordinates[2]);
  }
  if (auto* mesh = std::get_if<Mesh>(&geometry)) {
    auto& [count, connectivity, offsets, types, uniform_type, uniform_size, faces] = mesh->cells;
    carry_all(mesh->points, mesh->is_surface, count, connectivity, offsets, types, uniform_type,
              uniform_size, faces.first_face, faces.first_point, faces.point_ids);
  }
}

void Channel::carry(Dataset& dataset) {
  carry_all(dataset.geometry, dataset.point_fields, dataset.cell_fields, dataset.global_fields);
}

void Channel::carry(Block& block) {
  carry_all(block.name, block.dataset, block.children);
}

void Channel::carry(ReadingRequest& request) {
  std::optional<std::vector<std::string>> names;
  if (request.fields.names)
    names.emplace(request.fields.names->begin(), request.fields.names->end());
  carry_all(request.format, request.files, request.step, names, request.threads);
  if (names) request.fields.names.emplace(names->begin(), names->end());
}

void Channel::carry(ReadingProgress& progress) {
  carry_all(progress.kind, progress.items);
}

void Channel::carry(ReadingAnswer& answer) {
  carry_all(answer.error, answer.notes, answer.times, answer.data);
}

}  // namespace sluice::io
