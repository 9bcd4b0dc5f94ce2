#include <sluice/gui/panels/panels.hpp>
#include <sluice/gui/text.hpp>
#include <sluice/gui/theme.hpp>

#include <QAction>
#include <QHBoxLayout>
#include <QSlider>
#include <QToolButton>

namespace sluice::gui {
namespace {

class TimeBar : public QFrame {
 public:
  explicit TimeBar(Session& session) : session_(session) {
    setProperty("role", "bar");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 4, 12, 4);
    row->setSpacing(2);
    add_button("previous", "Previous step (,)", Qt::Key_Comma, [this] { advance(-1); });
    play_ = add_button("play", "Play or pause (Space)", Qt::Key_Space,
                       [this] { play(!clock_.isActive()); });
    add_button("next", "Next step (.)", Qt::Key_Period, [this] { advance(1); });
    slider_->setObjectName("time");
    slider_->setAccessibleName("Step");
    label_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row->addSpacing(8);
    row->addWidget(slider_, 1);
    row->addWidget(label_);
    connect(slider_, &QSlider::valueChanged, this, [this](int step) { session_.go_to_step(step); });
    clock_.setInterval(100);
    // No step is skipped, however long it takes.
    clock_.callOnTimeout(this, [this] {
      if (session_.is_idle()) advance(1);
    });
    session.listen([this] { refresh(); });
    hide();
  }

 private:
  QAction* add_button(const char* name, const char* tip, Qt::Key key,
                      const std::function<void()>& act) {
    QAction* action = addAction(icon(name), tip, key, this, act);
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setDefaultAction(action);
    button->setFocusPolicy(Qt::NoFocus);
    layout()->addWidget(button);
    return action;
  }

  Id step_count() const { return std::ssize(session_.results()->evaluation.times); }

  void advance(Id steps) {
    if (step_count() > 1)
      session_.go_to_step((static_cast<Id>(session_.step()) + steps + step_count()) % step_count());
  }

  void play(bool is_on) {
    is_on ? clock_.start() : clock_.stop();
    play_->setIcon(icon(is_on ? "pause" : "play"));
  }

  void refresh() {
    setHidden(step_count() < 2);
    if (isHidden()) return play(false);
    const QSignalBlocker quiet(slider_);
    slider_->setMaximum(static_cast<int>(step_count() - 1));
    slider_->setPageStep(std::max(slider_->maximum() / 10, 1));
    if (!slider_->isSliderDown()) slider_->setValue(static_cast<int>(session_.step()));
    const QString pattern = "step %1 of %2";
    label_->setMinimumWidth(
        fontMetrics().horizontalAdvance(pattern.arg(step_count()).arg(step_count())) + 16);
    label_->setText(pattern.arg(session_.step()).arg(step_count() - 1));
  }

  Session& session_;
  QSlider* slider_ = new QSlider(Qt::Horizontal);
  QLabel* label_ = plain_label({}, "faint");
  QAction* play_ = nullptr;
  QTimer clock_;
};

}  // namespace

QWidget* make_time_bar(Session& session) {
  return new TimeBar(session);
}

}  // namespace sluice::gui
