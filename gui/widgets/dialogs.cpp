#include <sluice/gui/widgets/dialogs.hpp>

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace sluice::gui {
namespace {

QFileDialog* file_dialog(QWidget* parent, const QString& title, QFileDialog::FileMode mode,
                         const PathsTaker& take) {
  auto* dialog = new QFileDialog(parent->window(), title);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(mode);
  QObject::connect(dialog, &QFileDialog::filesSelected, parent, [take](const QStringList& names) {
    std::vector<std::filesystem::path> paths(names.size());
    std::ranges::transform(names, paths.begin(), &QString::toStdString);
    if (!paths.empty()) take(paths);
  });
  return dialog;
}

PathsTaker only_one(const PathTaker& take) {
  return [take](const std::vector<std::filesystem::path>& paths) { take(paths.front()); };
}

}  // namespace

void ask_for_file(QWidget* parent, const QString& title, const PathTaker& take) {
  file_dialog(parent, title, QFileDialog::ExistingFile, only_one(take))->open();
}

void ask_for_files(QWidget* parent, const QString& title, const PathsTaker& take) {
  file_dialog(parent, title, QFileDialog::ExistingFiles, take)->open();
}

void ask_for_folder(QWidget* parent, const QString& title, const PathTaker& take) {
  file_dialog(parent, title, QFileDialog::Directory, only_one(take))->open();
}

void ask_where_to_save(QWidget* parent, const QString& title, const QString& suggestion,
                       const QString& filters, const PathTaker& take) {
  QFileDialog* dialog = file_dialog(parent, title, QFileDialog::AnyFile, only_one(take));
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setNameFilter(filters);
  const auto follow = [dialog](const QString& filter) {
    dialog->setDefaultSuffix(filter.section("(*.", 1).section(')', 0, 0).section(' ', 0, 0));
  };
  follow(filters);
  QObject::connect(dialog, &QFileDialog::filterSelected, follow);
  dialog->selectFile(suggestion);
  dialog->open();
}

void ask(QWidget* parent, const QString& question, const QString& detail,
         const std::vector<Answer>& answers) {
  auto* box = new QMessageBox(parent->window());
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setWindowTitle("Sluice");
  box->setTextFormat(Qt::PlainText);
  box->setText(question + "\n\n" + detail);
  for (const Answer& answer : answers) {
    QPushButton* button = box->addButton(answer.text, QMessageBox::AcceptRole);
    button->setObjectName(answer.text);
    if (box->defaultButton() == nullptr) box->setDefaultButton(button);
    // Once the box has gone, since the answer may open another or close the window.
    QObject::connect(button, &QPushButton::clicked, parent, answer.act, Qt::QueuedConnection);
  }
  box->addButton(QMessageBox::Cancel)->setObjectName("Cancel");
  box->open();
}

}  // namespace sluice::gui
