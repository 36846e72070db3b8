#include "ui/sql/sql_page.h"

#include "core/sql/result_shape.h"
#include "core/sql/sql_query.h"
#include "core/sql/tokens.h"
#include "ui/models/value_text.h"
#include "ui/session/latest_job.h"
#include "ui/session/made_lanes.h"
#include "ui/session/plain_text.h"
#include "ui/shell/shell.h"
#include "ui/sql/query_menus.h"
#include "ui/sql/sql_editor.h"
#include "ui/tables/table_page.h"
#include "ui/theme/theme.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/placeholder.h"
#include "ui/widgets/refresher.h"

#include <QBoxLayout>
#include <QLabel>
#include <QSplitter>
#include <QToolButton>
#include <QTreeWidget>

namespace tracelane::ui {

struct SqlPage::Outcome {
    TablePtr table;
    bool isWhole = true;
    std::vector<std::string> notes;
    std::optional<SqlError> mistake;
};

SqlPage::SqlPage(Shell& window)
    : session_(window.session()), queryJob_(new LatestJob(this)), schemaJob_(new LatestJob(this)),
      laneJob_(new LatestJob(this)), editor_(new SqlEditor), menus_(new QueryMenus(session_, *editor_)),
      schemaTree_(new QTreeWidget), resultArea_(new Placeholder(new TablePage(session_, std::string(sqlResultName)))),
      message_(makeLabel()), run_(makeFlatButton("runQuery", tr("Run"))),
      lane_(makeFlatButton("queryLane", tr("Show as a lane"))), plot_(makeFlatButton("plotQuery", tr("Plot")))
{
    setObjectName("sql");
    message_->setObjectName("sqlMessage");
    message_->setWordWrap(true);
    message_->setMargin(4);
    message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* writing = new QWidget;
    stackVertically(writing, {makeBar(), editor_, message_})->setStretch(1, 1);
    auto* parts = new QSplitter;
    for (QWidget* part : std::initializer_list<QWidget*>{makeSchemaTree(), writing, resultArea_})
        parts->addWidget(part);
    parts->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);  // Or the window could not be made small.
    parts->setSizes({1500, 4000, 5000});
    stackVertically(this, {parts});
    setFocusProxy(editor_);

    window.addTab(this, tr("SQL"));
    window.addProgress(*queryJob_, tr("Querying"), "cancelQuery", [this] { queryJob_->cancel(); });
    window.addMenuAction(Shell::Menu::Analyse, makeAction(this, "writeQuery", tr("S&QL Query"), {}, [this] {
                             session_.changeState([](ViewState& state) { state.currentTable = "sql"; });
                             editor_->setFocus();
                         }));

    auto* schemaRefresher = new Refresher(*this, [this] { loadSchema(); });
    const auto startOver = [this, schemaRefresher] {
        for (LatestJob* job : {queryJob_, schemaJob_, laneJob_})
            job->cancel();
        schemaRefresher->request();
        resultArea_->showReason(tr("The result appears here."));
        say({});
        showButtons();
    };
    startOver();
    connect(&session_, &Session::presentationChanged, this, startOver);
    connect(&session_, &Session::presentationExtended, schemaRefresher, &Refresher::request);
    connect(editor_, &SqlEditor::runRequested, this, &SqlPage::run);
    connect(queryJob_, &LatestJob::runningChanged, this, &SqlPage::showButtons);
    for (const LatestJob* job : {queryJob_, schemaJob_, laneJob_})
        connect(job, &LatestJob::failed, this, [this](const QString& why) { say(why, true); });
}

QWidget* SqlPage::makeBar()
{
    run_->setAutoRaise(false);
    run_->setToolTip(tr("Ctrl+Enter runs the query, and Ctrl+Space completes a name"));
    connect(run_, &QToolButton::clicked, this, [this] { queryJob_->isRunning() ? queryJob_->cancel() : run(); });
    connect(lane_, &QToolButton::clicked, this, &SqlPage::addLane);
    connect(plot_, &QToolButton::clicked, this,
            [this] { session_.changeState([](ViewState& state) { state.currentTable = "plots"; }); });

    auto* bar = new QWidget;
    auto* layout = new QHBoxLayout(bar);
    layout->setContentsMargins(4, 1, 2, 1);
    layout->setSpacing(4);
    layout->addWidget(run_);
    layout->addWidget(
        makeMenuButton("sqlExamples", tr("Examples"), [this](QMenu& menu) { menus_->fillExamples(menu); }));
    layout->addWidget(makeMenuButton("sqlHistory", tr("History"), [this](QMenu& menu) { menus_->fillHistory(menu); }));
    layout->addWidget(makeMenuButton("sqlSaved", tr("Saved"), [this](QMenu& menu) { menus_->fillSaved(menu); }));
    layout->addStretch();
    layout->addWidget(lane_);
    layout->addWidget(plot_);
    return bar;
}

