#include "ui/compare/ranges_dialog.h"

#include "ui/compare/compared_side.h"
#include "ui/models/value_text.h"
#include "ui/session/plain_text.h"
#include "ui/widgets/controls.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace tracelane::ui {
namespace {

// At least two, the likeliest first.
std::vector<std::pair<QString, TimeRange>> rangesOnOffer(const Session& session)
{
    constexpr std::size_t mostOffers = 200;
    std::vector<std::pair<QString, TimeRange>> offers;
    const auto offer = [&](const QString& title, TimeRange range) {
        if (range.duration() > 0 && offers.size() < mostOffers)
            offers.emplace_back(title, range);
    };
    const Selection& selection = session.selection();
    for (const Selection::Area& area : selection.areas)
        offer(RangesDialog::tr("Selected range %1").arg(offers.size() + 1), area.range);
    if (selection.table && selection.table->span && selection.rows.size() <= 2) {
        selection.rows.forEach([&](Row row) {
            offer(RangesDialog::tr("Selected %1 %2").arg(plainText(selection.table->rowNoun)).arg(offers.size() + 1),
                  selection.table->span(row));
        });
    }
    for (const Bookmark& bookmark : session.peekState().bookmarks)
        offer(RangesDialog::tr("Bookmark %1").arg(plainText(bookmark.name)), bookmark.range);
    for (const MarkSet& set : session.presentation()->marks) {
        for (std::size_t at = 0; set.isPrimary && at < std::min(set.marks.size(), mostOffers); ++at)
            offer(RangesDialog::tr("%1 %2: %3")
                      .arg(plainText(set.noun), QString::number(at + 1), plainText(set.marks[at].label)),
                  set.marks[at].range);
    }
    const TimeRange whole = session.presentation()->mainRange;
    const TimeNs middle = whole.start + whole.duration() / 2;
    offers.insert(offers.end(), {{RangesDialog::tr("First half"), {whole.start, middle}},
                                 {RangesDialog::tr("Second half"), {middle + 1, whole.end}},
                                 {RangesDialog::tr("What is in view"), session.view()}});
    return offers;
}

}  // namespace

RangesDialog::RangesDialog(const Session& session, QWidget* parent)
    : QDialog(parent), format_(session.timeFormat()), near_(session.view().start)
{
    setObjectName("ranges");
    setWindowTitle(tr("Compare two ranges"));
    auto* grid = new QGridLayout(this);
    grid->addWidget(makeQuietLabel(tr("From")), 0, 2);
    grid->addWidget(makeQuietLabel(tr("To")), 0, 3);
    const std::vector<Offer> offers = rangesOnOffer(session);
    addSide(*grid, 0, offers);
    addSide(*grid, 1, offers);
    grid->addWidget(
        makeQuietLabel(tr("Type times as the ruler shows them, or first select two ranges with Ctrl+drag.")), 3, 0, 1,
        4);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* compare = buttons->addButton(tr("Compare"), QDialogButtonBox::AcceptRole);
    compare->setObjectName("compare");
    grid->addWidget(buttons, 4, 0, 1, 4);
    compare->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    const auto check = [this, compare] { compare->setEnabled(range(0) && range(1)); };
    for (const QLineEdit* edit : {from_[0], to_[0], from_[1], to_[1]})
        connect(edit, &QLineEdit::textChanged, this, check);
    check();
}

void RangesDialog::addSide(QGridLayout& grid, std::size_t side, const std::vector<Offer>& offers)
{
    const int row = static_cast<int>(side) + 1;
    auto* choice = new QComboBox;
    choice->setAccessibleName(sideTitle(side));
    choice->setPlaceholderText(tr("As typed"));
    for (const auto& [title, offered] : offers)
        choice->addItem(capitalised(title));
    grid.addWidget(makeLabel(sideTitle(side)), row, 0);
    grid.addWidget(choice, row, 1);
    for (auto* edits : {&from_, &to_}) {
        QLineEdit* edit = edits->at(side) = new QLineEdit;
        edit->setObjectName((edits == &from_ ? "from" : "to") + QString::number(side));
        edit->setAccessibleName((edits == &from_ ? tr("%1, from") : tr("%1, to")).arg(sideTitle(side)));
        grid.addWidget(edit, row, edits == &from_ ? 2 : 3);
        connect(edit, &QLineEdit::textEdited, choice, [choice] { choice->setCurrentIndex(-1); });
    }
    connect(choice, &QComboBox::currentIndexChanged, this, [this, side, offers](int index) {
        if (index < 0)
            return;
        from_[side]->setText(format_.text(offers[static_cast<std::size_t>(index)].second.start));
        to_[side]->setText(format_.text(offers[static_cast<std::size_t>(index)].second.end));
    });
    choice->setCurrentIndex(static_cast<int>(side));
}

std::optional<TimeRange> RangesDialog::range(std::size_t side) const
{
    const std::optional<TimeNs> start = format_.parse(from_.at(side)->text(), near_);
    const std::optional<TimeNs> end = format_.parse(to_.at(side)->text(), near_);
    return start && end && *start < *end ? std::optional(TimeRange{*start, *end}) : std::nullopt;
}

}  // namespace tracelane::ui
