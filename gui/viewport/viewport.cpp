#include <sluice/gui/theme.hpp>
#include <sluice/gui/viewport/pick_card.hpp>
#include <sluice/gui/viewport/viewport.hpp>

#include <QElapsedTimer>
#include <QMouseEvent>

namespace sluice::gui {
namespace {

using render::Camera;

QImage to_image(const render::Picture& picture) {
  return QImage(picture.pixels.data(), picture.width, picture.height, 3 * picture.width,
                QImage::Format_RGB888)
      .convertToFormat(QImage::Format_RGB32)
      .flipped();
}

bool has_same_pose(const Camera& a, const Camera& b) {
  const auto is_same = [](const Vector& x, const Vector& y) {
    return render::length_of(x - y) == 0;
  };
  return is_same(a.position, b.position) && is_same(a.focus, b.focus) && is_same(a.up, b.up);
}

bool looks_the_same(const render::Shot& a, const render::Shot& b) {
  const auto facts = [](const render::Shot& shot) {
    return std::tuple(shot.scene, shot.width, shot.height, shot.pixel_ratio, shot.is_draft,
                      shot.camera.is_parallel, shot.stage.axes, shot.stage.grid, shot.background());
  };
  return facts(a) == facts(b) && has_same_pose(a.camera, b.camera);
}

}  // namespace

Viewport::Viewport(Session& session) : session_(session) {
  setObjectName("viewport");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(200, 150);
  wheel_pause_.setSingleShot(true);
  wheel_pause_.setInterval(200);
  wheel_pause_.callOnTimeout(this, [this] { draw(); });
  session.listen([this] { refresh(); });
}

void Viewport::refresh() {
  keep_framed();
  draw();
  update();
}

void Viewport::keep_framed() {
  const render::Box& bounds = session_.results()->scene.bounds;
  if (bounds.empty() || !isVisible()) return;
  if (!session_.camera) {
    session_.camera = Camera{};
    return frame(render::best_side(bounds));
  }
  if (!framed_ || !has_same_pose(*session_.camera, framing_camera_)) return framed_.reset();
  // It follows what grows, such as a warp, but not in the middle of a drag.
  render::Box both = framed_->box;
  both.include(bounds);

  if (both.diagonal() > 1.05 * framed_->box.diagonal() && !session_.is_dragging()) {
    framed_ = {both, both.corners()};
  }
  fit(*session_.camera);
}

void Viewport::fit(Camera& camera) {
  const render::Stage stage = session_.view().stage();
  const std::optional<PlaneHandle> handle = plane_handle();
  if (handle) framed_->box.include(handle->bounds);
  // Selecting another node then leaves the camera where it is.
  if (handle) framed_->landmarks = framed_->box.corners();
  // A grid is drawn around the bounds, and a series moves within them.
  const bool needs_room = stage.grid || session_.results()->scene.time;
  camera.is_parallel = stage.parallel;
  camera.frame(
      needs_room ? framed_->box.grown(stage.grid ? 0.05 : 0).corners() : framed_->landmarks,
      1.0 * width() / height());
  framing_camera_ = camera;
}

void Viewport::frame(std::optional<Vector> side) {
  const render::Scene& scene = session_.results()->scene;
  if (scene.bounds.empty() || !session_.camera) return;
  framed_ = {scene.bounds, scene.landmarks};

  move_camera([&](Camera& camera) {
    if (side) camera.look_from(*side);
    fit(camera);
  });
}

void Viewport::roll(double degrees) {
  move_camera([&](Camera& camera) { camera.roll(degrees); });
}

void Viewport::show_planes(bool is_on) {
  shows_planes_ = is_on;
  update();
}

void Viewport::move_camera(FunctionRef<void(Camera&)> move) {
  if (!session_.camera) return;
  move(*session_.camera);
  draw();
}

render::Shot Viewport::shot(double pixel_ratio) const {
  const std::shared_ptr<const Results>& results = session_.results();
  render::Shot wanted{.scene = {results, &results->scene},
                      .stage = session_.view().stage(),
                      .camera = session_.camera.value_or(Camera{}),
                      .width = static_cast<int>(std::ceil(width() * pixel_ratio)),
                      .height = static_cast<int>(std::ceil(height() * pixel_ratio)),
                      .pixel_ratio = pixel_ratio};
  wanted.camera.is_parallel = wanted.stage.parallel;
  wanted.stage.background = wanted.stage.background.value_or(theme().canvas);
  return wanted;
}

void Viewport::draw() {
  if (!isVisible()) return;
  render::Shot wanted = shot(devicePixelRatioF());
  wanted.is_draft = is_slow_ && (session_.is_dragging() || has_moved_ || wheel_pause_.isActive());
  if (looks_the_same(wanted, std::exchange(requested_, wanted))) return;
  if (!session_.camera || wanted.scene->appearances.empty()) {
    picture_ = {};
    return;
  }
  session_.paint("frame", [this, wanted, area = size()](render::Canvas& canvas) {
    QElapsedTimer clock;
    clock.start();
    QImage picture = to_image(canvas.draw(wanted));
    picture.setDevicePixelRatio(wanted.pixel_ratio);
    return [this, picture, wanted, area, milliseconds = clock.elapsed()] {
      if (!wanted.is_draft) is_slow_ = milliseconds > 40;
      if (session_.camera) picture_ = picture;
      shown_ = {wanted.camera, area};
      update();
    };
  });
}

void Viewport::photograph(std::function<Session::Finish(const QImage&)> take) {
  session_.paint("", [large = shot(std::max(2.0, devicePixelRatioF())), take = std::move(take)](
                         render::Canvas& canvas) { return take(to_image(canvas.draw(large))); });
  // Picks go by the canvas's last picture.
  requested_ = {};
  draw();
}

std::optional<PlaneHandle> Viewport::plane_handle() const {
  const Node* node = session_.selected_node();
  const render::Outcome& input = session_.selected_input();
  if (!shows_planes_ || node == nullptr || input.contents == nullptr) return std::nullopt;
  const render::Box bounds{input.contents->bounds};
  const std::optional<Plane> plane = plane_of(*node, bounds);
  return plane ? std::optional(PlaneHandle{*plane, bounds, shown_}) : std::nullopt;
}

void Viewport::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (picture_.isNull() || shown_.size != size())
    painter.fillRect(rect(), to_qt(shot(1).background()));
  if (picture_.isNull()) return;
  // Until a picture of the new size comes, the old one stays in the middle.
  const QSize spare = (size() - shown_.size.toSize()) / 2;
  painter.translate(spare.width(), spare.height());
  painter.drawImage(0, 0, picture_);
  painter.setRenderHint(QPainter::Antialiasing);
  if (requested_.scene != nullptr && requested_.scene->figures.empty()) {
    painter.setPen(to_qt(mix(requested_.background(), ink_on(requested_.background()), 0.6)));
    painter.drawText(rect(), Qt::AlignCenter, "Every node is hidden or empty");
  }
  paint_line(painter);
  if (const std::optional<PlaneHandle> handle = plane_handle()) handle->paint(painter, hovered_);
  if (const auto& pick = session_.pick())
    paint_pick(painter, shown_, session_.outcome(pick->node), *pick);
}

