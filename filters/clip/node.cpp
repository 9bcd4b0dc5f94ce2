#include <sluice/filters/clip.hpp>
#include <sluice/filters/common/declarations.hpp>
#include <sluice/filters/contour.hpp>
#include <sluice/filters/slice/reach_summary.hpp>

namespace sluice {
namespace {

using Options = ClipOptions;

Summary summarise(const Dataset& block, const Options& options, const Device& device) {
  if (options.value || options.origin || options.box) return {};
  if (!clips_by_field(options)) return as_summary(reach_of(block, {}, device));
  return {field_extremes(block, options.field, options.component, device)};
}

void settle(Options& options, const Summary& summary) {
  if (summary.empty() || summary[0].empty()) return;
  if (clips_by_field(options)) {
    options.value = spread_values(1, summary[0].min, summary[0].max).front();
  } else {
    options.origin = as_reach(summary).centre();
  }
}

std::string explain(Datasets blocks, const Options& options, const Device& device) {
  return clips_by_field(options) ? describe_field_range(blocks, options, device)
                                 : describe_bounds(blocks, options, device);
}

const Registration node =
    Declare<Options>("clip", "Cuts away the data on one side of a value, a plane or a box")
        .field(&Options::field)
        .uses_field_if(clips_by_field)
        .component(&Options::component)
        .parameter("value", &Options::value,
                   "Keeps where the field is at least this; by default the middle of its range")
        .parameter("origin", &Options::origin, "A point of the plane; by default the data's centre")
        .parameter("normal", &Options::normal,
                   "Keeps the side of the plane that this points to; by default 1,0,0")
        .parameter("box", &Options::box, "Keeps the inside of x0,x1,y0,y1,z0,z1")
        .parameter("invert", &Options::invert, "Keeps the rest instead")
        .carry(&Options::carry)
        .checked_by(check)
        .settles(summarise, settle)
        .explains_empty(explain)
        .costs(10)
        .maps(clip);

}  // namespace
}  // namespace sluice
