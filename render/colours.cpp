#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/render/colours.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace sluice::render {
namespace {

/// Evenly spaced colours of each map, in the order of ColourMap.
constexpr std::array<std::array<unsigned, 9>, 6> colour_stops{{
    {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725},
    {0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35, 0xfcffa4},
    {0x0d0887, 0x4c02a1, 0x7e03a8, 0xaa2395, 0xcc4778, 0xe66c5c, 0xf89540, 0xfdc527, 0xf0f921},
    {0x00224e, 0x1a386f, 0x434e6c, 0x61656f, 0x7d7c78, 0x9b9476, 0xbcae6c, 0xdec958, 0xfee838},
    {0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb8d0f9, 0xdddddd, 0xf5c4ad, 0xf49a7b, 0xde604d, 0xb40426},
    {0x000000, 0x202020, 0x404040, 0x606060, 0x808080, 0xa0a0a0, 0xc0c0c0, 0xe0e0e0, 0xffffff},
}};

}  // namespace

Colour parse_colour(std::string_view text) {
  const std::string lower = lower_case(text);
  if (lower == "white") return {1, 1, 1};
  if (lower == "black") return {};
  if (lower.size() != 7 || lower.front() != '#' ||
      lower.find_first_not_of("0123456789abcdef", 1) != std::string::npos) {
    throw UsageError(in_quotes(text) + " is no colour; say #rrggbb, white or black");
  }
  return Colour::of(std::stoul(lower.substr(1), nullptr, 16));
}

std::string to_hex(const Colour& colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", std::lround(255 * colour.red),
                     std::lround(255 * colour.green), std::lround(255 * colour.blue));
}

Colour mix(const Colour& from, const Colour& to, double share) {
  return {std::lerp(from.red, to.red, share), std::lerp(from.green, to.green, share),
          std::lerp(from.blue, to.blue, share)};
}

Colour ink_on(const Colour& background) {
  return Colour::of(background.is_dark() ? 0xe6e9ee : 0x20242b);
}

Colour colour_at(ColourMap map, double shade) {
  const auto& stops = colour_stops[static_cast<std::size_t>(map)];
  const double place = std::clamp(shade, 0.0, 1.0) * (stops.size() - 1);
  const std::size_t stop = std::min<std::size_t>(place, stops.size() - 2);
  return mix(Colour::of(stops[stop]), Colour::of(stops[stop + 1]), place - stop);
}

}  // namespace sluice::render
