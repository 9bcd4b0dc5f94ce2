#include <sluice/dataflow/names.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace sluice {
namespace {

constexpr std::size_t longest_shown = 80;
constexpr std::size_t most_listed = 40;

/// Insertions, deletions, replacements and swaps of neighbours each count one.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1), last(row.size()), before_last(row.size());
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    before_last.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replaced = last[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, replaced});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return lower;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < 0x20 || code == 0x7f) {
      shown += fmt::format("\\x{:02x}", code);
    } else {
      shown += letter;
    }
  }
  return shown;
}

std::string in_quotes(std::string_view text) {
  return fmt::format("'{:.{}}{}'", printable(text), longest_shown,
                     text.size() > longest_shown ? "..." : "");
}

std::optional<std::string> nearest_name(std::string_view name,
                                        const std::vector<std::string>& choices) {
  if (name.size() > longest_shown) return std::nullopt;
  const std::string typed = lower_case(name);
  const std::size_t allowed = std::max<std::size_t>(1, (typed.size() + 1) / 3);
  std::optional<std::string> nearest;
  std::size_t least = allowed + 1;
  for (const std::string& choice : choices) {
    if (choice.size() > longest_shown) continue;
    const std::string lower = lower_case(choice);
    std::size_t distance = edit_distance(typed, lower);
    // `minimum` for `min`, and `tol` for `tolerance`.
    const bool is_cut = lower.starts_with(typed) || typed.starts_with(lower);
    if (is_cut && std::min(lower.size(), typed.size()) >= 3) distance = std::min(distance, allowed);
    if (distance < least) {
      least = distance;
      nearest = choice;
    }
  }
  return nearest;
}

std::string offer_choices(std::string_view name, const std::vector<std::string>& choices) {
  if (choices.empty()) return "; there are none";
  std::string text;
  if (const auto nearest = nearest_name(name, choices)) {
    text = fmt::format(" (did you mean {}?)", printable(*nearest));
  }
  text += "; the choices are ";
  for (std::size_t i = 0; i < std::min(choices.size(), most_listed); ++i) {
    text += (i > 0 ? ", " : "") + printable(choices[i]);
  }
  if (choices.size() > most_listed)
    text += fmt::format(" and {} more", choices.size() - most_listed);
  return text;
}

std::string unknown_name(std::string_view kind, std::string_view name,
                         const std::vector<std::string>& choices) {
  return fmt::format("no {} is named {}{}", kind, in_quotes(name), offer_choices(name, choices));
}

}  // namespace sluice
