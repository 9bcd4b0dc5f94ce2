#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/value_output.hpp>

#include <fmt/compile.h>

#include <charconv>

namespace sluice::io {
namespace {

template <class T>
char* put_number(char* text, std::size_t room, T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return fmt::format_to(text, FMT_COMPILE("{}"), value);
  } else {
    return std::to_chars(text, text + room, value).ptr;
  }
}

}  // namespace

std::string_view bytes_of(const AnyArray& array) {
  const auto bytes = array.bytes().host();
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void TextColumn::append(std::string& text, Id first, Id count, char separator) const {
  with_value_type(values_.type(), [&]<class T>() {
    constexpr std::size_t longest = 32;
    std::array<char, 16 * longest> batch;
    char* end = batch.data();
    for (const T value : std::span(reinterpret_cast<const T*>(bytes_.data()) + first, count)) {
      if (end > batch.data() + batch.size() - longest) {
        text.append(batch.data(), end - batch.data());
        end = batch.data();
      }
      end = put_number(end, longest, value);
      *end++ = separator;
    }
    text.append(batch.data(), end - batch.data());
  });
}

void write_text(OutputFile& file, const AnyArray& values, Id per_line) {
  constexpr Id run = Id{1} << 15;
  const TextColumn column(values);
  file.write_in_parallel(values.size(), divide_rounding_up(run, per_line) * per_line,
                         [&](Id begin, Id end, std::string& text) {
                           for (Id first = begin; first < end; first += per_line) {
                             column.append(text, first, std::min(per_line, end - first));
                             text.back() = '\n';
                           }
                         });
}

void write_binary(OutputFile& file, const AnyArray& values, BinaryForm form) {
  const std::string_view source = bytes_of(values);
  if (form.type == values.type() && form.order == ByteOrder::little) return file.write(source);
  const std::size_t width = size_of(form.type);
  file.write_in_parallel(values.size(), Id{1} << 16, [&](Id begin, Id end, std::string& bytes) {
    bytes.resize((end - begin) * width);
    convert_values(source.data() + begin * size_of(values.type()), values.type(), bytes.data(),
                   form.type, end - begin);
    if (form.order == ByteOrder::big) swap_bytes(bytes.data(), bytes.data(), width, end - begin);
  });
}

}  // namespace sluice::io
