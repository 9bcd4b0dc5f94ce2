#pragma once

#include <stdexcept>

namespace sluice {

/// The data or the run failed. The message is one line that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The request is wrong whatever the data: an unknown option, say, or reversed bounds.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A device, or the host, has no room for an array.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// The work was stopped through its Monitor.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace sluice
