#include "ui/summary/card_view.h"

#include "ui/models/value_text.h"
#include "ui/theme/icons.h"
#include "ui/theme/theme.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/placeholder.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QToolButton>
#include <utility>

namespace tracelane::ui {
namespace {

class CardEntryDelegate : public QStyledItemDelegate {
public:
    CardEntryDelegate(const Card& card, QObject* parent) : QStyledItemDelegate(parent), card_(card) {}

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        return {1, 2 * option.fontMetrics.height() + 2 * padding};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const CardEntry& entry = card_.entries.at(static_cast<std::size_t>(index.row()));
        const bool isCurrent = option.state.testFlag(QStyle::State_HasFocus);
        if (isCurrent || option.state.testFlag(QStyle::State_MouseOver)) {
            QColor tint = option.palette.highlight().color();
            tint.setAlpha(isCurrent ? 55 : 25);
            painter->fillRect(option.rect, tint);
        }
        QRect room = option.rect.adjusted(2 * padding + 1, padding, -2 * padding, -padding);
        if (entry.severity != CardEntry::Severity::None) {
            const int side = option.fontMetrics.height();
            icon(entry.severity == CardEntry::Severity::Error     ? "failure"
                 : entry.severity == CardEntry::Severity::Warning ? "warning"
                                                                  : "info")
                .paint(painter, {room.topLeft(), QSize(side, side)});
            room.setLeft(room.left() + side + 2 * padding);
        }
        int left = room.left();
        for (const auto& [part, color] : entry.bar) {
            const int length = std::max(2, qRound(part * room.width()));
            painter->fillRect(left, room.bottom() + 1, length, 2, categoryColor(color));
            left += length;
        }
        painter->save();
        paintWords(*painter, option, room, entry);
        painter->restore();
    }

private:
    static constexpr int padding = 3;

    static void paintWords(QPainter& painter, const QStyleOptionViewItem& option, QRect room, const CardEntry& entry)
    {
        const QFontMetrics& metrics = option.fontMetrics;
        QFont bold = option.font;
        bold.setBold(true);
        const QString figure = qString(entry.figure);
        painter.setPen(option.palette.text().color());
        painter.setFont(bold);
        painter.drawText(room, Qt::AlignRight, figure);

        const int width = room.width() - (figure.isEmpty() ? 0 : QFontMetrics(bold).horizontalAdvance(figure + ' '));
        QString title = qString(entry.title);
        QString detail = qString(entry.detail);
        // A sentence with nothing below it goes on in the second line.
        if (detail.isEmpty() && metrics.horizontalAdvance(title) > width) {
            const qsizetype end = title.lastIndexOf(' ', metrics.elidedText(title, Qt::ElideRight, width).size() - 1);
            detail = end > 0 ? title.mid(end + 1) : QString();
            title = end > 0 ? title.left(end) : title;
        }
        painter.setFont(option.font);
        const bool isPath = title.startsWith('/');
        painter.drawText(room, 0, metrics.elidedText(title, isPath ? Qt::ElideLeft : Qt::ElideRight, width));
        if (!entry.detail.empty())
            painter.setPen(option.palette.placeholderText().color());
        painter.drawText(room, Qt::AlignBottom, metrics.elidedText(detail, Qt::ElideRight, room.width()));
    }

    const Card& card_;
};

}  // namespace

CardView::CardView(QWidget* parent)
    : QFrame(parent), title_(makeLabel()), all_(makeFlatButton("all", {})), list_(makeList()),
      body_(new Placeholder(list_))
{
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    QBoxLayout* layout = stackVertically(this, {makeHeading(), body_});
    layout->setContentsMargins(1, 1, 1, 3);
    layout->setStretch(1, 1);
}

QWidget* CardView::makeHeading()
{
    makeBold(*title_);
    title_->setMinimumWidth(1);
    all_->setToolTip(tr("Show them all"));
    all_->setForegroundRole(QPalette::Link);
    connect(all_, &QToolButton::clicked, this, &CardView::allChosen);
    auto* heading = new QWidget;
    auto* layout = new QHBoxLayout(heading);
    layout->setContentsMargins(7, 1, 1, 0);
    layout->addWidget(title_, 1);
    layout->addWidget(all_);
    return heading;
}

QListWidget* CardView::makeList()
{
    auto* list = new QListWidget;
    list->setFrameShape(QFrame::NoFrame);
    list->setItemDelegate(new CardEntryDelegate(card_, list));
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->viewport()->setAttribute(Qt::WA_Hover);
    list->viewport()->setCursor(Qt::PointingHandCursor);
    for (const auto signal : {&QListWidget::clicked, &QListWidget::activated}) {
        connect(list, signal, this, [this](const QModelIndex& index) {
            emit entryChosen(card_.entries.at(static_cast<std::size_t>(index.row())));
        });
    }
    return list;
}

// The lines that stay are kept, and with them the place that the user has scrolled to.
void CardView::setCard(Card card)
{
    while (std::cmp_greater(list_->count(), card.entries.size()))
        delete list_->item(list_->count() - 1);
    card_ = std::move(card);
    setObjectName(qString(card_.name) + "Card");
    title_->setText(qString(card_.title));
    list_->setAccessibleName(title_->text());
    all_->setText(card_.total > 0 ? tr("%1 ›").arg(countText(card_.total)) : QString());
    all_->setAccessibleName(tr("All of %1").arg(title_->text()));
    all_->setEnabled(card_.total > 0);
    for (int row = 0; const CardEntry& entry : card_.entries) {
        QStringList lines{qString(entry.title), qString(entry.figure), qString(entry.detail)};
        lines.removeAll(QString());
        QListWidgetItem* item = row < list_->count() ? list_->item(row) : new QListWidgetItem(list_);
        item->setText(lines.join('\n'));
        item->setToolTip(plainToolTip(item->text()));
        ++row;
    }
    list_->viewport()->update();
    if (card_.entries.empty())
        body_->showReason(qString(card_.whyEmpty));
    else
        body_->showContent();
}

void CardView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(palette().mid().color());
    painter.setBrush(palette().base());
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
}

}  // namespace tracelane::ui
