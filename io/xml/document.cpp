#include <sluice/algorithms/monitor.hpp>
#include <sluice/io/common/numbers.hpp>
#include <sluice/io/xml/document.hpp>

#include <expat.h>

#include <utility>

namespace sluice::io {
namespace {

constexpr std::size_t deepest_nesting = 256;
constexpr std::size_t longest_tag = std::size_t{16} << 20;

/// Expat sees only the tags, one at a time. What lies between them is arrays, which may be large
/// or no XML at all, and which are decoded later if they are needed.
class TreeBuilder {
 public:
  TreeBuilder(const InputFile& file, XmlElement& root)
      : file_(file), rest_(file.text()), root_(root) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), begin_element, end_element);
  }

  /// Null before the root, and after it.
  const XmlElement* current() const { return open_.empty() ? nullptr : open_.back(); }
  std::string_view rest() const { return rest_; }

  void read_next_markup() {
    add_text(pass_text());
    tag_ = rest_.data();
    if (rest_.starts_with("<!--")) {
      pass_through("-->");
    } else if (rest_.starts_with("<![CDATA[")) {
      const std::string_view section = pass_through("]]>");
      add_text(section.substr(9, section.size() - 12));
    } else if (rest_.starts_with("<!")) {
      if (pass_tag().find('[') != std::string_view::npos) here().fail("a DOCTYPE is not read");
    } else {
      parse(pass_tag());
    }
  }

 private:
  Cursor here() const { return {file_, {tag_, tag_}}; }

  [[noreturn]] void fail_at_end() const {
    Cursor(file_, rest_.substr(rest_.size()))
        .fail("the file ends early, within <{}>", current() ? current()->name : "VTKFile");
  }

  std::string_view pass(std::size_t size) {
    const std::string_view passed = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return passed;
  }

  std::string_view pass_text() {
    constexpr std::size_t window = std::size_t{4} << 20;
    for (std::size_t begin = 0; begin < rest_.size(); begin += window) {
      check_cancelled();
      const std::string_view part = rest_.substr(begin, window);
      const std::size_t found = part.find('<');
      file_.release(part.substr(0, found));
      if (found != std::string_view::npos) return pass(begin + found);
    }
    fail_at_end();
  }

  std::string_view pass_through(std::string_view end) {
    const std::size_t found = rest_.find(end);
    if (found == std::string_view::npos) fail_at_end();
    return pass(found + end.size());
  }

  std::string_view pass_tag() {
    char quote = 0;
    for (std::size_t at = 0; at < rest_.size(); ++at) {
      const char character = rest_[at];
      if (at == longest_tag) here().fail("a tag is longer than {} MiB", longest_tag >> 20);
      if (quote == 0 && character == '>') return pass(at + 1);
      if (character == quote) {
        quote = 0;
      } else if (quote == 0 && (character == '"' || character == '\'')) {
        quote = character;
      }
    }
    fail_at_end();
  }

  void add_text(std::string_view text) {
    text = trimmed(text);
    if (!text.empty() && !open_.empty()) open_.back()->text.push_back(text);
  }

  void parse(std::string_view tag) {
    if (XML_Parse(parser_.get(), tag.data(), static_cast<int>(tag.size()), 0) != XML_STATUS_OK) {
      const XML_Error error = XML_GetErrorCode(parser_.get());
      const char* hint = !is_utf8(tag) ? "; save the file as UTF-8, or declare its encoding"
                         : tag.find('&') != std::string_view::npos ? "; & is written &amp;"
                                                                   : "";
      here().fail("bad XML in {}: {}{}", excerpt(tag), XML_ErrorString(error), hint);
    }
    if (open_.size() > deepest_nesting) {
      here().fail("elements are nested more than {} deep", deepest_nesting);
    }
  }

  static void begin_element(void* self, const char* name, const char** attributes) {
    auto& builder = *static_cast<TreeBuilder*>(self);
    XmlElement& element =
        builder.open_.empty() ? builder.root_ : builder.open_.back()->children.emplace_back();
    element.name = name;
    element.at = builder.tag_;
    for (; *attributes != nullptr; attributes += 2) {
      element.attributes.emplace_back(attributes[0], attributes[1]);
    }
    builder.open_.push_back(&element);
  }

  static void end_element(void* self, const char* /*name*/) {
    static_cast<TreeBuilder*>(self)->open_.pop_back();
  }

  const InputFile& file_;
  std::string_view rest_;
  XmlElement& root_;
  const char* tag_ = nullptr;
  std::vector<XmlElement*> open_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr),
                                                                  XML_ParserFree};
};

