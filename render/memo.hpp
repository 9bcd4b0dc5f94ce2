#pragma once

#include <sluice/algorithms/function_ref.hpp>

#include <map>
#include <memory>
#include <string>

namespace sluice::render {

/// Keeps what one pass over a pipeline made for as long as the next pass asks for it again.
template <class T>
class Memo {
 public:
  std::shared_ptr<const T> get(const std::string& key, FunctionRef<T()> make) {
    if (auto entry = earlier_.extract(key)) recent_.insert(std::move(entry));
    const auto found = recent_.find(key);
    if (found != recent_.end()) return found->second;
    auto made = std::make_shared<const T>(make());
    return recent_[key] = std::move(made);
  }

  void end_pass() { earlier_ = std::exchange(recent_, {}); }

 private:
  std::map<std::string, std::shared_ptr<const T>> recent_;
  std::map<std::string, std::shared_ptr<const T>> earlier_;
};

}  // namespace sluice::render