QWidget* SqlPage::makeSchemaTree()
{
    schemaTree_->setObjectName("sqlSchema");
    schemaTree_->setAccessibleName(tr("Tables and their columns"));
    schemaTree_->setHeaderLabel(tr("Tables"));
    schemaTree_->setFrameShape(QFrame::NoFrame);
    schemaTree_->setExpandsOnDoubleClick(false);
    schemaTree_->setUniformRowHeights(true);
    schemaTree_->setIndentation(14);
    connect(schemaTree_, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item) {
        const QString name = qString(sqlNameAsTyped(item->text(0).toStdString()));
        const bool startsQuery = !item->parent() && editor_->document()->isEmpty();
        editor_->insertPlainText(startsQuery ? "SELECT * FROM " + name : name);
        editor_->setFocus();
    });
    return schemaTree_;
}

void SqlPage::loadSchema()
{
    const PresentationPtr& presentation = session_.presentation();
    if (!presentation || !presentation->isComplete)
        return showSchema({});
    schemaJob_->start([document = presentation->document](const Job& job) { return sqlSchema(*document, job); },
                      [this](const std::vector<SqlTableSchema>& schema) { showSchema(schema); });
}

void SqlPage::showSchema(const std::vector<SqlTableSchema>& schema)
{
    editor_->setSchema(schema);
    schemaTree_->clear();
    for (const SqlTableSchema& table : schema) {
        auto* parent = new QTreeWidgetItem(schemaTree_, {plainText(table.name)});
        parent->setToolTip(0, plainToolTip(plainText(table.name + ": " + table.help)));
        for (const Column& column : table.columns) {
            const std::string& help = column.help.empty() ? column.title : column.help;
            const std::string about = std::string(sqlTypeName(column.get.type())) + ". " + help + ". " + column.hint;
            (new QTreeWidgetItem(parent, {plainText(column.name)}))->setToolTip(0, plainToolTip(plainText(about)));
        }
    }
}

void SqlPage::run()
{
    const PresentationPtr& presentation = session_.presentation();
    if (!presentation || !presentation->isComplete)
        return say(tr("A query can be run once the recording is analysed."));
    const std::string text = editor_->query();
    say({});
    queryJob_->start(
        [text, document = presentation->document](const Job& job) {
            constexpr std::size_t mostBytes = std::size_t{512} << 20;
            try {
                Recordings recordings(document);
                SqlQuery query(text, recordings, {job.stop});
                auto table = std::make_shared<const Table>(withPlacesAndOperations(query.fetch(mostBytes), job));
                return Outcome{std::move(table), query.isDone(), query.notes()};
            } catch (const SqlError& wrong) {
                return Outcome{.mistake = wrong};
            }
        },
        [this, text](const Outcome& outcome) { present(text, outcome); });
}

void SqlPage::present(const std::string& text, const Outcome& outcome)
{
    if (outcome.mistake) {
        if (outcome.mistake->length > 0 && editor_->query() == text)
            editor_->markMistake(outcome.mistake->position, outcome.mistake->length);
        return say(qString(outcome.mistake->what()), true);
    }
    menus_->remember(text);
    resultName_ = menus_->nameOf(text);
    ++resultCount_;
    session_.setMadeTable(outcome.table);
    session_.changeState([](ViewState& state) { state.tables.erase(std::string(sqlResultName)); });

    QStringList notes;
    for (const std::string& note : outcome.notes)
        notes << plainText(note);
    if (outcome.table->rowCount == 0)
        resultArea_->showReason(tr("The query returned no rows.") + ' ' + notes.join(' '));
    else
        resultArea_->showContent();
    if (!outcome.isWhole) {
        say(tr("The result is too large to hold, so these are only its first %1. To get all, use tracelane-cli sql.")
                .arg(countText(outcome.table->rowCount, "row")),
            true);
    } else if (outcome.table->rowCount > 0) {
        say(notes.size() > 1 ? tr("The recording lacks events that some columns need. Hover here to see which.")
                             : notes.value(0));
        message_->setToolTip(plainToolTip(notes.join("\n\n")));
    }
    showButtons();
}

void SqlPage::say(const QString& text, bool isMistake)
{
    QPalette colors;
    if (isMistake)
        colors.setColor(QPalette::WindowText, toneColor(Tone::Bad));
    message_->setPalette(colors);
    message_->setText(text);
    message_->setToolTip({});
    message_->setVisible(!text.isEmpty());
}

TablePtr SqlPage::result() const
{
    const PresentationPtr& presentation = session_.presentation();
    return presentation && presentation->tables.contains(sqlResultName)
               ? presentation->tables.find(sqlResultName)->second
               : nullptr;
}

void SqlPage::showButtons()
{
    const TablePtr table = result();
    run_->setText(queryJob_->isRunning() ? tr("Cancel") : tr("Run"));
    lane_->setEnabled(table && table->span);
    lane_->setToolTip(
        tr("Draws the result on the timeline. It needs a column ts or start_ns; add end_ns or dur to get bars"));
    plot_->setEnabled(table && table->operation);
    plot_->setToolTip(tr("Plots the result. It needs a duration or a size: a column whose name ends in _ns or _bytes"));
}

void SqlPage::addLane()
{
    const std::string title = resultName_.empty() ? tr("Query %1").arg(resultCount_).toStdString() : resultName_;
    laneJob_->start([table = result(), title](const Job& job) { return makeResultLane(table, title, job); },
                    [this](Lane lane) { session_.madeLanes().add(std::move(lane)); });
}

}  // namespace tracelane::ui
