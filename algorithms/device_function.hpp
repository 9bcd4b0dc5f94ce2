#pragma once

#include <sluice/algorithms/device.hpp>

#include <string_view>
#include <utility>

namespace sluice {

namespace detail {
using AnyFunction = void (*)();
bool register_function(std::string_view name, std::string_view device, AnyFunction function);
AnyFunction find_function(std::string_view name, const Device& device);
}  // namespace detail

template <class Signature>
class DeviceFunction;

/// The way from ordinary code into a kernel file, which is compiled once per device:
///
///   inline constexpr DeviceFunction<Array<float>(const Array<float>&)> square_on{"square"};
///   SLUICE_IMPLEMENT(square_on, square);        // in the kernel file
///   auto squares = square_on(device, values);   // anywhere
///
/// The result is complete when the call returns, so any thread may use it.
template <class Result, class... Arguments>
class DeviceFunction<Result(Arguments...)> {
 public:
  using Implementation = Result (*)(Arguments...);

  /// The name is unique in the process.
  constexpr explicit DeviceFunction(std::string_view name) : name_(name) {}

  Result operator()(const Device& device, Arguments... arguments) const {
    const auto function = reinterpret_cast<Implementation>(detail::find_function(name_, device));
    Result result = function(std::forward<Arguments>(arguments)...);
    device.synchronize();
    return result;
  }

  bool implement(std::string_view device, Implementation function) const {
    return detail::register_function(name_, device,
                                     reinterpret_cast<detail::AnyFunction>(function));
  }

 private:
  std::string_view name_;
};

}  // namespace sluice
