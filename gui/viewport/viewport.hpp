#pragma once

#include <sluice/gui/session.hpp>
#include <sluice/gui/viewport/plane_handle.hpp>

#include <QWidget>

namespace sluice::gui {

/// The 3D view. Pictures are drawn on the session's own thread, so a slow one delays nothing but
/// itself; handles and picks are painted over them here.
class Viewport : public QWidget {
 public:
  explicit Viewport(Session& session);

  /// Frames what is shown, from the side that the camera is on or from another.
  void frame(std::optional<Vector> side = {});
  void roll(double degrees);
  void show_planes(bool is_on);

  /// The scene alone, at twice the view's size. `take` runs off the interface thread.
  void photograph(std::function<Session::Finish(const QImage&)> take);

  /// Of the picture that is on the screen.
  const Screen& screen_shown() const { return shown_; }
  /// No value unless the selected node cuts by a plane.
  std::optional<PlaneHandle> plane_handle() const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool event(QEvent* event) override;

 private:
  void refresh();
  void keep_framed();
  void fit(render::Camera& camera);
  void paint_line(QPainter& painter) const;
  render::Shot shot(double pixel_ratio) const;
  void draw();
  void move_camera(FunctionRef<void(render::Camera&)> move);
  void drag_plane(QPointF pointer);
  void pick_at(QPointF pixel);

  Session& session_;
  QImage picture_;
  Screen shown_;
  /// What was last asked to be drawn.
  render::Shot requested_;
  /// What the camera keeps in view until the user moves it.
  struct Framed {
    render::Box box;
    std::vector<Vector> landmarks;
  };
  std::optional<Framed> framed_;
  render::Camera framing_camera_;
  bool shows_planes_ = true;
  /// Whether a full picture takes too long for a drag.
  bool is_slow_ = false;
  QTimer wheel_pause_;

  QPointF pressed_at_;
  QPointF last_pointer_;
  bool has_moved_ = false;
  PlaneHandle::Part hovered_ = PlaneHandle::Part::none;
  std::optional<PlaneHandle> grasped_;
};

}  // namespace sluice::gui
