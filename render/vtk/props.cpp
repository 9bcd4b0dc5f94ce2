#include <sluice/io/vtk/bridge.hpp>
#include <sluice/render/vtk/props.hpp>

#include <vtkActor.h>
#include <vtkColorTransferFunction.h>
#include <vtkGPUVolumeRayCastMapper.h>
#include <vtkImageData.h>
#include <vtkLookupTable.h>
#include <vtkPiecewiseFunction.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkVolume.h>
#include <vtkVolumeProperty.h>

namespace sluice::render {
namespace {

constexpr int colours_in_table = 256;

/// A table that is left alone spares the mapper mapping and uploading every colour again.
void use_colours(vtkMapper* mapper, ColourMap map, const Colour& nan) {
  const std::string name = colour_map_names[static_cast<std::size_t>(map)] + to_hex(nan);
  if (mapper->GetLookupTable()->GetObjectName() == name) return;
  vtkNew<vtkLookupTable> table;
  table->SetObjectName(name);
  table->SetNumberOfTableValues(colours_in_table);
  for (int index = 0; index < colours_in_table; ++index) {
    const Colour colour = colour_at(map, index / (colours_in_table - 1.0));
    table->SetTableValue(index, colour.red, colour.green, colour.blue);
  }
  table->SetNanColor(nan.red, nan.green, nan.blue, 1);
  mapper->SetLookupTable(table);
}

struct Lighting {
  double ambient;
  double diffuse;
  double specular;
};
constexpr Lighting solid{0.22, 0.82, 0.1};
constexpr Lighting unlit{1, 0, 0};

/// Shading would only falsify the colours of a plane. Slices get enough to tell them apart.
Lighting lighting_of_faces(const Appearance& appearance) {
  if (!appearance.colouring) return solid;
  if (appearance.style == Style::slices) return {0.72, 0.32, 0};
  return appearance.is_flat ? unlit : solid;
}

void dress_surface(vtkActor* actor, const Appearance& appearance, const Shot& shot) {
  auto* surface = vtkPolyData::SafeDownCast(actor->GetMapper()->GetInput());
  const Style style = appearance.style;
  const bool has_faces = surface->GetNumberOfPolys() + surface->GetNumberOfStrips() > 0;
  const bool is_dots = style == Style::points || (!has_faces && surface->GetNumberOfLines() == 0);
  const bool is_lines = !is_dots && (style == Style::wireframe || !has_faces);
  const Look& look = appearance.look;
  // The usual colour needs shading to stand out from the background.
  const Colour colour =
      is_lines && look.colour == Look{}.colour ? ink_on(shot.background()) : look.colour;
  const auto thickness = static_cast<float>(appearance.thickness * shot.pixel_ratio);
  const Lighting lighting = is_dots ? solid : is_lines ? unlit : lighting_of_faces(appearance);

  vtkProperty* property = actor->GetProperty();
  property->SetRepresentation(style == Style::points      ? VTK_POINTS
                              : style == Style::wireframe ? VTK_WIREFRAME
                                                          : VTK_SURFACE);
  property->SetEdgeVisibility(style == Style::edges);
  property->SetEdgeColor(0.22, 0.24, 0.28);
  property->SetEdgeOpacity(0.85);
  property->SetDiffuseColor(colour.red, colour.green, colour.blue);
  property->SetAmbientColor(colour.red, colour.green, colour.blue);
  property->SetOpacity(look.opacity);
  property->SetLineWidth(thickness);
  property->SetPointSize(is_dots ? thickness : std::max<float>(thickness, 4 * shot.pixel_ratio));
  property->SetRenderPointsAsSpheres(is_dots);
  property->SetAmbient(lighting.ambient);
  property->SetDiffuse(lighting.diffuse);
  property->SetSpecular(lighting.specular);
  property->SetSpecularPower(40);
  if (appearance.colouring)
    use_colours(actor->GetMapper(), appearance.colouring->map, look.nan_colour);
}

void dress_outline(vtkActor* actor, const Appearance& appearance, const Shot& shot) {
  const bool is_alone = appearance.style == Style::outline;
  const Colour colour = mix(shot.background(), ink_on(shot.background()), is_alone ? 0.8 : 0.35);
  actor->GetProperty()->SetColor(colour.red, colour.green, colour.blue);
  actor->GetProperty()->SetLighting(false);
  actor->GetProperty()->SetLineWidth(static_cast<float>(appearance.thickness * shot.pixel_ratio));
}

void dress_volume(vtkVolume* volume, const Appearance& appearance, const Shot& shot) {
  vtkNew<vtkColorTransferFunction> colours;
  vtkNew<vtkPiecewiseFunction> opacities;
  constexpr int stops = 32;
  for (int stop = 0; stop <= stops; ++stop) {
    const double shade = 1.0 * stop / stops;
    const Colour colour = colour_at(appearance.colouring->map, shade);
    colours->AddRGBPoint(shade * UINT16_MAX, colour.red, colour.green, colour.blue);
    // The lowest values, which are mostly background, stay clear.
    const double ramp = std::max(0.0, (shade - 0.06) / 0.94);
    opacities->AddPoint(shade * UINT16_MAX, 0.9 * appearance.look.opacity * std::pow(ramp, 1.6));
  }
  auto* mapper = static_cast<vtkGPUVolumeRayCastMapper*>(volume->GetMapper());
  const double length = mapper->GetDataSetInput()->GetLength();
  volume->GetProperty()->SetColor(colours);
  volume->GetProperty()->SetScalarOpacity(opacities);
  volume->GetProperty()->SetScalarOpacityUnitDistance(length / 100);
  const double points_across = std::cbrt(mapper->GetDataSetInput()->GetNumberOfPoints());
  const double samples = shot.is_draft ? 120 : std::max(240.0, 2 * points_across);
  mapper->SetSampleDistance(static_cast<float>(length / samples));
  mapper->SetImageSampleDistance(shot.is_draft ? static_cast<float>(2 * shot.pixel_ratio) : 1);
}

vtkSmartPointer<vtkProp3D> make_volume(vtkDataSet* image) {
  vtkNew<vtkGPUVolumeRayCastMapper> mapper;
  mapper->SetInputData(image);
  mapper->AutoAdjustSampleDistancesOff();
  mapper->UseJitteringOn();
  auto volume = vtkSmartPointer<vtkVolume>::New();
  volume->SetMapper(mapper);
  volume->GetProperty()->SetInterpolationTypeToLinear();
  return volume;
}

}  // namespace

vtkSmartPointer<vtkProp3D> make_prop(const Figure& figure) {
  const vtkSmartPointer<vtkDataSet> data = to_vtk(*figure.painted);
  if (figure.kind == Figure::Kind::volume) return make_volume(data);
  vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputData(vtkPolyData::SafeDownCast(data));
  mapper->InterpolateScalarsBeforeMappingOn();
  auto actor = vtkSmartPointer<vtkActor>::New();
  actor->SetMapper(mapper);
  return actor;
}

void dress_prop(vtkProp3D* prop, const Figure& figure, const Shot& shot) {
  const Appearance& appearance = shot.scene->appearances.at(figure.node);
  prop->SetPickable(figure.kind == Figure::Kind::surface);
  switch (figure.kind) {
    case Figure::Kind::surface:
      return dress_surface(static_cast<vtkActor*>(prop), appearance, shot);
    case Figure::Kind::outline:
      return dress_outline(static_cast<vtkActor*>(prop), appearance, shot);
    case Figure::Kind::volume:
      return dress_volume(static_cast<vtkVolume*>(prop), appearance, shot);
  }
}

}  // namespace sluice::render