/// Where the selected node probes.
void Viewport::paint_line(QPainter& painter) const {
  const Node* node = session_.selected_node();
  const std::vector<double> ends =
      numbers_in(node == nullptr ? std::nullopt : value_in(*node, "line"));
  if (ends.size() != 6) return;
  const std::optional<QPointF> start = shown_.pixel_of({ends[0], ends[1], ends[2]});
  const std::optional<QPointF> end = shown_.pixel_of({ends[3], ends[4], ends[5]});
  if (!start || !end) return;
  painter.setPen(QPen(handle_colour, 2));
  painter.setBrush(handle_colour);
  painter.drawLine(*start, *end);
  painter.drawEllipse(*start, 4, 4);
}

void Viewport::resizeEvent(QResizeEvent* /*event*/) {
  refresh();
}

bool Viewport::event(QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::Show || type == QEvent::PaletteChange ||
      type == QEvent::DevicePixelRatioChange)
    refresh();
  if (type == QEvent::Leave && !grasped_) {
    hovered_ = PlaneHandle::Part::none;
    update();
  }
  return QWidget::event(event);
}

void Viewport::mousePressEvent(QMouseEvent* event) {
  pressed_at_ = last_pointer_ = event->position();
  const bool may_grasp = event->button() == Qt::LeftButton &&
                         event->modifiers() == Qt::NoModifier && !picture_.isNull();
  grasped_ = may_grasp ? plane_handle() : std::nullopt;
  hovered_ = grasped_ ? grasped_->part_at(pressed_at_) : PlaneHandle::Part::none;
  if (hovered_ == PlaneHandle::Part::none) grasped_.reset();
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
  const QPointF pointer = event->position();
  if (event->buttons() == Qt::NoButton) {
    const std::optional<PlaneHandle> handle = plane_handle();
    const PlaneHandle::Part part = handle ? handle->part_at(pointer) : PlaneHandle::Part::none;
    if (std::exchange(hovered_, part) != part) update();
    return setCursor(part == PlaneHandle::Part::none ? Qt::ArrowCursor : Qt::OpenHandCursor);
  }
  has_moved_ = has_moved_ || (pointer - pressed_at_).manhattanLength() > 3;
  if (!has_moved_) return;
  if (grasped_) return drag_plane(pointer);
  const render::Spot move =
      Screen{{}, size()}.move_of(pointer - std::exchange(last_pointer_, pointer));
  move_camera([&](Camera& camera) {
    if (event->buttons().testFlag(Qt::MiddleButton) ||
        event->modifiers().testFlag(Qt::ShiftModifier)) {
      camera.pan(move);
    } else if (event->buttons().testFlag(Qt::RightButton)) {
      camera.zoom(std::exp(2 * move.y));
    } else {
      camera.orbit(move);
    }
  });
}

