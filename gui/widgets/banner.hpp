#pragma once

#include <sluice/gui/widgets/dialogs.hpp>

#include <QFrame>

class QHBoxLayout;
class QLabel;

namespace sluice::gui {

/// A message across the top of the view, which blocks nothing.
class Banner : public QFrame {
 public:
  Banner(const char* name, bool is_for_errors);

  /// Each answer hides it, as does its cross.
  void post(const std::string& message, const std::vector<Answer>& answers = {});

 private:
  QLabel* message_;
  QHBoxLayout* answers_;
};

}  // namespace sluice::gui
