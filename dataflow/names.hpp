#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

std::string lower_case(std::string_view text);

/// The text with its control characters spelt out, so that it is one line and safe on a terminal.
std::string printable(std::string_view text);

/// A user's text for a message: in quotes, printable, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// The choice that `name` is most likely a slip for; no value if none is close.
std::optional<std::string> nearest_name(std::string_view name,
                                        const std::vector<std::string>& choices);

/// As in "no parameter is named 'mn' (did you mean min?); the choices are min, max".
std::string unknown_name(std::string_view kind, std::string_view name,
                         const std::vector<std::string>& choices);

/// The part of that message from the parenthesis on.
std::string offer_choices(std::string_view name, const std::vector<std::string>& choices);

}  // namespace sluice
