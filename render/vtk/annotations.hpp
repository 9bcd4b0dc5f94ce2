#pragma once

#include <sluice/render/canvas.hpp>

#include <vtkContextItem.h>

namespace sluice::render {

/// What lies flat on the picture: the legends, the directions of the axes, and the time.
class Annotations : public vtkContextItem {
 public:
  static Annotations* New();

  bool Paint(vtkContext2D* painter) override;

  Shot shot;
};

}  // namespace sluice::render
