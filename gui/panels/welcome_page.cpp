#include <sluice/gui/panels/panels.hpp>
#include <sluice/gui/text.hpp>

#include <QCoreApplication>
#include <QFile>
#include <QFileInfo>
#include <QGridLayout>
#include <QPushButton>
#include <QScrollArea>

namespace sluice::gui {
namespace {

/// The first sentence of the comment that the file begins with.
QString description_of(const std::filesystem::path& example) {
  QFile file(example);
  QString comment;
  for (bool is_open = file.open(QFile::ReadOnly); is_open && file.peek(2) == "# ";) {
    comment += QString::fromUtf8(file.readLine()).mid(1).trimmed() + ' ';
  }
  return comment.section(". ", 0, 0).trimmed();
}

QPushButton* card(const QString& title, const QString& caption, int caption_lines,
                  const std::function<void()>& act) {
  auto* button = new QPushButton;
  button->setObjectName(title);
  button->setAccessibleName(title);
  button->setProperty("role", "card");
  button->setCursor(Qt::PointingHandCursor);
  button->setFixedSize(290, 36 + caption_lines * button->fontMetrics().lineSpacing());
  QLabel* text = plain_label(caption, "faint");
  text->setWordWrap(true);
  text->setAlignment(Qt::AlignTop);
  auto* column = new QVBoxLayout(button);
  column->setContentsMargins(12, 9, 12, 4);
  column->setSpacing(2);
  column->addWidget(plain_label(title, "heading"));
  column->addWidget(text, 1);
  QObject::connect(button, &QPushButton::clicked, button, act, Qt::QueuedConnection);
  return button;
}

void add_cards(QVBoxLayout& column, const QString& heading,
               const std::vector<QPushButton*>& cards) {
  if (cards.empty()) return;
  auto* grid = new QGridLayout;
  grid->setSpacing(10);
  grid->setAlignment(Qt::AlignLeft);
  for (int index = 0; index < std::ssize(cards); ++index)
    grid->addWidget(cards[index], index / 3, index % 3);
  column.addSpacing(20);
  column.addWidget(plain_label(heading, "faint"));
  column.addLayout(grid);
}

}  // namespace

std::vector<std::filesystem::path> example_pipelines() {
  std::error_code missing;
  const auto folder = std::filesystem::canonical(
      QCoreApplication::applicationDirPath().toStdString() + "/../share/sluice/examples", missing);
  std::vector<std::filesystem::path> paths;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder, missing)) {
    if (render::is_pipeline_path(path)) paths.push_back(path);
  }
  std::ranges::sort(paths);
  return paths;
}

QWidget* make_welcome_page(const WelcomeActions& actions, const QStringList& recent) {
  auto* content = new QWidget;
  auto* centred = new QHBoxLayout(content);
  auto* column = new QVBoxLayout;
  centred->addStretch();
  centred->addLayout(column);
  centred->addStretch();

  auto* logo = new QLabel;
  logo->setPixmap(QIcon(":/resources/sluice.svg").pixmap(56));
  auto* open = new QPushButton("Open a File…");
  open->setProperty("role", "main");
  QObject::connect(open, &QPushButton::clicked, open, actions.ask_to_open);
  auto* head = new QGridLayout;
  head->setHorizontalSpacing(16);
  head->setVerticalSpacing(0);
  head->addWidget(logo, 0, 0, 2, 1);
  head->addWidget(plain_label("Sluice", "title"), 0, 1);
  head->addWidget(plain_label("Drop a mesh, a volume, a series or a pipeline here.", "faint"), 1,
                  1);
  head->addWidget(open, 0, 2, 2, 1);
  head->setColumnStretch(1, 1);
  column->addStretch(2);
  column->addLayout(head);

  std::vector<QPushButton*> cards;
  for (const QString& path : recent.mid(0, 3)) {
    cards.push_back(card(QFileInfo(path).fileName(),
                         QFileInfo(path).path().length() > 40
                             ? "…" + QFileInfo(path).path().right(38)
                             : QFileInfo(path).path(),
                         1, [actions, path] { actions.open(path.toStdString()); }));
  }
  add_cards(*column, "Recent", std::exchange(cards, {}));
  for (const std::filesystem::path& path : example_pipelines()) {
    cards.push_back(card(title_of(path.stem().string()).replace('-', ' '), description_of(path), 3,
                         [actions, path] { actions.open_example(path); }));
  }
  add_cards(*column, "Examples", cards);
  column->addStretch(3);

  auto* page = new QScrollArea;
  page->setObjectName("welcome");
  page->setWidgetResizable(true);
  page->setWidget(content);
  return page;
}

}  // namespace sluice::gui
