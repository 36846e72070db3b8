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
#include "ui/widgets/wrapping_delegate.h"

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
      selectDuring_(makeFlatButton("selectDuringCurrent", tr("Select its time"))),
      selectAround_(makeFlatButton("selectAroundCurrent", tr("Select around it"))),
      tree_(new NodeTree(tr("Fields"), {tr("Field"), tr("Value"), tr("Hex"), tr("Type")})), scrolling_(new QScrollArea),
      bytes_(new HexView), job_(new LatestJob(this)), refresher_(new Refresher(*this, [this] { refresh(); }))
{
    setObjectName("inspector");
    tree_->setObjectName("fields");
    tree_->setIndentation(8);
    wrapLines(*tree_);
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

    connect(&session, &Session::presentationChanged, this, [this] {
        // A live view is replaced several times a second, and would blink.
        if (!session_.isLive() || !isVisible()) {
            forget();
            return;
        }
        job_->cancel();
        refresher_->request();
    });
    for (const auto signal : {&Session::presentationExtended, &Session::currentChanged, &Session::linksChanged,
                              &Session::timeDisplayChanged})
        connect(&session, signal, refresher_, &Refresher::request);
    connect(job_, &LatestJob::failed, body_, &Placeholder::showReason);
    connect(tree_, &NodeTree::currentNodeChanged, this, &Inspector::showBytesOf);
    connect(tree_, &NodeTree::currentNodeChanged, this, [this](const Node* node) {
        if (node && tree_->hasFocus() && QGuiApplication::mouseButtons() == Qt::NoButton)
            scrolling_->ensureVisible(0, tree_->y() + tree_->visualRect(tree_->currentIndex()).center().y(), 0, 20);
    });
    connect(tree_, &NodeTree::linkFollowed, this, [this](Item item) {
        if (isUpToDate())
            session_.reveal(item);
    });
    connect(tree_, &NodeTree::menuOpening, this, [this](QMenu* menu, const Node& node) {
        if (node.item && isUpToDate())
            emit fieldMenuOpening(menu, node.item, qString(node.column));
    });
    forget();
}

QWidget* Inspector::makeHeading()
{
    makeBold(*title_);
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

    selectDuring_->setToolTip(tr("Select the time from its start to its end, on every lane"));
    const auto onClick = [this](const QToolButton* button, auto act) {
        connect(button, &QToolButton::clicked, this, [this, act] {
            if (isUpToDate())
                act(inspection_.item);
        });
    };
    onClick(zoom_, [this](Item item) {
        session_.setCurrent(item);
        zoomToRow(session_, item);
    });
    onClick(selectDuring_, [this](Item item) { selectRange(session_, item.table->span(item.row)); });
    onClick(selectAround_,
            [this](Item item) { selectRange(session_, markAround(*session_.presentation(), item)->range); });
    return heading;
}

bool Inspector::isUpToDate() const
{
    return session_.presentation() && document_.lock() == session_.presentation()->document;
}

Item Inspector::subject() const
{
    return session_.current() || !session_.presentation() ? session_.current() : worstFinding(*session_.presentation());
}

void Inspector::forget()
{
    job_->cancel();
    inspection_ = {};
    document_.reset();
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
                    document_ = session_.presentation()->document;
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
    prose_->setText(inspection_.explanation ? QString() : proseOf(item).left(longestProse));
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
    if (!isUpToDate())
        return;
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
