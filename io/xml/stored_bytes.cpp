#include <sluice/io/common/messages.hpp>
#include <sluice/io/xml/stored_bytes.hpp>

#include <array>
#include <cstring>

namespace sluice::io {
namespace {

constexpr std::uint32_t not_base64 = 0xff000000;

/// For each place in a group of four, a character's share of the three bytes, in memory order.
constexpr auto shares = [] {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::array<std::uint32_t, 256>, 4> tables{};
  for (int place = 0; place < 4; ++place) {
    tables[place].fill(not_base64);
    for (std::uint32_t value = 0; value < digits.size(); ++value) {
      tables[place][digits[value]] = __builtin_bswap32(value << (26 - 6 * place));
    }
  }
  return tables;
}();

/// Writes up to four bytes more than `text` holds.
void decode_base64(std::string_view text, char* target) {
  const auto* digit = reinterpret_cast<const std::uint8_t*>(text.data());
  std::uint32_t seen = 0;
  for (std::size_t groups = text.size() / 4; groups > 0; --groups, digit += 4, target += 3) {
    const std::uint32_t bytes =
        shares[0][digit[0]] | shares[1][digit[1]] | shares[2][digit[2]] | shares[3][digit[3]];
    seen |= bytes;
    std::memcpy(target, &bytes, sizeof bytes);
  }
  std::uint32_t last = 0;
  for (std::size_t place = 0; place < text.size() % 4; ++place) last |= shares[place][digit[place]];
  std::memcpy(target, &last, sizeof last);
  if (((seen | last) & not_base64) != 0) fail("the base64 text is damaged or cut short");
}

}  // namespace

Id StoredBytes::size() const {
  return is_base64_ ? std::ssize(text_) * 3 / 4 - skipped_ : std::ssize(text_);
}

std::string_view StoredBytes::text_of(Id first, Id count) const {
  if (!is_base64_) return text_.substr(first, count);
  const Id begin = (skipped_ + first) / 3 * 4;
  return text_.substr(begin, divide_rounding_up(4 * (skipped_ + first + count), 3) - begin);
}

std::string_view StoredBytes::view(Id first, Id count, std::string& scratch) const {
  const std::string_view text = text_of(first, count);
  if (!is_base64_) return text;
  scratch.resize(std::max(scratch.size(), text.size() / 4 * 3 + 4));
  decode_base64(text, scratch.data());
  return std::string_view(scratch).substr((skipped_ + first) % 3, count);
}

StoredBytes StoredBytes::after(Id count) const {
  if (!is_base64_) return {text_.substr(count), false};
  StoredBytes rest(text_.substr((skipped_ + count) / 3 * 4), true);
  rest.skipped_ = (skipped_ + count) % 3;
  const bool is_padded =
      rest.skipped_ > 0 && rest.text_.size() >= 4 && rest.text_[rest.skipped_ + 1] == '=';
  return is_padded ? StoredBytes(rest.text_.substr(4), true) : rest;
}

}  // namespace sluice::io
