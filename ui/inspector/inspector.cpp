#include "ui/inspector/inspector.h"

#include "ui/inspector/explanation_view.h"
#include "ui/inspector/hex_view.h"
#include "ui/models/places.h"
#include "ui/models/value_text.h"
#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/node_tree.h"
#include "ui/widgets/placeholder.h"
#include "ui/widgets/refresher.h"

#include <QBoxLayout>
#include <QGuiApplication>
#include <QLabel>
#include <QMenu>
#include <QScrollArea>
#include <QSplitter>
#include <QToolButton>

namespace tracelane::ui {

Inspector::Inspector(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), title_(makeLabel()), place_(makeQuietLabel()), prose_(makeLabel()),
      why_(new ExplanationView), zoom_(makeFlatButton("zoomToCurrent", tr("Zoom"))),
      selectDuring_(makeFlatButton("selectDuringCurrent", tr("Select time"))),
      selectAround_(makeFlatButton("selectAroundCurrent", tr("Select around it"))),
      tree_(new NodeTree(tr("Fields"), {tr("Field"), tr("Value"), tr("Hex"), tr("Type")})), scrolling_(new QScrollArea),
      bytes_(new HexView), job_(new LatestJob(this)), refresher_(new Refresher(*this, [this] { refresh(); }))
{
    setObjectName("inspector");
    tree_->setObjectName("fields");
    tree_->setIndentation(8);
    tree_->setHeaderHidden(true);
    // The tree is as tall as its lines, and scrolls along with the heading.
    tree_->setSizeAdjustPolicy(QAbstractScrollArea::AdjustToContents);
    tree_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    tree_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::MinimumExpanding);
    auto* content = new QWidget;
    stackVertically(content, {makeHeading(), tree_})->setStretch(1, 1);
    scrolling_->setFrameShape(QFrame::NoFrame);
    scrolling_->setFocusPolicy(Qt::NoFocus);
    scrolling_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scrolling_->setWidgetResizable(true);
    scrolling_->setWidget(content);
    auto* split = new QSplitter(Qt::Vertical);
    split->addWidget(scrolling_);
    split->addWidget(bytes_);
    split->setStretchFactor(0, 1);
    body_ = new Placeholder(split);
    stackVertically(this, {body_});

    connect(&session, &Session::presentationChanged, this, &Inspector::forget);
    connect(&session, &Session::currentChanged, refresher_, &Refresher::request);
    connect(&session, &Session::linksChanged, refresher_, &Refresher::request);
    connect(&session, &Session::stateChanged, this, [this, shown = session.state().timeDisplay]() mutable {
        if (const TimeDisplay wanted = session_.state().timeDisplay; std::exchange(shown, wanted) != wanted)
            refresher_->request();
    });
    connect(job_, &LatestJob::failed, body_, &Placeholder::showReason);
    connect(tree_, &NodeTree::currentNodeChanged, this, &Inspector::showBytesOf);
    connect(tree_, &NodeTree::currentNodeChanged, this, [this](const Node* node) {
        if (node && tree_->hasFocus() && QGuiApplication::mouseButtons() == Qt::NoButton)
            scrolling_->ensureVisible(0, tree_->y() + tree_->visualRect(tree_->currentIndex()).center().y(), 0, 20);
    });
    connect(tree_, &NodeTree::linkFollowed, &session, &Session::reveal);
    connect(tree_, &NodeTree::menuOpening, this, [this](QMenu* menu, const Node& node) {
        if (node.item)
            emit fieldMenuOpening(menu, node.item, qString(node.column));
    });
    forget();
}

