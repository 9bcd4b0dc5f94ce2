// Arrays to and from NumPy and DLPack, in place.

#include <sluice/algorithms/error.hpp>

#include "held_data.hpp"
#include "values.hpp"
#include "work.hpp"

#include <nanobind/ndarray.h>

namespace sluice::python {
namespace {

using Foreign = nb::ndarray<nb::ro>;

nb::dlpack::dtype dtype_of(ValueType type) {
  return with_value_type(type, []<class T>() { return nb::dtype<T>(); });
}

ValueType type_of(nb::dlpack::dtype dtype) {
  if (dtype == nb::dtype<bool>()) return ValueType::uint8;
  for (int number = 0; number <= static_cast<int>(ValueType::float64); ++number) {
    const auto type = static_cast<ValueType>(number);
    if (dtype_of(type) == dtype) return type;
  }
  throw UsageError("an array on the GPU has to hold integers, float32 or float64");
}

bool is_in_c_order(const Foreign& array) {
  std::int64_t stride = 1;
  for (std::size_t axis = array.ndim(); axis-- > 0; stride *= array.shape(axis)) {
    if (array.shape(axis) > 1 && array.stride(axis) != stride) return array.size() == 0;
  }
  return true;
}

const Device& device_of(const Foreign& array) {
  if (array.device_type() == nb::device::cpu::value) return cpu();
  if (array.device_id() != 0) {
    throw UsageError("the array is on GPU " + std::to_string(array.device_id()) +
                     ", and Sluice uses the first; choose with CUDA_VISIBLE_DEVICES");
  }
  return find_device("cuda");
}

nb::tuple borrow(const Foreign& array, bool is_frozen) {
  if (!is_in_c_order(array)) {
    throw UsageError("an array on the GPU has to be contiguous, in C order");
  }
  const ValueType type = type_of(array.dtype());
  const Device& device = device_of(array);
  const std::shared_ptr<const Foreign> owner(new Foreign(array), [](const Foreign* unused) {
    if (nb::is_alive()) delete unused;
  });
  auto buffer =
      std::make_shared<Buffer>(const_cast<void*>(array.data()), array.nbytes(), device.memory(),
                               owner, is_frozen ? Lending::frozen : Lending::may_change);
  const std::span shape(array.shape_ptr(), array.ndim());
  return nb::make_tuple(ArrayHandle{{type, std::move(buffer)}, std::string(device.name())},
                        list_of(shape, std::identity{}));
}

nb::capsule owner_of(const AnyArray& values) {
  return {new AnyArray(values), [](void* kept) noexcept { delete static_cast<AnyArray*>(kept); }};
}

nb::ndarray<nb::numpy, nb::ro> to_numpy(const ArrayHandle& array) {
  const AnyArray values = as_it_stands(array.values);
  const void* address = nullptr;
  work([&] { address = values.bytes().read(cpu()); });
  const auto size = static_cast<std::size_t>(values.size());
  return {address, {size}, owner_of(values), {}, dtype_of(values.type())};
}

nb::ndarray<nb::array_api> to_dlpack(const ArrayHandle& array, bool is_on_gpu,
                                     const nb::tuple& shape) {
  const AnyArray values = as_it_stands(array.values);
  std::vector<std::size_t> lengths;
  for (const nb::handle length : shape) lengths.push_back(nb::cast<std::size_t>(length));
  void* address = nullptr;
  work([&] { address = expose(values, is_on_gpu ? find_device("cuda") : cpu()); });
  const int place = is_on_gpu ? nb::device::cuda::value : nb::device::cpu::value;
  return {address, lengths.size(),          lengths.data(), owner_of(values),
          nullptr, dtype_of(values.type()), place};
}

}  // namespace

void bind_arrays(nb::module_& module) {
  nb::class_<ArrayHandle>(module, "Array")
      .def_prop_ro("size", [](const ArrayHandle& array) { return array.values.size(); })
      .def_prop_ro("type",
                   [](const ArrayHandle& array) { return to_python(name_of(array.values.type())); })
      .def("numpy", to_numpy, nb::rv_policy::reference)
      .def("dlpack", to_dlpack, nb::rv_policy::reference);
  module.def("borrow", borrow);
}

}  // namespace sluice::python
