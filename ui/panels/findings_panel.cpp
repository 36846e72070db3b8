#include "ui/panels/findings_panel.h"

#include "ui/models/places.h"
#include "ui/session/plain_text.h"

#include <QListWidget>
#include <QScopedValueRollback>

namespace tracelane::ui {

FindingsPanel::FindingsPanel(Session& session, QWidget* parent)
    : Placeholder(new QListWidget, parent), session_(session), list_(static_cast<QListWidget*>(widget(0)))
{
    list_->setObjectName("findingList");
    list_->setAccessibleName(tr("Findings"));
    list_->setFrameShape(QFrame::NoFrame);
    list_->setWordWrap(true);
    list_->setTextElideMode(Qt::ElideNone);
    list_->setSpacing(6);
    list_->setResizeMode(QListView::Adjust);
    list_->setVerticalScrollMode(QListView::ScrollPerPixel);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->viewport()->setCursor(Qt::PointingHandCursor);
    connect(list_, &QListWidget::itemClicked, this, &FindingsPanel::go);
    connect(list_, &QListWidget::itemActivated, this, &FindingsPanel::go);
    connect(&session, &Session::presentationChanged, this, &FindingsPanel::rebuild);
    connect(&session, &Session::currentChanged, this, &FindingsPanel::showCurrent);
    rebuild();
}

const Table* FindingsPanel::findings() const
{
    const PresentationPtr& presentation = session_.presentation();
    return presentation && presentation->tables.contains("findings") ? presentation->tables.at("findings").get()
                                                                     : nullptr;
}

void FindingsPanel::rebuild()
{
    constexpr std::size_t mostListed = 50;  // The table has them all.
    list_->clear();
    const Table* table = findings();
    const std::optional<Column> sentence = table ? table->findColumn("message") : std::nullopt;
    for (Row row = 0; sentence && row < std::min(table->rowCount, mostListed); ++row)
        list_->addItem(plainText(sentence->get(row).text()));
    if (list_->count() > 0)
        showContent();
    else
        showReason(table ? plainText(Document::findSpec(table->name)->whyEmpty)
                         : tr("Findings appear once the recording is analysed."));
    emit countChanged(table ? table->rowCount : 0);
}

void FindingsPanel::showCurrent()
{
    const Item item = session_.current();
    list_->setCurrentRow(item && item.table == findings() ? static_cast<int>(item.row) : -1);
}

void FindingsPanel::go()
{
    if (list_->currentRow() < 0)
        return;
    const Item item{findings(), static_cast<Row>(list_->currentRow())};
    const QScopedValueRollback leading(isLeading_, true);
    session_.setCurrent(item);
    if (item.table->span)
        zoomToRow(session_, item);
}

}  // namespace tracelane::ui