QWidget* Inspector::makeHeading()
{
    QFont bold = font();
    bold.setBold(true);
    title_->setFont(bold);
    title_->setObjectName("title");
    prose_->setObjectName("prose");
    prose_->setWordWrap(true);
    prose_->setAlignment(Qt::AlignTop);
    auto* heading = new QWidget;
    auto* layout = new QVBoxLayout(heading);
    layout->setContentsMargins(6, 4, 6, 2);
    layout->setSpacing(2);
    for (QLabel* label : {title_, place_, prose_}) {
        label->setMinimumWidth(1);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        layout->addWidget(label);
    }
    title_->setWordWrap(true);
    place_->setWordWrap(true);
    layout->addWidget(why_);
    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(2);
    for (QToolButton* button : {zoom_, selectDuring_, selectAround_}) {
        button->setAutoRaise(false);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    layout->addLayout(buttons);

    selectDuring_->setToolTip(tr("Select all that ran meanwhile, on every lane"));
    connect(zoom_, &QToolButton::clicked, this, [this] {
        session_.setCurrent(inspection_.item);
        zoomToRow(session_, inspection_.item);
    });
    connect(selectDuring_, &QToolButton::clicked, this,
            [this] { selectRange(session_, inspection_.item.table->span(inspection_.item.row)); });
    connect(selectAround_, &QToolButton::clicked, this,
            [this] { selectRange(session_, markAround(*session_.presentation(), inspection_.item)->range); });
    return heading;
}

Item Inspector::subject() const
{
    return session_.current() || !session_.presentation() ? session_.current() : worstFinding(*session_.presentation());
}

void Inspector::forget()
{
    job_->cancel();
    inspection_ = {};
    tree_->setNodes({});
    body_->showReason(tr("Click an event or a span on the timeline, or a row of a table, to read its fields."));
    if (subject())
        refresher_->request();
}

void Inspector::refresh()
{
    if (!subject()) {
        forget();
        return;
    }
    job_->start([presentation = session_.presentation(),
                 item = subject()](const Job& job) { return inspect(*presentation, item, job); },
                [this](Inspection inspection) {
                    const Item before = std::exchange(inspection_, std::move(inspection)).item;
                    if (before != inspection_.item)
                        moveOn(before);
                    present();
                });
}

// What has no place of its own, such as a file, is where its lanes have something to show.
void Inspector::moveOn(Item before)
{
    const Item item = inspection_.item;
    if (before.table != item.table)
        scrolling_->ensureVisible(0, 0);
    if (item.table->span || !inspection_.explanation || inspection_.explanation->lanes.empty())
        return;
    for (const Series& series : inspection_.explanation->lanes.front().series) {
        if (series.items.size() > 0 && series.items[0].start < series.items[series.items.size() - 1].end)
            session_.zoomTo({series.items[0].start, series.items[series.items.size() - 1].end});
    }
}

void Inspector::presentHeading(Item item)
{
    constexpr qsizetype longestProse = 1000;
    title_->setText(itemTitle(item));
    place_->setText(placeText(session_, item));
    place_->setVisible(!place_->text().isEmpty());
    why_->setExplanation(inspection_.explanation);
    const bool isRetold = inspection_.explanation && !item.table->eventsOf;
    prose_->setText(isRetold ? QString() : proseOf(item).left(longestProse));
    prose_->setMaximumHeight(item.table->eventsOf ? fontMetrics().lineSpacing() * 4 : QWIDGETSIZE_MAX);
    prose_->setToolTip(plainToolTip(prose_->text()));
    prose_->setVisible(!prose_->text().isEmpty());
    zoom_->setVisible(static_cast<bool>(item.table->span));
    selectDuring_->setVisible(item.table->span && item.table->span(item.row).duration() > 0);
    const Mark* mark = markAround(*session_.presentation(), item);
    selectAround_->setVisible(mark && mark->item != item);
    if (mark)
        selectAround_->setText(tr("Select %1").arg(menuText(primaryMarks(*session_.presentation())->noun)));
}

void Inspector::present()
{
    // Stepping through events of one type keeps the chosen field.
    const Node* chosen = tree_->nodeAt(tree_->currentIndex());
    const std::string column = chosen ? chosen->column : std::string();
    presentHeading(inspection_.item);
    tree_->setNodes(inspectionNodes(session_, inspection_));
    tree_->fitColumns();
    const auto same = std::ranges::find(tree_->nodes(), column, &Node::column);
    if (!column.empty() && same != tree_->nodes().end())
        tree_->setCurrentIndex(tree_->model()->index(static_cast<int>(same - tree_->nodes().begin()), 0));
    else
        showBytesOf(nullptr);
    body_->showContent();
}

void Inspector::showBytesOf(const Node* node)
{
    const bool isOfEvent = node && node->item && node->item.table->eventsOf;
    const Item shown = isOfEvent ? node->item : inspection_.item;
    const std::optional<EventIndex> event = shown && shown.table->eventsOf ? std::optional(shown.row) : std::nullopt;
    const Trace* trace = event ? &session_.presentation()->document->trace() : nullptr;
    const bool hasBytes = trace && trace->info().hasRawPayloads && !trace->payload(*event).empty() && !trace->changed();
    bytes_->setVisible(hasBytes);
    bytes_->setBytes(hasBytes ? trace->payload(*event) : Bytes());
    bytes_->highlight(isOfEvent ? node->bytes : std::nullopt);
}

}  // namespace tracelane::ui
