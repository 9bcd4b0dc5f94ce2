#pragma once

#include <sluice/io/files.hpp>

#include <map>

namespace sluice::io {

/// Gathers the point and cell fields of one dataset as a reader comes across them, and decodes
/// those that the options ask for.
class FieldCollector {
 public:
  /// Fills in a field's values and components.
  using Decoder = std::function<void(Field&)>;

  explicit FieldCollector(const ReadOptions& options) : options_(options) {}

  /// Whether the field is sure to be needed, whatever else the file holds.
  bool wants(Association association, const Field& field) const;

  /// `field` has its name and role, and its values too unless there is a decoder. A name that is
  /// empty or taken is replaced, and a role that is taken is dropped.
  void add(Association association, Field field, Decoder decoder = {});
  void add_global(Field field);

  /// A dataset with the fields that are needed.
  Dataset finish(Geometry geometry);

 private:
  struct Entry {
    Field field;
    Decoder decoder;
  };
  struct Group {
    std::vector<Entry> entries;
    /// How often each name has come up.
    std::map<std::string, int> names;
    std::set<Role> roles;
  };

  void add_to(Group& group, Field field, Decoder decoder) const;
  Fields decode(Association association, bool everything);
  Group& group_of(Association association) {
    return association == Association::point ? points_ : cells_;
  }

  const ReadOptions& options_;
  Group points_;
  Group cells_;
  Group globals_;
};

}  // namespace sluice::io
