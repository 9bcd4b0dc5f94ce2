#pragma once

#include <sluice/render/canvas.hpp>

#include <vtkProp3D.h>
#include <vtkSmartPointer.h>

namespace sluice::render {

/// An actor or a volume that shares the figure's arrays.
vtkSmartPointer<vtkProp3D> make_prop(const Figure& figure);

/// Gives it its appearance in this shot.
void dress_prop(vtkProp3D* prop, const Figure& figure, const Shot& shot);

}  // namespace sluice::render
