#include <sluice/dataflow/names.hpp>
#include <sluice/gui/model/offers.hpp>
#include <sluice/gui/panels/panels.hpp>
#include <sluice/gui/text.hpp>
#include <sluice/gui/widgets/captioned_rows.hpp>

#include <QCoreApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QPointer>
#include <QStyledItemDelegate>
#include <QVBoxLayout>

namespace sluice::gui {
namespace {

class OfferDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    const bool applies = index.flags().testFlag(Qt::ItemIsEnabled);
    if (applies) paint_row_ground(*painter, option);
    paint_captioned(*painter, option.rect.adjusted(12, 0, -10, 0), index.data().toString(),
                    applies ? theme().text : theme().faint, applies ? "" : "does not apply",
                    index.data(Qt::StatusTipRole).toString(), theme().faint);
  }

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {0, captioned_row_height(option.fontMetrics) - 2};
  }
};

/// Lower is better; no value for no match. A filter that does not apply shows only by its name.
std::optional<int> rank_of(const Offer& offer, const std::string& sought) {
  std::string words = sought;
  std::ranges::replace_if(words, [](char letter) { return letter == ' ' || letter == '_'; }, '-');
  const std::size_t place = offer.type->name.find(words);
  if (!offer.obstacle.empty()) {
    return place == 0 && !sought.empty() ? std::optional(3) : std::nullopt;
  }
  if (place != std::string::npos) return place == 0 ? 0 : 1;
  return lower_case(offer.type->summary).find(sought) != std::string::npos ? std::optional(2)
                                                                           : std::nullopt;
}

class FilterChooser : public QFrame {
 public:
  FilterChooser(Session& session, QWidget* parent)
      : QFrame(parent, Qt::Popup), session_(session), input_(session.selected()) {
    setAttribute(Qt::WA_DeleteOnClose);
    setProperty("role", "popup");
    resize(540, 480);
    search_->setObjectName("search");
    search_->setPlaceholderText(input_.empty() ? "Search for a source"
                                               : "Search for a filter to follow " + qt(input_));
    list_->setObjectName("filters");
    list_->setProperty("role", "flat");
    list_->setItemDelegate(new OfferDelegate(list_));
    list_->setMouseTracking(true);
    list_->setFocusPolicy(Qt::NoFocus);
    auto* column = new QVBoxLayout(this);
    column->addWidget(search_);
    column->addWidget(list_);
    connect(search_, &QLineEdit::textChanged, this, [this] { list_offers(); });
    connect(list_, &QListWidget::itemClicked, this, [this](QListWidgetItem* item) { add(item); });
    search_->setFocus();

    const render::Appearance* appearance = session.appearance(input_);
    session.inspect("offers",
                    [self = QPointer(this), outcome = session.outcome(input_),
                     colouring = appearance != nullptr ? appearance->colouring : std::nullopt] {
                      return [self, offers = offers_for(outcome, colouring)] {
                        if (self != nullptr) self->take(offers);
                      };
                    });
  }

 protected:
  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
      is_decided_ = offers_.empty();
      add(list_->currentItem());
    } else if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
      const int row = list_->currentRow() + (event->key() == Qt::Key_Up ? -1 : 1);
      if (list_->item(row) != nullptr) list_->setCurrentRow(row);
    } else {
      QFrame::keyPressEvent(event);
    }
  }

 private:
  void take(const std::vector<Offer>& offers) {
    offers_ = offers;
    list_offers();
    if (is_decided_) add(list_->currentItem());
  }

  void list_offers() {
    const std::string sought = search_->text().trimmed().toLower().toStdString();
    std::multimap<int, int> ranked;
    for (int index = 0; index < std::ssize(offers_); ++index) {
      if (const auto rank = rank_of(offers_[index], sought)) ranked.emplace(*rank, index);
    }
    list_->clear();
    for (const auto& [rank, index] : ranked) {
      const Offer& offer = offers_[index];
      auto* item = new QListWidgetItem(qt(offer.type->name), list_);
      item->setData(Qt::UserRole, index);
      item->setStatusTip(qt(offer.obstacle.empty() ? offer.type->summary : offer.obstacle));
      item->setToolTip(plain_tip(item->statusTip().toStdString()));
      if (!offer.obstacle.empty()) item->setFlags({});
    }
    list_->setCurrentRow(0);
  }

  void add(const QListWidgetItem* item) {
    if (item == nullptr || !isVisible()) return;
    const Offer& offer = offers_[item->data(Qt::UserRole).toInt()];
    if (!offer.obstacle.empty()) return;
    Node node{.name = offer.type->name, .type = offer.type->name, .settings = offer.settings};
    if (offer.type->inputs.empty()) {
      session_.add_source(node);
    } else {
      const Port& port = offer.type->inputs.front();
      node.settings[port.name] = port.takes_several ? Value(Value::List(1, input_)) : input_;
      session_.edit("add " + node.name, [&](Draft& draft) { draft.add(node); });
    }
    close();
  }

  Session& session_;
  std::string input_;
  QLineEdit* search_ = new QLineEdit;
  QListWidget* list_ = new QListWidget;
  std::vector<Offer> offers_;
  /// Whether Enter was pressed before there was a list.
  bool is_decided_ = false;
};

}  // namespace

void choose_filter(Session& session, QWidget* parent, QPoint place) {
  auto* chooser = new FilterChooser(session, parent);
  chooser->move(place);
  chooser->show();
}

}  // namespace sluice::gui
