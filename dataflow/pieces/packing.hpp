#pragma once

#include <sluice/dataflow/pieces/division.hpp>
#include <sluice/dataflow/run.hpp>

#include <type_traits>

// Values as one array of bytes, for another rank of the same program or for a disk.

namespace sluice {

/// Goes through values either to pack them or to fill them in, so that each type is listed once.
class Packer {
 public:
  /// For packing.
  Packer() = default;
  /// For unpacking. The arrays that come out share the message's memory.
  explicit Packer(Array<std::byte> message) : message_(std::move(message)), is_unpacking_(true) {}

  template <class... Values>
  void operator()(Values&... values) {
    (visit(values), ...);
  }

  /// All that has been packed.
  Array<std::byte> message() const;

 private:
  template <class T>
    requires std::is_trivially_copyable_v<T>
  void visit(T& value) {
    visit_bytes(&value, sizeof value);
  }

  template <class T>
    requires requires(T& value, Packer& packer) { value.list_members(packer); }
  void visit(T& value) {
    value.list_members(*this);
  }

  template <class T>
    requires(!std::is_trivially_copyable_v<std::optional<T>>)
  void visit(std::optional<T>& value) {
    if (visit_count(value ? 1 : 0) > 0) visit(is_unpacking_ ? value.emplace() : *value);
  }

  template <class T>
  void visit(std::vector<T>& values) {
    const std::size_t count = visit_count(values.size());
    if (is_unpacking_) values.resize(count);
    for (T& value : values) visit(value);
  }

  template <class T>
  void visit(Array<T>& values) {
    AnyArray bytes(ValueType::uint8, values.buffer());
    visit(bytes);
    if (is_unpacking_) values = Array<T>(bytes.buffer());
  }

  template <class... Alternatives>
  void visit(std::variant<Alternatives...>& value) {
    const std::size_t index = visit_count(value.index());
    if (is_unpacking_) value = std::array{std::variant<Alternatives...>(Alternatives{})...}[index];
    std::visit([this](auto& content) { this->visit(content); }, value);
  }

  void visit(std::string& text);
  void visit(AnyArray& values);
  void visit(Field& field);
  void visit(Mesh& mesh);
  void visit(RectilinearGrid& grid);
  void visit(CurvilinearGrid& grid);
  void visit(Dataset& dataset);
  void visit(Block& block);
  void visit(Table& table);
  void visit(Part& part);
  void visit(NodeReport& report);

  std::size_t visit_count(std::size_t count);
  void visit_bytes(void* data, std::size_t size);

  /// An array, and the short values that come before it.
  struct Stretch {
    std::string lead;
    Array<std::byte> values;
  };

  std::vector<Stretch> stretches_{1};
  Array<std::byte> message_;
  bool is_unpacking_ = false;
  Id position_ = 0;
};

template <class... Values>
Array<std::byte> pack(const Values&... values) {
  Packer packer;
  packer(const_cast<Values&>(values)...);
  return packer.message();
}

/// The values have the types that were packed.
template <class... Values>
void unpack(const Array<std::byte>& message, Values&... values) {
  Packer{message}(values...);
}

template <class Value>
Value unpacked(const Array<std::byte>& message) {
  Value value{};
  unpack(message, value);
  return value;
}

}  // namespace sluice
