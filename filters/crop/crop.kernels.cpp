#include <sluice/algorithms/md_for_each.hpp>
#include <sluice/filters/crop/crop_kernels.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

template <class Unit>
void copy_window(const AnyArray& values, Id components, const Window& window, AnyArray& result) {
  const Stretch x = window[0];
  const Stretch y = window[1];
  const Stretch z = window[2];
  const Id row_step = components * x.length * y.stride;
  const Id slab_step = components * x.length * y.length * z.stride;
  const Unit* in = read(Array<Unit>(values.buffer())) +
                   components * (x.first + x.length * (y.first + y.length * z.first));
  Unit* out = write(Array<Unit>(result.buffer()));
  const Kernel kernel{"crop", 16 * Kernel::default_grain};
  if (x.stride == 1) {
    for_each_3d(kernel, {components * x.count, y.count, z.count},
                [=] SLUICE_WORKLET(Id i, Id j, Id k, Id flat) {
                  out[flat] = in[i + j * row_step + k * slab_step];
                });
    return;
  }
  const Id step = components * x.stride;
  for_each_3d(kernel, {x.count, y.count, z.count}, [=] SLUICE_WORKLET(Id i, Id j, Id k, Id flat) {
    const Unit* tuple = in + i * step + j * row_step + k * slab_step;
    out[flat * components] = tuple[0];
    for (Id unit = 1; unit < components; ++unit) out[flat * components + unit] = tuple[unit];
  });
}

AnyArray crop(const AnyArray& values, int components, const Window& window) {
  const Id size = components * window[0].count * window[1].count * window[2].count;
  if (size == values.size()) return values;
  AnyArray result(values.type(), size);
  if (size == 0) return result;
  const std::size_t bytes = size_of(values.type());
  const auto copy = bytes == 1   ? copy_window<std::uint8_t>
                    : bytes == 2 ? copy_window<std::uint16_t>
                    : bytes == 4 ? copy_window<std::uint32_t>
                                 : copy_window<std::uint64_t>;
  copy(values, components, window, result);
  return result;
}

SLUICE_IMPLEMENT(crop_on, crop);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
