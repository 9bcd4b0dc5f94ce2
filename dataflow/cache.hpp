#pragma once

#include <sluice/data/field_choice.hpp>
#include <sluice/dataflow/port.hpp>

#include <list>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>

namespace sluice::detail {

/// A node's output, with what has to be known of it when it is used again.
struct Result {
  SharedData data;
  /// The request that it answers.
  FieldNames fields;
  std::string device = "cpu";
  std::vector<std::string> notes;
};

/// The bytes that some results hold together, in which an array that they share counts once.
class Footprint {
 public:
  void add(const Data& data);
  void remove(const Data& data);
  std::size_t bytes() const { return bytes_; }
  bool holds(const Buffer* buffer) const { return users_.contains(buffer); }

 private:
  std::unordered_map<const Buffer*, int> users_;
  std::size_t bytes_ = 0;
};

/// Results by key, of which the least recently used make way for new ones. Thread-safe.
class Cache {
 public:
  explicit Cache(std::size_t budget) : budget_(budget) {}

  bool is_enabled() const { return budget_ > 0; }
  std::size_t bytes() const;

  /// The result under this key, if it has the fields that are wanted.
  std::optional<Result> find(const std::string& key, const FieldNames& wanted);
  void store(const std::string& key, const Result& result);
  /// Returns whether there was anything to drop.
  bool clear();
  /// Drops the results that use any of these buffers.
  void forget(std::span<const Buffer* const> buffers);

 private:
  using Entries = std::list<std::pair<std::string, Result>>;

  void drop(Entries::iterator entry, Entries& dropped);

  std::size_t budget_;
  mutable std::mutex mutex_;
  /// The most recently used first.
  Entries entries_;
  std::unordered_map<std::string_view, Entries::iterator> by_key_;
  Footprint footprint_;
};

}  // namespace sluice::detail
