#include <sluice/gui/text.hpp>
#include <sluice/gui/theme.hpp>
#include <sluice/gui/widgets/banner.hpp>

#include <QHBoxLayout>
#include <QPushButton>
#include <QToolButton>

namespace sluice::gui {

Banner::Banner(const char* name, bool is_for_errors)
    : message_(paragraph("")), answers_(new QHBoxLayout) {
  setObjectName(name);
  setProperty("role", is_for_errors ? "error banner" : "banner");
  auto* cross = new QToolButton;
  cross->setIcon(icon("close"));
  cross->setToolTip("Dismiss");
  connect(cross, &QToolButton::clicked, this, &QWidget::hide);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 6, 6, 6);
  row->addWidget(message_, 1);
  row->addLayout(answers_);
  row->addWidget(cross);
  hide();
}

void Banner::post(const std::string& message, const std::vector<Answer>& answers) {
  message_->setText(qt(message).left(1000));
  qDeleteAll(findChildren<QPushButton*>());
  for (const Answer& answer : answers) {
    auto* button = new QPushButton(answer.text);
    button->setObjectName(answer.text);
    connect(button, &QPushButton::clicked, this, &QWidget::hide);
    connect(button, &QPushButton::clicked, this, answer.act, Qt::QueuedConnection);
    answers_->addWidget(button);
  }
  show();
}

}  // namespace sluice::gui
