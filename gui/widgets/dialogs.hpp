#pragma once

#include <QString>
#include <filesystem>
#include <functional>
#include <vector>

class QWidget;

// Each returns at once, and calls back unless the user cancels.

namespace sluice::gui {

using PathTaker = std::function<void(const std::filesystem::path&)>;
using PathsTaker = std::function<void(const std::vector<std::filesystem::path>&)>;

void ask_for_files(QWidget* parent, const QString& title, const PathsTaker& take);
void ask_for_file(QWidget* parent, const QString& title, const PathTaker& take);
void ask_for_folder(QWidget* parent, const QString& title, const PathTaker& take);

/// `filters` is as in "Pictures (*.png);;Text (*.txt)". A name without an extension gets that of
/// the filter that is chosen.
void ask_where_to_save(QWidget* parent, const QString& title, const QString& suggestion,
                       const QString& filters, const PathTaker& take);

struct Answer {
  QString text;
  std::function<void()> act;
};

/// Offers these answers, of which the first is the default, and Cancel.
void ask(QWidget* parent, const QString& question, const QString& detail,
         const std::vector<Answer>& answers);

}  // namespace sluice::gui
