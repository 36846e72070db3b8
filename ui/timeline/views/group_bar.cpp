#include "ui/timeline/views/group_bar.h"

#include "ui/session/plain_text.h"
#include "ui/theme/icons.h"

#include <QLayout>
#include <QScrollBar>

namespace tracelane::ui {

GroupBar::GroupBar(const LaneModel& model, LaneView& view) : model_(model), view_(view)
{
    setObjectName("groupBar");
    setAccessibleName(tr("Groups of lanes"));
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setIconSize({13, 13});
    setContextMenuPolicy(Qt::PreventContextMenu);
    layout()->setContentsMargins(0, 0, 0, 0);
    hide();
    connect(&model, &LaneModel::modelReset, this, &GroupBar::fill);
    connect(view.verticalScrollBar(), &QScrollBar::rangeChanged, this, &GroupBar::follow, Qt::QueuedConnection);
    fill();
}

void GroupBar::fill()
{
    constexpr std::size_t mostButtons = 9;
    for (QAction* action : actions()) {
        removeAction(action);
        action->deleteLater();  // It may be the one that was triggered.
    }
    std::vector<const LaneNode*> groups;
    for (const LaneNode* group : model_.groups()) {
        // "UFS rates and addresses" is found by way of "UFS".
        if (groups.empty() || !group->title.starts_with(std::string(groups.back()->title) + " ") ||
            !model_.isCollapsed(*group))
            groups.push_back(group);
    }
    std::multimap<std::size_t, const LaneNode*> quietestFirst;
    for (const LaneNode* group : groups) {
        if (!model_.isCollapsed(*group) || group->id == cpuGroup || group->id == threadGroup)
            continue;
        std::size_t items = 0;
        for (const LaneNode* child : group->activityLanes())
            items += child->lane->items().size();
        quietestFirst.emplace(items, group);
    }
    for (const auto& [items, group] : quietestFirst) {
        if (groups.size() > mostButtons)
            std::erase(groups, group);
    }
    for (const LaneNode* group : groups) {
        QAction* action = addAction(icon(group->iconName()), menuText(group->title), this,
                                    [this, id = std::string(group->id)] { view_.showLane(id); });
        action->setIconText(action->text());
        action->setToolTip(tr("<p>Go to %1</p>").arg(htmlText(group->title)));
    }
    follow();
}

void GroupBar::follow()
{
    constexpr int leastRoom = 200;
    const bool hasRoom = parentWidget() && parentWidget()->height() >= leastRoom;
    setVisible(hasRoom && view_.verticalScrollBar()->maximum() > 0 && actions().size() > 1);
}

}  // namespace tracelane::ui
