#include <sluice/render/vtk/annotations.hpp>
#include <sluice/render/vtk/props.hpp>

#include <vtkCamera.h>
#include <vtkCellPicker.h>
#include <vtkContextActor.h>
#include <vtkContextScene.h>
#include <vtkGridAxesActor3D.h>
#include <vtkImageImport.h>
#include <vtkLight.h>
#include <vtkLogger.h>
#include <vtkPNGWriter.h>
#include <vtkProperty.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkTextProperty.h>
#include <vtkTextRenderer.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <cstdlib>

namespace sluice::render {
namespace {

vtkSmartPointer<vtkRenderWindow> open_window() {
  // VTK tries X, then EGL, then OSMesa, and warns of each that it passes over.
  vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_ERROR);
  auto window = vtkSmartPointer<vtkRenderWindow>::New();
  window->OffScreenRenderingOn();
  window->Initialize();
  if (!window->GetInitialized()) {
    throw Error("nothing can be drawn here: OpenGL 3.2 is needed, on a display or through EGL");
  }
  // Names from files are not formulas, whatever dollar signs they hold.
  vtkTextRenderer::GetInstance()->SetDefaultBackend(vtkTextRenderer::FreeType);
  return window;
}

/// From above right, from the left, and from the camera; all move with it.
void add_lights(vtkRenderer* renderer) {
  for (const auto& [elevation, azimuth, intensity] :
       {std::array{45.0, 25.0, 0.55}, {-15.0, -55.0, 0.25}, {0.0, 0.0, 0.36}}) {
    vtkNew<vtkLight> light;
    light->SetLightTypeToCameraLight();
    light->SetDirectionAngle(elevation, azimuth);
    light->SetIntensity(intensity);
    renderer->AddLight(light);
  }
}

/// With multisampling, VTK blends what is seen through in the wrong order, and polygons as small as
/// pixels take several times as long.
bool suits_multisampling(const Scene& scene) {
  constexpr Id most_cells = 300'000;
  Id cells = 0;
  for (const Figure& figure : scene.figures) {
    if (figure.kind == Figure::Kind::volume || scene.appearances.at(figure.node).look.opacity < 1)
      return false;
    cells += figure.painted->cell_count();
  }
  return cells <= most_cells;
}

Id original_id(const AnyArray& ids, Id id) {
  return ids.empty() || id < 0 ? id : static_cast<Id>(ids.value_at(id));
}

}  // namespace

class Canvas::State {
 public:
  State() : window_(open_window()) {
    window_->AddRenderer(renderer_);
    add_lights(renderer_);
    vtkNew<vtkContextActor> flat;
    flat->GetScene()->AddItem(annotations_);
    flat->PickableOff();
    renderer_->AddViewProp(flat);
    vtkNew<vtkProperty> grid_lines;
    grid_lines->SetLighting(false);
    grid_lines->FrontfaceCullingOn();
    grid_->SetProperty(grid_lines);
    grid_->SetFaceMask(0x3f);
    grid_->SetLabelMask(0xff);
    grid_->PickableOff();
    renderer_->AddViewProp(grid_);
  }

  Picture draw(const Shot& shot) {
    annotations_->shot = shot;
    place_figures(shot);
    place_grid(shot);
    aim_camera(shot);
    const Colour background = shot.background();
    renderer_->SetBackground(background.red, background.green, background.blue);
    const bool multisamples = suits_multisampling(*shot.scene);
    window_->SetMultiSamples(multisamples && !shot.is_draft ? 4 : 0);
    renderer_->SetUseFXAA(!multisamples && !shot.is_draft);
    window_->SetSize(shot.width, shot.height);
    window_->Render();

    Picture picture{shot.width, shot.height};
    picture.pixels.resize(std::size_t{3} * shot.width * shot.height);
    vtkNew<vtkUnsignedCharArray> pixels;
    pixels->SetNumberOfComponents(3);
    pixels->SetArray(picture.pixels.data(), std::ssize(picture.pixels), 1);
    window_->GetPixelData(0, 0, shot.width - 1, shot.height - 1, 1, pixels, 0);
    return picture;
  }

  std::optional<Pick> pick(double x, double y) {
    const Shot& shot = annotations_->shot;
    vtkNew<vtkCellPicker> picker;
    // Faces are hit exactly. Points and lines are looked for nearby only if none is.
    for (const double pixels : {1e-3, 5 * shot.pixel_ratio}) {
      picker->SetTolerance(pixels / std::hypot(shot.width, shot.height));
      if (picker->Pick(x, y, 0, renderer_) == 0) continue;
      for (const auto& [key, placed] : placed_) {
        if (placed.prop != picker->GetProp3D()) continue;
        const Patch& patch = *placed.figure.patch;
        return Pick{placed.figure.node, patch.block,
                    original_id(patch.point_ids, picker->GetPointId()),
                    original_id(patch.cell_ids, picker->GetCellId())};
      }
    }
    return std::nullopt;
  }

