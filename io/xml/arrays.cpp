#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/monitor.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/numbers.hpp>
#include <sluice/io/common/value_output.hpp>
#include <sluice/io/xml/arrays.hpp>
#include <sluice/io/xml/names.hpp>

#include <numeric>

namespace sluice::io {
namespace {

constexpr Id bytes_per_chunk = Id{1} << 16;

std::string describe(const XmlElement& array) {
  const std::string* name = array.attribute("Name");
  return name == nullptr ? "an array" : fmt::format("array '{}'", *name);
}

/// Returns `work()`, and names the array and its place in whatever that throws.
template <class Work>
auto in_array(const InputFile& file, const XmlElement& array, const Work& work) {
  try {
    return work();
  } catch (...) {
    rethrow_at(fmt::format("{}: {}", file.place(array.at), describe(array)));
  }
}

Compression compression_of(const XmlDocument& document) {
  const std::string name = document.root().attribute_or("compressor", "");
  if (name.empty()) return Compression::none;
  if (name == "vtkZLibDataCompressor") return Compression::zlib;
  if (name == "vtkLZ4DataCompressor") return Compression::lz4;
  if (name == "vtkLZMADataCompressor") return Compression::lzma;
  document.at(document.root()).fail("the compressor {} is not zlib, LZ4 or LZMA", excerpt(name));
}

/// Whether the root's attribute is `second` rather than `first`, which it is by default.
bool is_second(const XmlDocument& document, std::string_view key, std::string_view first,
               std::string_view second) {
  const std::string value = document.root().attribute_or(key, first);
  if (value != first && value != second) {
    document.at(document.root()).fail("{} is {}, not {} or {}", key, excerpt(value), first, second);
  }
  return value == second;
}

const XmlElement* last_appended(const XmlDocument& document, const XmlElement& element) {
  const bool is_appended = element.attribute_or("format", "") == "appended";
  const XmlElement* last = is_appended ? &element : nullptr;
  for (const XmlElement& child : element.children) {
    const XmlElement* other = last_appended(document, child);
    if (other == nullptr) continue;
    if (!last || document.count(*other, "offset") > document.count(*last, "offset")) last = other;
  }
  return last;
}

std::vector<std::string> split_at_zeros(std::string_view bytes) {
  std::vector<std::string> strings;
  while (!bytes.empty()) {
    strings.emplace_back(bytes.substr(0, bytes.find('\0')));
    bytes.remove_prefix(std::min(bytes.size(), strings.back().size() + 1));
  }
  return strings;
}

std::vector<std::string> component_names(const XmlElement& array, int components) {
  constexpr std::string_view prefix = "ComponentName";
  constexpr int most_named = 1 << 16;
  std::vector<std::string> names;
  for (const auto& [key, name] : array.attributes) {
    if (!key.starts_with(prefix) || components > most_named) continue;
    const int component = parse_number<int>(key.substr(prefix.size())).value_or(-1);
    if (component < 0 || component >= components) continue;
    names.resize(components);
    names[component] = name;
  }
  return names;
}

}  // namespace

bool is_text(const XmlElement& array) {
  return equal_ignoring_case(array.attribute_or("format", "ascii"), "ascii");
}

XmlArrays::XmlArrays(const XmlDocument& document, const NoteSink& note)
    : document_(document),
      note_(note),
      order_(is_second(document, "byte_order", "LittleEndian", "BigEndian") ? ByteOrder::big
                                                                            : ByteOrder::little),
      header_type_(is_second(document, "header_type", "UInt32", "UInt64") ? ValueType::uint64
                                                                          : ValueType::uint32),
      compression_(compression_of(document)) {
  const XmlElement* appended = document.root().child("AppendedData");
  appends_base64_ = appended == nullptr || appended->attribute_or("encoding", "") != "raw";
  if (!appends_base64_) check_line_ends();
}

/// A transfer in text mode adds bytes to raw data, which then goes on after its last array.
void XmlArrays::check_line_ends() const {
  const std::string_view data = document_.appended();
  const std::string_view head(document_.file().bytes().begin(),
                              document_.root().child("AppendedData")->at);
  if (head.find("\r\n") == std::string_view::npos) return;
  const XmlElement* last = last_appended(document_, document_.root());
  if (last == nullptr) return;
  try {
    const Payload payload = payload_of(*last);
    const Id size = payload.block_starts.empty() ? payload.bytes : payload.block_starts.back();
    if (trimmed({payload.stored.text_of(0, size).end(), data.end()}).empty()) return;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a header out of place is the same fault
  }
  document_.at(*last).fail(
      "the raw data does not lie at its offsets; were the file's line ends changed to CRLF?");
}

ValueType XmlArrays::stored_type(const XmlElement& array) const {
  const std::string& name = document_.required(array, "type");
  if (name == "Bit") return ValueType::uint8;
  // VTK writes the characters of strings as signed numbers.
  if (name == "String") return is_text(array) ? ValueType::int16 : ValueType::uint8;
  const auto found = std::ranges::find(xml_type_names, name);
  if (found == xml_type_names.end()) {
    document_.at(array).fail("{} has the unknown type {}", describe(array), excerpt(name));
  }
  return static_cast<ValueType>(found - xml_type_names.begin());
}

std::vector<Id> XmlArrays::header_words(const StoredBytes& stored, Id first, Id count) const {
  const auto width = static_cast<Id>(size_of(header_type_));
  if (count > stored.size() / width - first) fail("the data ends within its header");
  std::string scratch;
  std::vector<Id> words(count);
  decode_numbers(stored.view(first * width, count * width, scratch).begin(), {header_type_, order_},
                 words.data(), ValueType::int64, count);
  return words;
}

void XmlArrays::read_header(Payload& payload) const {
  const auto width = static_cast<Id>(size_of(header_type_));
  Id stored_bytes = 0;
  if (compression_ == Compression::none) {
    stored_bytes = payload.bytes = header_words(payload.stored, 0, 1)[0];
    payload.stored = payload.stored.after(width);
  } else {
    const std::vector<Id> head = header_words(payload.stored, 0, 3);
    const Id blocks = head[0];
    payload.block_bytes = head[1];
    payload.block_starts = {0};
    for (const Id size : header_words(payload.stored, 3, blocks)) {
      stored_bytes += std::min(size, payload.stored.size());
      if (stored_bytes > payload.stored.size()) break;
      payload.block_starts.push_back(stored_bytes);
    }
    // The last block's size is 0 if it is a whole one.
    const Id last_bytes = head[2] == 0 ? head[1] : head[2];
    if (blocks == 1) payload.block_bytes = last_bytes;
    if (last_bytes > payload.block_bytes && blocks > 0) fail("its last block is the largest");
    if (blocks > 0) {
      payload.bytes = checked_product(blocks - 1, head[1]) + checked_product(1, last_bytes);
    }
    payload.stored = payload.stored.after((3 + blocks) * width);
  }
  if (stored_bytes > payload.stored.size()) {
    fail("the data ends after {} of {} bytes", payload.stored.size(), stored_bytes);
  }
}

XmlArrays::Payload XmlArrays::payload_of(const XmlElement& array) const {
  Payload payload;
  const std::string format = lower_case(array.attribute_or("format", ""));
  if (format == "appended") {
    const std::string_view data = document_.appended();
    const auto offset = parse_number<std::uint64_t>(trimmed(array.attribute_or("offset", "")));
    if (!offset || *offset > data.size()) fail("its offset is not within the appended data");
    payload.stored = {data.substr(*offset), appends_base64_};
  } else if (format != "binary") {
    fail("the format is {}, not ascii, binary or appended", excerpt(format));
  } else if (array.text.empty()) {
    return payload;
  } else if (array.text.size() == 1 && count_words(array.text[0].substr(0, 4096)) == 1) {
    payload.stored = {array.text[0], true};
  } else {
    payload.unbroken = std::make_shared<std::string>();
    for (const std::string_view text : array.text) {
      std::ranges::remove_copy_if(text, std::back_inserter(*payload.unbroken), separates);
    }
    payload.stored = {*payload.unbroken, true};
  }
  read_header(payload);
  return payload;
}

void XmlArrays::decode_blocks(const Payload& payload, BinaryForm form, std::byte* target,
                              ValueType type) const {
  const auto width = static_cast<Id>(size_of(form.type));
  const std::vector<Id>& starts = payload.block_starts;
  const bool is_in_place = form.type == type && form.order == ByteOrder::little;
  const Kernel kernel("decompress", std::max<Id>(bytes_per_chunk / payload.block_bytes, 1));
  for_each_chunk(kernel, std::ssize(starts) - 1, [&](Id begin, Id end) {
    std::string scratch;
    std::string plain;
    for (Id block = begin; block < end; ++block) {
      check_cancelled();
      const Id first = block * payload.block_bytes;
      const Id size = std::min(payload.block_bytes, payload.bytes - first);
      const auto packed =
          payload.stored.view(starts[block], starts[block + 1] - starts[block], scratch);
      if (is_in_place) {
        decompress(compression_, packed, std::span(reinterpret_cast<char*>(target) + first, size));
        continue;
      }
      plain.resize(size);
      decompress(compression_, packed, plain);
      decode_numbers(plain.data(), form, target + first / width * size_of(type), type,
                     size / width);
    }
    document_.file().release(payload.stored.text_of(starts[begin], starts[end] - starts[begin]));
  });
}

void XmlArrays::decode(const Payload& payload, ValueType stored, std::byte* target,
                       ValueType type) const {
  if (payload.bytes == 0) return;
  const BinaryForm form{stored, order_};
  const auto width = static_cast<Id>(size_of(stored));
  if (compression_ == Compression::none) {
    const Id batch = bytes_per_chunk / width;
    for_each_chunk({"read", 2 * batch}, payload.bytes / width, [&](Id begin, Id end) {
      std::string scratch;
      for (Id first = begin; first < end; first += batch) {
        const Id count = std::min(batch, end - first);
        decode_numbers(payload.stored.view(first * width, count * width, scratch).begin(), form,
                       target + first * size_of(type), type, count);
      }
      document_.file().release(payload.stored.text_of(begin * width, (end - begin) * width));
    });
  } else if (payload.block_bytes % width == 0) {
    decode_blocks(payload, form, target, type);
  } else {
    // Values straddle the blocks.
    const AnyArray plain(ValueType::uint8, payload.bytes);
    decode_blocks(payload, {ValueType::uint8, ByteOrder::little}, bytes_for_writing(plain),
                  ValueType::uint8);
    document_.file().decode(bytes_of(plain), form, target, type);
  }
}

AnyArray XmlArrays::decode_window(Payload payload, ValueType stored, Window window) const {
  const auto width = static_cast<Id>(size_of(stored));
  Id begin = window.first * width;
  Id end = begin + window.count * width;
  if (compression_ == Compression::none) {
    payload.stored = payload.stored.after(begin);
  } else if (window.count > 0) {
    // Whole blocks, which begin and end with whole values.
    const Id stride = std::lcm(payload.block_bytes, width);
    begin = begin / stride * stride;
    end = std::min(divide_rounding_up(end, stride) * stride, payload.bytes);
    std::vector<Id>& starts = payload.block_starts;
    starts.resize(divide_rounding_up(end, payload.block_bytes) + 1);
    starts.erase(starts.begin(), starts.begin() + begin / payload.block_bytes);
  }
  payload.bytes = end - begin;
  const AnyArray values(stored, payload.bytes / width);
  decode(payload, stored, bytes_for_writing(values), stored);
  return slice(values, window.first - begin / width, window.count);
}

bool XmlArrays::accepts(const XmlElement& array, const ArrayRequest& request, Id found) const {
  if (!request.count || found == *request.count) return true;
  // Twice as many would more likely be components that were not declared.
  if (!request.allows_surplus || found < *request.count || found >= 2 * *request.count)
    return false;
  remark(note_, fmt::format("{} has {} values, of which the first {} are used", describe(array),
                            found, *request.count));
  return true;
}

AnyArray XmlArrays::binary_numbers(const XmlElement& array, const ArrayRequest& request) const {
  const ValueType stored = stored_type(array);
  return in_array(document_.file(), array, [&] {
    const Payload payload = payload_of(array);
    const auto width = static_cast<Id>(size_of(stored));
    const Id count = payload.bytes / width;
    if (payload.bytes % width != 0)
      fail("its {} bytes are no whole number of values", payload.bytes);
    if (!accepts(array, request, count))
      fail("it has {} values where {} are needed", count, *request.count);
    if (request.window) return decode_window(payload, stored, *request.window);
    const ValueType type = request.type.value_or(stored);
    const Id lead = request.begins_with_zero ? 1 : 0;
    document_.file().claim(std::max(payload.bytes, checked_product(count, size_of(type))));
    AnyArray values(type, lead + count);
    decode(payload, stored,
           std::fill_n(bytes_for_writing(values), lead * size_of(type), std::byte{}), type);
    return slice(values, 0, lead + request.count.value_or(count));
  });
}

AnyArray XmlArrays::text_numbers(const XmlElement& array, const ArrayRequest& request) const {
  const ValueType type = request.type.value_or(stored_type(array));
  const std::string what = describe(array);
  std::vector<AnyArray> parts{request.begins_with_zero ? multiples(0, 1, type) : AnyArray(type, 0)};
  Id done = 0;
  for (const std::string_view& text : array.text) {
    Cursor cursor(document_.file(), text);
    const bool is_known = request.count && array.text.size() == 1;
    parts.push_back(cursor.numbers(type, is_known ? *request.count : cursor.words_left(), what));
    done += parts.back().size() + (cursor.at_end() ? 0 : cursor.words_left());
  }
  if (!accepts(array, request, done)) {
    document_.at(array).fail("{} has {} values where {} are needed", what, done, *request.count);
  }
  if (parts.size() == 2 && parts[0].empty()) return parts[1];
  const Id size = parts[0].size() + request.count.value_or(done);
  return slice(concatenate(std::move(parts)), 0, size);
}

AnyArray XmlArrays::numbers(const XmlElement& array, const ArrayRequest& request) const {
  if (!is_text(array)) return binary_numbers(array, request);
  const AnyArray values = text_numbers(array, request);
  return request.window ? slice(values, request.window->first, request.window->count) : values;
}

Id XmlArrays::tuple_bytes(const XmlElement& array) const {
  return checked_product(document_.count(array, "NumberOfComponents", 1),
                         static_cast<Id>(size_of(stored_type(array))));
}

Id XmlArrays::most_values(const XmlElement& array) const {
  if (!is_text(array)) {
    const Id bytes = in_array(document_.file(), array, [&] { return payload_of(array).bytes; });
    return bytes / static_cast<Id>(size_of(stored_type(array)));
  }
  Id most = 0;
  for (const std::string_view text : array.text) most += std::ssize(text) / 2 + 1;
  return most;
}

void XmlArrays::read_field(const XmlElement& array, std::optional<Id> tuples, Field& field,
                           std::optional<Window> wanted) const {
  const Id components = document_.count(array, "NumberOfComponents", 1);
  if (components < 1 || components > INT32_MAX) {
    document_.at(array).fail("{} cannot have {} components", describe(array), components);
  }
  field.components = static_cast<int>(components);
  field.component_names = component_names(array, field.components);
  std::optional<Id> count;
  if (tuples) count = checked_product(*tuples, components);
  if (wanted) wanted = {wanted->first * components, wanted->count * components};

  const std::string& type = document_.required(array, "type");
  if (type == "String") {
    const AnyArray codes = numbers(array, {});
    std::string bytes(bytes_of(codes));
    if (codes.type() == ValueType::int16) {
      bytes.resize(codes.size());
      std::ranges::copy(codes.as<std::int16_t>().host(), bytes.begin());
    }
    document_.file().claim(std::ranges::count(bytes, '\0') * Id{sizeof(std::string)});
    const Field text = string_field({}, split_at_zeros(bytes));
    field.values = text.values;
    field.strings = text.strings;
  } else if (type == "Bit" && !is_text(array) && count) {
    const AnyArray packed = numbers(array, {divide_rounding_up(*count, 8)});
    document_.file().claim(*count);
    field.values = unpack_bits(bytes_of(packed), *count);
  } else {
    field.values = numbers(array, {.count = count, .allows_surplus = true, .window = wanted});
    return;
  }
  // One of the wrong length is left as it is, for validation to refuse.
  if (wanted && field.values.size() == count) {
    field.values = slice(field.values, wanted->first, wanted->count);
  }
}

}  // namespace sluice::io
