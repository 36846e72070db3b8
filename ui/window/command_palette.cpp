#include "ui/window/command_palette.h"

#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPainter>
#include <QPointer>
#include <QStyledItemDelegate>

namespace tracelane::ui {
namespace {

constexpr int entryRole = Qt::UserRole;
constexpr int placeRole = Qt::UserRole + 1;

class PaletteDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        return {1, option.fontMetrics.height() + 8};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        const bool isChosen = option.state.testFlag(QStyle::State_Selected);
        const QRect room =
            option.rect.adjusted(option.fontMetrics.horizontalAdvance(index.data().toString()) + 20, 0, -6, 0);
        painter->setPen(option.palette.color(isChosen ? QPalette::HighlightedText : QPalette::PlaceholderText));
        painter->drawText(room, Qt::AlignRight | Qt::AlignVCenter,
                          option.fontMetrics.elidedText(index.data(placeRole).toString(), Qt::ElideLeft, room.width()));
    }
};

// 0 if the title starts with what was typed, 1 if it has every word, 2 if some are in its place, else none.
std::optional<int> paletteRank(const PaletteEntry& entry, const QString& typed)
{
    const QStringList words = typed.split(' ', Qt::SkipEmptyParts);
    const auto hasAll = [&](const QString& text) {
        return std::ranges::all_of(words,
                                   [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    };
    if (!hasAll(entry.title + ' ' + entry.place))
        return std::nullopt;
    return entry.title.startsWith(typed, Qt::CaseInsensitive) ? 0 : hasAll(entry.title) ? 1 : 2;
}

}  // namespace

void addMenuEntries(std::vector<PaletteEntry>& entries, const QMenu& menu, const QString& place)
{
    for (QAction* action : menu.actions()) {
        if (action->isSeparator() || !action->isEnabled() || !action->isVisible())
            continue;
        const QString title = withoutMnemonic(action->text());
        if (QMenu* inner = action->menu()) {
            emit inner->aboutToShow();  // Which fills some.
            addMenuEntries(entries, *inner, place + " › " + title);
            continue;
        }
        const QString keys = action->shortcut().toString(QKeySequence::NativeText);
        entries.push_back({title, keys.isEmpty() ? place : place + "   " + keys, [command = QPointer(action)] {
                               if (command)
                                   command->trigger();
                           }});
    }
}

CommandPalette::CommandPalette(std::vector<PaletteEntry> entries, QWidget* parent)
    : QDialog(parent, Qt::Popup), entries_(std::move(entries)), words_(new QLineEdit), list_(new QListWidget)
{
    setObjectName("palette");
    setAttribute(Qt::WA_DeleteOnClose);
    words_->setPlaceholderText(tr("Type the name of a command, a table or a lane"));
    words_->setAccessibleName(words_->placeholderText());
    words_->setTextMargins(4, 4, 4, 4);
    list_->setAccessibleName(tr("Commands, tables and lanes"));
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setUniformItemSizes(true);
    list_->setItemDelegate(new PaletteDelegate(list_));
    auto* frame = new QFrame;
    frame->setFrameShape(QFrame::Box);
    frame->setForegroundRole(QPalette::Highlight);
    QBoxLayout* layout = stackVertically(frame, {words_, list_});
    layout->setContentsMargins(6, 6, 6, 6);
    layout->setSpacing(6);
    stackVertically(this, {frame});
    resize(QSize(620, 400).boundedTo(parent->size()));
    move(parent->mapToGlobal(QPoint((parent->width() - width()) / 2, (parent->height() - height()) / 5)));
    connect(words_, &QLineEdit::textChanged, this, &CommandPalette::narrow);
    connect(list_, &QListWidget::clicked, this, &CommandPalette::run);
    narrow();
    words_->setFocus();
}

void CommandPalette::narrow()
{
    constexpr int mostListed = 200;
    std::vector<std::pair<int, std::size_t>> found;
    for (std::size_t at = 0; at < entries_.size(); ++at) {
        if (const std::optional<int> rank = paletteRank(entries_[at], words_->text().trimmed()))
            found.emplace_back(*rank, at);
    }
    std::ranges::sort(found);
    list_->clear();
    for (const auto& [rank, at] : found) {
        if (list_->count() == mostListed)
            break;
        auto* item = new QListWidgetItem(entries_[at].title, list_);
        item->setData(entryRole, QVariant::fromValue(at));
        item->setData(placeRole, entries_[at].place);
    }
    list_->setCurrentRow(0);
}

void CommandPalette::run()
{
    if (!list_->currentItem())
        return;
    const std::function<void()> command = entries_[list_->currentItem()->data(entryRole).value<std::size_t>()].run;
    close();
    command();
}

void CommandPalette::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter)
        run();
    else if (key == Qt::Key_Up || key == Qt::Key_Down)
        list_->setCurrentRow(
            std::max(0, std::min(list_->currentRow() + (key == Qt::Key_Up ? -1 : 1), list_->count() - 1)));
    else
        QDialog::keyPressEvent(event);
}

}  // namespace tracelane::ui