 private:
  struct Placed {
    Figure figure;
    vtkSmartPointer<vtkProp3D> prop;
  };

  void place_figures(const Shot& shot) {
    auto earlier = std::exchange(placed_, {});
    for (const Figure& figure : shot.scene->figures) {
      const std::pair key(figure.painted.get(), figure.node);
      if (auto entry = earlier.extract(key)) {
        placed_.insert(std::move(entry));
      } else {
        renderer_->AddViewProp((placed_[key] = {figure, make_prop(figure)}).prop);
      }
      dress_prop(placed_[key].prop, figure, shot);
    }
    for (const auto& [key, placed] : earlier) renderer_->RemoveViewProp(placed.prop);
  }

  void place_grid(const Shot& shot) {
    const Box& box = shot.scene->bounds;
    grid_->SetVisibility(shot.stage.grid && !box.empty());
    if (grid_->GetVisibility() == 0) return;
    const Vector low = box.corner(0);
    const Vector high = box.corner(7);
    grid_->SetGridBounds(low.x, high.x, low.y, high.y, low.z, high.z);
    const Colour ink = ink_on(shot.background());
    const Colour faint = mix(shot.background(), ink, 0.25);
    grid_->GetProperty()->SetColor(faint.red, faint.green, faint.blue);

    for (int axis = 0; axis < 3; ++axis) {
      grid_->SetTitle(axis, std::string(1, "XYZ"[axis]));
      for (auto* font : {grid_->GetTitleTextProperty(axis), grid_->GetLabelTextProperty(axis)}) {
        font->SetColor(ink.red, ink.green, ink.blue);
        font->SetFontSize(static_cast<int>(12 * shot.pixel_ratio));
      }
    }
  }

  void aim_camera(const Shot& shot) {
    const Camera& wanted = shot.camera;
    const Box& box = shot.scene->bounds;
    Vector position = wanted.position;
    if (wanted.is_parallel && !box.empty()) {
      // Backing out of the data changes nothing else in a parallel projection.
      const auto nearest = static_cast<double>(box.reach(position, wanted.forward()).min);
      position = position + wanted.forward() * std::min(0.0, nearest - 0.5 * box.diagonal());
    }
    const Vector up = wanted.upward();
    vtkCamera* camera = renderer_->GetActiveCamera();
    camera->SetPosition(position.x, position.y, position.z);
    camera->SetFocalPoint(wanted.focus.x, wanted.focus.y, wanted.focus.z);
    camera->SetViewUp(up.x, up.y, up.z);
    camera->SetViewAngle(Camera::degrees_of_view);
    camera->SetParallelProjection(wanted.is_parallel);
    camera->SetParallelScale(wanted.half_height());
    renderer_->ResetCameraClippingRange();
  }

  vtkSmartPointer<vtkRenderWindow> window_;
  vtkNew<vtkRenderer> renderer_;
  vtkNew<vtkGridAxesActor3D> grid_;
  vtkNew<Annotations> annotations_;
  std::map<std::pair<const Dataset*, std::string>, Placed> placed_;
};

Canvas::Canvas() : state_(std::make_unique<State>()) {}

Canvas::~Canvas() = default;

Picture Canvas::draw(const Shot& shot) {
  return state_->draw(shot);
}

std::optional<Pick> Canvas::pick(double x, double y) {
  return state_->pick(x, y);
}

std::string to_png(const Picture& picture) {
  vtkNew<vtkImageImport> image;
  image->SetWholeExtent(0, picture.width - 1, 0, picture.height - 1, 0, 0);
  image->SetDataExtentToWholeExtent();
  image->SetDataScalarTypeToUnsignedChar();
  image->SetNumberOfScalarComponents(3);
  image->SetImportVoidPointer(const_cast<unsigned char*>(picture.pixels.data()));
  vtkNew<vtkPNGWriter> writer;
  writer->SetInputConnection(image->GetOutputPort());
  writer->WriteToMemoryOn();
  writer->Write();
  vtkUnsignedCharArray* bytes = writer->GetResult();
  return {bytes->GetPointer(0), bytes->GetPointer(0) + bytes->GetNumberOfValues()};
}

}  // namespace sluice::render
