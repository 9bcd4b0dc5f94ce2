#pragma once

#include <concepts>
#include <utility>

namespace sluice {

template <class Signature>
class FunctionRef;

/// A borrowed callable, for a parameter that is called before its function returns.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <std::invocable<Arguments...> Function>
  FunctionRef(const Function& function)
      : function_(&function), call_([](const void* callee, Arguments... arguments) -> Result {
          return (*static_cast<const Function*>(callee))(std::forward<Arguments>(arguments)...);
        }) {}

  Result operator()(Arguments... arguments) const {
    return call_(function_, std::forward<Arguments>(arguments)...);
  }

 private:
  const void* function_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace sluice
