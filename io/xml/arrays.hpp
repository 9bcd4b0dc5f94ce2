#pragma once

#include <sluice/data/field.hpp>
#include <sluice/io/common/compression.hpp>
#include <sluice/io/xml/document.hpp>
#include <sluice/io/xml/stored_bytes.hpp>

namespace sluice::io {

/// Some of an array's values, or of its tuples.
struct Window {
  Id first = 0;
  Id count = 0;
};

/// What a reader expects of an array.
struct ArrayRequest {
  /// No value for as many as there are.
  std::optional<Id> count;
  /// No value for the type that is stored.
  std::optional<ValueType> type;
  /// Puts a 0 before the values: offsets are stored without their first.
  bool begins_with_zero = false;
  /// Some programs write a few values too many, which VTK passes over.
  bool allows_surplus = false;
  /// The values that are wanted, of which a binary array decodes few more; no value for all.
  std::optional<Window> window;
};

/// Whether the array is written as numbers in text.
bool is_text(const XmlElement& array);

/// Decodes the DataArray elements of one document, in every encoding and compression.
class XmlArrays {
 public:
  XmlArrays(const XmlDocument& document, const NoteSink& note);

  AnyArray numbers(const XmlElement& array, const ArrayRequest& request) const;
  /// A number that the array's count of values does not exceed.
  Id most_values(const XmlElement& array) const;

  /// What a tuple takes in memory.
  Id tuple_bytes(const XmlElement& array) const;

  /// Fills in all of `field` but its name and role, with all of its tuples or some.
  void read_field(const XmlElement& array, std::optional<Id> tuples, Field& field,
                  std::optional<Window> wanted = {}) const;

 private:
  /// A binary array after its header. Without compression it has no blocks.
  struct Payload {
    StoredBytes stored;
    /// The size once it is decoded.
    Id bytes = 0;
    Id block_bytes = 0;
    /// Where each block begins in `stored`, and where the last ends.
    std::vector<Id> block_starts;
    /// Holds base64 that had to be cleared of line breaks.
    std::shared_ptr<std::string> unbroken;
  };

  ValueType stored_type(const XmlElement& array) const;
  Payload payload_of(const XmlElement& array) const;
  std::vector<Id> header_words(const StoredBytes& stored, Id first, Id count) const;
  void read_header(Payload& payload) const;
  void decode(const Payload& payload, ValueType stored, std::byte* target, ValueType type) const;
  void decode_blocks(const Payload& payload, BinaryForm form, std::byte* target,
                     ValueType type) const;
  AnyArray decode_window(Payload payload, ValueType stored, Window window) const;
  AnyArray binary_numbers(const XmlElement& array, const ArrayRequest& request) const;
  AnyArray text_numbers(const XmlElement& array, const ArrayRequest& request) const;
  bool accepts(const XmlElement& array, const ArrayRequest& request, Id found) const;
  void check_line_ends() const;

  const XmlDocument& document_;
  const NoteSink& note_;
  ByteOrder order_;
  ValueType header_type_;
  Compression compression_;
  bool appends_base64_;
};

}  // namespace sluice::io
