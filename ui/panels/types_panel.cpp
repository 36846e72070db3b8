#include "ui/panels/types_panel.h"

#include "ui/models/value_text.h"
#include "ui/session/plain_text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/controls.h"

#include <QContextMenuEvent>
#include <QHeaderView>
#include <QMenu>

namespace tracelane::ui {

TypesPanel::TypesPanel(Session& session, QWidget* parent) : QTreeWidget(parent), session_(session)
{
    setObjectName("eventTypes");
    setAccessibleName(tr("Event types"));
    setHeaderLabels({tr("Event type"), tr("Count")});
    headerItem()->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    setFrameShape(QFrame::NoFrame);
    setUniformRowHeights(true);
    setRootIsDecorated(false);
    padRows(*this);
    setIndentation(4);
    setIconSize({10, 10});
    setTextElideMode(Qt::ElideMiddle);

    store_.setSingleShot(true);
    connect(&store_, &QTimer::timeout, this, &TypesPanel::storeChecks);
    connect(this, &QTreeWidget::itemChanged, this, [this] { store_.start(0); });
    connect(&session, &Session::presentationChanged, this, &TypesPanel::rebuild);
    connect(&session, &Session::stateChanged, this, &TypesPanel::showChecks);
}

void TypesPanel::rebuild()
{
    const QSignalBlocker quiet(this);
    store_.stop();
    types_.clear();
    clear();
    if (!session_.presentation())
        return;
    const Trace& trace = session_.presentation()->document->trace();
    const std::vector<std::uint16_t> colors = colorsOfTypes(trace);
    std::map<std::string, std::vector<const EventType*>> systems;
    for (const EventType& type : trace.types()) {
        if (type.count > 0)
            systems[type.format.system].push_back(&type);
    }
    const auto makeItem = [](const QString& name, std::uint64_t count) {
        auto* item = new QTreeWidgetItem({name, countText(count)});
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        item->setCheckState(0, Qt::Checked);
        return item;
    };
    for (const auto& [system, types] : systems) {
        QList<QTreeWidgetItem*> children;
        std::uint64_t total = 0;
        for (const EventType* type : types) {
            QTreeWidgetItem* item = makeItem(plainText(system.empty() ? type->name : type->format.name), type->count);
            item->setIcon(0, swatch(categoryColor(colors[type->id])));
            item->setToolTip(0, plainToolTip(plainText(type->name)));
            types_.emplace_back(type->name, children.emplace_back(item));
            total += type->count;
        }
        QTreeWidgetItem* parent = makeItem(system.empty() ? tr("Events") : plainText(system), total);
        QFont bold = font();
        bold.setBold(true);
        parent->setFont(0, bold);
        parent->setFlags(parent->flags() | Qt::ItemIsAutoTristate);
        parent->addChildren(children);
        addTopLevelItem(parent);
    }
    expandAll();
    showChecks();
}

void TypesPanel::showChecks()
{
    if (store_.isActive())
        return;
    const QSignalBlocker quiet(this);
    const std::set<std::string> hidden = session_.state().hiddenTypes;
    for (const auto& [name, item] : types_)
        item->setCheckState(0, hidden.contains(name) ? Qt::Unchecked : Qt::Checked);
}

void TypesPanel::storeChecks()
{
    session_.changeState([this](ViewState& state) {
        for (const auto& [name, item] : types_) {
            if (item->checkState(0) == Qt::Checked)
                state.hiddenTypes.erase(name);
            else
                state.hiddenTypes.insert(name);
        }
    });
}

// Null shows every type.
void TypesPanel::showOnly(const QTreeWidgetItem* wanted)
{
    for (const auto& [name, item] : types_)
        item->setCheckState(0, !wanted || item == wanted || item->parent() == wanted ? Qt::Checked : Qt::Unchecked);
}

void TypesPanel::changeEvent(QEvent* event)
{
    QTreeWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange && !types_.empty())
        rebuild();
}

void TypesPanel::contextMenuEvent(QContextMenuEvent* event)
{
    QMenu* menu = makeContextMenu(this);
    if (currentItem())
        menu->addAction(tr("Show &Only This"), this, [this] { showOnly(currentItem()); });
    menu->addAction(tr("Show &All"), this, [this] { showOnly(nullptr); });
    menu->popup(event->globalPos());
}

}  // namespace tracelane::ui
