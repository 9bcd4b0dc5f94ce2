#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace sluice::render {

/// In sRGB, from 0 to 1.
struct Colour {
  double red = 0;
  double green = 0;
  double blue = 0;

  static constexpr Colour of(unsigned rgb) {
    return {(rgb >> 16 & 255) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0};
  }

  bool is_dark() const { return 0.3 * red + 0.6 * green + 0.1 * blue < 0.5; }
  bool operator==(const Colour&) const = default;
};

inline constexpr Colour light_background = Colour::of(0xffffff);
inline constexpr Colour dark_background = Colour::of(0x2a2f38);

/// Reads #rrggbb, white or black. Throws UsageError.
Colour parse_colour(std::string_view text);
std::string to_hex(const Colour& colour);

Colour mix(const Colour& from, const Colour& to, double share);

/// What text and lines are drawn in on that background.
Colour ink_on(const Colour& background);

enum class ColourMap : unsigned char { viridis, inferno, plasma, cividis, cool_warm, grey };
inline const std::vector<std::string> colour_map_names{"viridis", "inferno",   "plasma",
                                                       "cividis", "cool-warm", "grey"};

/// `shade` goes from 0 to 1.
Colour colour_at(ColourMap map, double shade);

}  // namespace sluice::render