void Viewport::drag_plane(QPointF pointer) {
  const Plane plane = grasped_->dragged(hovered_, pointer - pressed_at_);
  if (hovered_ == PlaneHandle::Part::arrow) {
    session_.set(session_.selected(), "normal", tidy_point(plane.normal, 1), Gesture::dragging);
  } else {
    session_.set(session_.selected(), "origin",
                 tidy_point(plane.origin, grasped_->bounds.diagonal() / 10), Gesture::dragging);
  }
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
  if (!std::exchange(has_moved_, false) && event->button() == Qt::LeftButton)
    pick_at(event->position());
  grasped_.reset();
  session_.end_gesture();
}

void Viewport::pick_at(QPointF pixel) {
  if (picture_.isNull()) return;
  const QPointF place = QPointF(pixel.x(), height() - 1 - pixel.y()) * devicePixelRatioF();
  session_.paint("pick", [this, place](render::Canvas& canvas) {
    return [this, pick = canvas.pick(place.x(), place.y())] { session_.set_pick(pick); };
  });
}

void Viewport::wheelEvent(QWheelEvent* event) {
  const Screen here{{}, size()};
  wheel_pause_.start();
  move_camera([&](Camera& camera) {
    camera.zoom(std::pow(1.2, event->angleDelta().y() / 120.0),
                here.move_of(event->position() - here.centre()));
  });
}

void Viewport::keyPressEvent(QKeyEvent* event) {
  event->key() == Qt::Key_Escape ? session_.set_pick({}) : QWidget::keyPressEvent(event);
}

}  // namespace sluice::gui
