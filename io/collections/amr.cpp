#include <sluice/algorithms/monitor.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/collections/amr.hpp>
#include <sluice/io/common/messages.hpp>

#include <cmath>

namespace sluice::io {
namespace {

using CellIndex = std::array<Id, 3>;

/// Null for an empty place.
const Image* image_in(const Block& block) {
  if (!block.dataset && block.children.empty()) return nullptr;
  const Image* image = block.dataset ? std::get_if<Image>(&block.dataset->geometry) : nullptr;
  if (image == nullptr) fail("a block of the refined grid is not an image");
  return image;
}

/// The cells of `coarse` from `low` up to `high` that a box of `fine` covers.
struct Cover {
  CellIndex low{0, 0, 0};
  CellIndex high{1, 1, 1};

  Cover(const Image& coarse, const Image& fine, const std::array<int, 6>& box,
        const std::array<double, 3>& origin) {
    const auto corner = coarse.position({0, 0, 0});
    for (int axis = 0; axis < 3; ++axis) {
      const auto cells = static_cast<double>(coarse.extent.size[axis] - 1);
      if (cells < 1) continue;
      const double ratio = std::round(coarse.spacing[axis] / fine.spacing[axis]);
      const double first = std::round((corner[axis] - origin[axis]) / coarse.spacing[axis]);
      const auto within = [&](double cell) {
        return cell > first ? static_cast<Id>(std::min(cell - first, cells)) : 0;
      };
      low[axis] = within(std::floor(box[2 * axis] / ratio));
      high[axis] = within(std::floor(box[2 * axis + 1] / ratio) + 1);
    }
  }
};

void flag(const Cover& cover, const Extent& extent, std::uint8_t* flags) {
  const Id row = std::max<Id>(extent.size[0] - 1, 1);
  const Id rows = std::max<Id>(extent.size[1] - 1, 1);
  for (Id k = cover.low[2]; k < cover.high[2]; ++k) {
    for (Id j = cover.low[1]; j < cover.high[1]; ++j) {
      for (Id i = cover.low[0]; i < cover.high[0]; ++i) {
        flags[i + row * (j + rows * k)] |= ghost::refined_cell;
      }
    }
  }
}

/// The cells' flags, which are added if there are none. The dataset is still the reader's own.
std::uint8_t* flags_of(Dataset& dataset) {
  if (find_field(dataset.cell_fields, ghost::field_name) == nullptr) {
    dataset.cell_fields.push_back(
        {std::string(ghost::field_name), repeated(0, dataset.cell_count())});
  }
  return ghost::flags(dataset.cell_fields).write(cpu());
}

}  // namespace

void flag_refined_cells(Block& levels, const AmrLayout& layout) {
  for (std::size_t level = 0; level < levels.children.size(); ++level) {
    for (Block& block : levels.children[level].children) {
      check_cancelled();
      const Image* coarse = image_in(block);
      if (coarse == nullptr || coarse->extent.point_count() == 0) continue;
      std::uint8_t* flags = flags_of(*block.dataset);
      if (level + 1 == levels.children.size()) continue;
      const std::vector<Block>& finer = levels.children[level + 1].children;
      for (std::size_t index = 0; index < finer.size(); ++index) {
        if (const Image* fine = image_in(finer[index])) {
          flag({*coarse, *fine, layout.boxes[level + 1][index], layout.origin}, coarse->extent,
               flags);
        }
      }
    }
  }
}

}  // namespace sluice::io
