#pragma once

#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/for_each.hpp>

#include <array>
#include <string>

namespace sluice::SLUICE_DEVICE {
namespace detail {

/// Several items may fail at once, and the lowest has to win with its own message. So messages get
/// numbers, and one atomic minimum settles both item and number.
struct RaisedErrors {
  static constexpr int most_messages = 64;

  /// item * most_messages + the message's number.
  Id lowest = INT64_MAX;
  /// The addresses of the messages, on the device.
  std::array<std::uint64_t, most_messages> messages{};
};

}  // namespace detail

/// What a worklet captures, or is handed, in order to fail.
class Raise {
 public:
  explicit Raise(detail::RaisedErrors* errors) : errors_(errors) {}

  /// Notes the failure of an item, and returns. The message is a string literal.
  SLUICE_FUNCTION void operator()(Id item, const char* message) const {
    constexpr int most = detail::RaisedErrors::most_messages;
    const auto address = reinterpret_cast<std::uint64_t>(message);
    int number = 0;
    for (; number < most - 1; ++number) {
      const std::uint64_t held = atomic_compare_and_swap(errors_->messages[number], 0, address);
      if (held == 0 || held == address) break;
    }
    atomic_min(errors_->lowest, item * most + number);
  }

 private:
  detail::RaisedErrors* errors_;
};

namespace detail {

inline constexpr Id longest_message = 1024;

/// Fetches a string that lies in the device's memory.
inline std::string fetch_message(std::uint64_t address) {
  if (address == 0) return "a worklet failed";
  Array<char> text(longest_message);
  char* out = write(text);
  for_each("fetch message", 1, [=] SLUICE_WORKLET(Id) {
    const char* message = reinterpret_cast<const char*>(address);  // NOLINT(*-int-to-ptr)
    Id length = 0;
    for (; length < longest_message - 1 && message[length] != 0; ++length)
      out[length] = message[length];
    out[length] = 0;
  });
  return text.host().data();
}

}  // namespace detail

/// Calls `launch(Raise)`, and waits for the kernels that it starts. If their worklets raised
/// errors, throws Error with the message and the number of the lowest item that failed.
template <class Launch>
void with_errors(const Launch& launch) {
  using detail::RaisedErrors;
  auto errors = Array<RaisedErrors>::copy_of({RaisedErrors{}});
  launch(Raise(write(errors)));
  const RaisedErrors raised = errors.value_at(0);
  if (raised.lowest == INT64_MAX) return;
  throw Error(
      detail::fetch_message(raised.messages.at(raised.lowest % RaisedErrors::most_messages)) +
      " (item " + std::to_string(raised.lowest / RaisedErrors::most_messages) + ")");
}

}  // namespace sluice::SLUICE_DEVICE
