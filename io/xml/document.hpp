#pragma once

#include <sluice/io/common/cursor.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sluice::io {

struct XmlElement {
  std::string name;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<XmlElement> children;
  /// The stretches of the file between its tags that are not blank.
  std::vector<std::string_view> text;
  /// Where its tag begins in the file.
  const char* at = nullptr;

  /// Null if there is none.
  const std::string* attribute(std::string_view key) const;
  std::string attribute_or(std::string_view key, std::string_view otherwise) const;
  const XmlElement* child(std::string_view tag) const;
};

/// The elements of one of VTK's XML files. Arrays stay where they are in the file, unread.
class XmlDocument {
 public:
  enum class Reach : std::uint8_t { everything, root_only };

  /// Throws Error unless the root is VTKFile.
  explicit XmlDocument(const InputFile& file, Reach reach = Reach::everything);

  const InputFile& file() const { return file_; }
  const XmlElement& root() const { return root_; }
  const std::string& type() const { return required(root_, "type"); }
  /// The element that is named after the file's type.
  const XmlElement& content() const;
  /// What follows the underscore in AppendedData.
  std::string_view appended() const { return appended_; }

  /// These throw Error if the attribute is missing or is something else.
  const std::string& required(const XmlElement& element, std::string_view key) const;
  Id count(const XmlElement& element, std::string_view key, std::optional<Id> otherwise = {}) const;
  std::array<int, 6> bounds(const XmlElement& element, std::string_view key) const;
  /// Leaves `values` as they are if the attribute is missing.
  void read_reals(const XmlElement& element, std::string_view key, std::span<double> values) const;

  /// A cursor whose errors name the element's place.
  Cursor at(const XmlElement& element) const { return {file_, {element.at, element.at}}; }

 private:
  void read_numbers(const XmlElement& element, std::string_view key, ValueType type, void* target,
                    std::size_t count) const;

  const InputFile& file_;
  XmlElement root_;
  std::string_view appended_;
};

/// Text for an attribute's value. Throws Error for what XML cannot hold.
std::string xml_escaped(std::string_view text);

}  // namespace sluice::io
