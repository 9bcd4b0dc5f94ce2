#pragma once

#include <sluice/algorithms/buffer.hpp>
#include <sluice/algorithms/device.hpp>
#include <sluice/algorithms/types.hpp>
#include <sluice/algorithms/value_type.hpp>

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <span>

namespace sluice {

namespace detail {
/// Throws OutOfMemory where the size in bytes would overflow.
std::shared_ptr<Buffer> make_buffer(Id size, std::size_t element_bytes);
}  // namespace detail

/// A handle to values that stay on the device that last used them. Copies share the values.
template <class T>
class Array {
 public:
  using value_type = T;

  Array() = default;
  /// The values are not initialised.
  explicit Array(Id size) : Array(detail::make_buffer(size, sizeof(T))) {}
  explicit Array(std::shared_ptr<Buffer> buffer) : buffer_(std::move(buffer)) {}

  static Array copy_of(std::span<const T> values) {
    Array array(static_cast<Id>(values.size()));
    std::copy(values.begin(), values.end(), array.write(cpu()));
    return array;
  }
  static Array copy_of(std::initializer_list<T> values) { return copy_of(std::span(values)); }

  /// Uses the caller's host memory in place, and holds on to `owner` meanwhile.
  static Array borrow(std::span<const T> values, std::shared_ptr<const void> owner,
                      Lending lending) {
    return Array(std::make_shared<Buffer>(const_cast<T*>(values.data()), values.size_bytes(),
                                          host_memory(), std::move(owner), lending));
  }

  Id size() const { return buffer_ ? static_cast<Id>(buffer_->bytes() / sizeof(T)) : 0; }
  bool empty() const { return size() == 0; }

  /// The values in `device`'s memory, moved there if need be; null if there are none.
  const T* read(const Device& device) const {
    return empty() ? nullptr : static_cast<const T*>(buffer_->read(device.memory()));
  }
  /// The same, for changing them: copies in other memories become stale.
  T* write(const Device& device) {
    return empty() ? nullptr : static_cast<T*>(buffer_->write(device.memory()));
  }

  std::span<const T> host() const { return {read(cpu()), static_cast<std::size_t>(size())}; }
  std::span<T> host_for_writing() { return {write(cpu()), static_cast<std::size_t>(size())}; }

  /// One value, fetched without moving the others.
  T value_at(Id index) const {
    T value;
    buffer_->peek(static_cast<std::size_t>(index) * sizeof(T), sizeof(T), &value);
    return value;
  }

  /// Null in a default-constructed array.
  const std::shared_ptr<Buffer>& buffer() const { return buffer_; }

 private:
  std::shared_ptr<Buffer> buffer_;
};

/// An Array of one of the ten numeric types, which is known only at run time.
class AnyArray {
 public:
  AnyArray() = default;
  /// The values are not initialised.
  AnyArray(ValueType type, Id size) : AnyArray(type, detail::make_buffer(size, size_of(type))) {}
  AnyArray(ValueType type, std::shared_ptr<Buffer> buffer)
      : type_(type), bytes_(std::move(buffer)) {}
  template <class T>
  AnyArray(const Array<T>& array) : AnyArray(value_type_of<T>, array.buffer()) {}

  ValueType type() const { return type_; }
  Id size() const { return bytes_.size() / static_cast<Id>(size_of(type_)); }
  bool empty() const { return bytes_.empty(); }

  /// The same values under their C++ type. Throws Error if that is not T.
  template <class T>
  Array<T> as() const {
    require_type(value_type_of<T>);
    return Array<T>(buffer());
  }

  /// The same values as bytes.
  Array<std::byte> bytes() const { return bytes_; }
  const std::shared_ptr<Buffer>& buffer() const { return bytes_.buffer(); }

  /// One value, fetched without moving the others.
  Number value_at(Id index) const;

 private:
  void require_type(ValueType wanted) const;

  ValueType type_ = ValueType::float32;
  Array<std::byte> bytes_;
};

}  // namespace sluice