std::string_view appended_data(const InputFile& file, std::string_view rest) {
  constexpr std::size_t longest_ending = 4096;
  const std::size_t ending = rest.size() - std::min(rest.size(), longest_ending);
  const std::size_t found = rest.substr(ending).rfind("</AppendedData");
  if (found == std::string_view::npos) {
    Cursor(file, rest.substr(rest.size())).fail("the file ends early, within <AppendedData>");
  }
  rest = rest.substr(0, ending + found);
  const std::size_t start = rest.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) return rest.substr(0, 0);
  if (rest[start] != '_') Cursor(file, rest).fail("the appended data does not begin with _");
  return rest.substr(start + 1);
}

}  // namespace

const std::string* XmlElement::attribute(std::string_view key) const {
  for (const auto& [attribute_name, value] : attributes) {
    if (attribute_name == key) return &value;
  }
  return nullptr;
}

std::string XmlElement::attribute_or(std::string_view key, std::string_view otherwise) const {
  const std::string* value = attribute(key);
  return value == nullptr ? std::string(otherwise) : *value;
}

const XmlElement* XmlElement::child(std::string_view tag) const {
  const auto found = std::ranges::find(children, tag, &XmlElement::name);
  return found == children.end() ? nullptr : &*found;
}

XmlDocument::XmlDocument(const InputFile& file, Reach reach) : file_(file) {
  TreeBuilder builder(file, root_);
  while (root_.name.empty()) builder.read_next_markup();
  if (root_.name != "VTKFile") at(root_).fail("this is XML, but <{}> is not <VTKFile>", root_.name);
  while (reach == Reach::everything && builder.current() != nullptr) {
    if (builder.current()->name == "AppendedData") {
      appended_ = appended_data(file, builder.rest());
      break;
    }
    builder.read_next_markup();
  }
}

const XmlElement& XmlDocument::content() const {
  const XmlElement* element = root_.child(type());
  if (element == nullptr) at(root_).fail("the file has no <{}>, which is its type", type());
  return *element;
}

const std::string& XmlDocument::required(const XmlElement& element, std::string_view key) const {
  const std::string* value = element.attribute(key);
  if (value == nullptr) at(element).fail("<{}> lacks {}", element.name, key);
  return *value;
}

void XmlDocument::read_numbers(const XmlElement& element, std::string_view key, ValueType type,
                               void* target, std::size_t count) const {
  const std::string_view text = trimmed(required(element, key));
  const ParsedRun run = parse_numbers(text, static_cast<Id>(count), type, target);
  if (std::cmp_not_equal(run.count, count) || run.end != text.end()) {
    at(element).fail("{} is {}, which is not {} {}", key, excerpt(text), count,
                     is_floating(type) ? "number(s)" : "integer(s)");
  }
}

Id XmlDocument::count(const XmlElement& element, std::string_view key,
                      std::optional<Id> otherwise) const {
  if (otherwise && trimmed(element.attribute_or(key, "")).empty()) return *otherwise;
  Id value = 0;
  read_numbers(element, key, ValueType::int64, &value, 1);
  if (value < 0) at(element).fail("{} is negative: {}", key, value);
  return checked_product(value, 1);
}

std::array<int, 6> XmlDocument::bounds(const XmlElement& element, std::string_view key) const {
  std::array<int, 6> values{};
  read_numbers(element, key, ValueType::int32, values.data(), values.size());
  return values;
}

void XmlDocument::read_reals(const XmlElement& element, std::string_view key,
                             std::span<double> values) const {
  if (element.attribute(key) == nullptr) return;
  read_numbers(element, key, ValueType::float64, values.data(), values.size());
}

std::string xml_escaped(std::string_view text) {
  const auto is_control = [](char character) {
    return static_cast<std::uint8_t>(character) < ' ' && character != '\t' && character != '\n' &&
           character != '\r';
  };
  if (!is_utf8(text) || std::ranges::any_of(text, is_control) ||
      text.find("\uFFFE") != std::string_view::npos ||
      text.find("\uFFFF") != std::string_view::npos) {
    fail("XML cannot hold the name {}", excerpt(text));
  }
  std::string result;
  for (const char character : text) {
    if (std::string_view("&<>\"\t\n\r").find(character) == std::string_view::npos) {
      result += character;
    } else {
      result += fmt::format("&#{};", static_cast<int>(character));
    }
  }
  return result;
}

}  // namespace sluice::io
