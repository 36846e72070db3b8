#include "ui/panels/recording_dialog.h"

#include "core/view/display.h"
#include "ui/models/value_text.h"
#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/node_tree.h"
#include "ui/widgets/refresher.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLineEdit>
#include <QSplitter>
#include <QTextBrowser>

namespace tracelane::ui {
namespace {

QString problemsHtml(const Problems& problems)
{
    QString html = "<h3>" + QObject::tr("Problems") + "</h3>";
    for (const Problem& problem : problems) {
        const QString severity = problem.severity == Severity::Warning ? QObject::tr("Warning") : QObject::tr("Note");
        html += "<p><b>" + severity + ".</b> " + htmlText(problem.message) + "</p>";
    }
    return problems.empty() ? html + "<p>" + QObject::tr("Nothing was lost, skipped or guessed.") + "</p>" : html;
}

QString factsHtml(const Trace& trace)
{
    const TraceInfo& info = trace.info();
    QString html = "<h3>" + QObject::tr("Recording") + "</h3><table cellspacing='0' cellpadding='2'>";
    const auto add = [&](const QString& name, const std::string& value) {
        if (!value.empty())
            html += "<tr><td style='white-space:pre'><b>" + name + "  </b></td><td>" + htmlText(value) + "</td></tr>";
    };
    add(QObject::tr("File"), info.fileName);
    add(QObject::tr("Format"), info.format);
    add(QObject::tr("Recorder"), info.recorder);
    add(QObject::tr("Device"), info.device);
    add(QObject::tr("Kernel"), info.kernel);
    add(QObject::tr("Command line"), info.commandLine);
    add(QObject::tr("Clock"), info.clock);
    add(QObject::tr("CPUs"), info.cpuCount ? displayCount(*info.cpuCount) : "");
    add(QObject::tr("Events"), displayCount(trace.size()));
    add(QObject::tr("Lost records"), displayCount(trace.lostCount()));
    add(QObject::tr("First event"), displaySeconds(trace.range().start) + " s");
    add(QObject::tr("Length"), displayDuration(static_cast<double>(trace.range().duration())));
    for (const auto& [label, value] : info.details)
        add(htmlText(label), value);
    return html + "</table>";
}

std::vector<Node> catalogueNodes(const Trace& trace)
{
    std::vector<Node> nodes;
    for (const EventType& type : trace.types()) {
        const QString encoding = type.format.source.empty()
                                     ? QString()
                                     : QStringLiteral("tracepoint/config=0x%1/").arg(type.format.id, 0, 16);
        Node& node =
            nodes.emplace_back(Node{.cells = {plainText(type.name), encoding, countText(type.count, "event")}});
        for (const Field& field : type.format.fields) {
            const QString place = QObject::tr("offset %1, size %2").arg(field.offset).arg(field.size);
            node.children.push_back({.cells = {plainText(field.name), plainText(field.cType),
                                               trace.info().hasRawPayloads ? place : QString()}});
        }
    }
    return nodes;
}

}  // namespace

RecordingDialog::RecordingDialog(Session& session, QWidget* parent)
    : QDialog(parent), session_(session), facts_(new QTextBrowser), search_(new QLineEdit),
      catalogue_(new NodeTree(tr("Tracepoints"), {tr("Tracepoint and fields"), tr("perf event or C type"), QString()})),
      job_(new LatestJob(this))
{
    setWindowTitle(tr("About this recording"));
    facts_->setObjectName("facts");
    facts_->setAccessibleName(tr("Facts and problems"));
    search_->setObjectName("catalogueSearch");
    search_->setPlaceholderText(tr("Search tracepoints and fields"));
    search_->setAccessibleName(search_->placeholderText());
    search_->setClearButtonEnabled(true);
    catalogue_->setObjectName("catalogue");
    catalogue_->setFrameShape(QFrame::StyledPanel);
    catalogue_->header()->resizeSection(0, 250);
    catalogue_->header()->resizeSection(1, 190);
    auto* right = new QWidget;
    stackVertically(right, {search_, catalogue_})->setSpacing(4);
    auto* split = new QSplitter;
    split->addWidget(facts_);
    split->addWidget(right);
    split->setSizes({420, 600});
    stackVertically(this, {split})->setContentsMargins(8, 8, 8, 8);
    resize(1040, 600);
    search_->setFocus();

    connect(search_, &QLineEdit::textChanged, catalogue_, &NodeTree::setSearch);
    auto* refresher = new Refresher(*this, [this] { refresh(); });
    for (const auto signal : {&Session::presentationChanged, &Session::presentationExtended})
        connect(&session, signal, refresher, &Refresher::request);
}

void RecordingDialog::refresh()
{
    const PresentationPtr& presentation = session_.presentation();
    if (!presentation) {
        close();
        return;
    }
    const QString facts = factsHtml(presentation->document->trace());
    const QString problems = problemsHtml(presentation->problems);
    facts_->setHtml(presentation->problems.empty() ? facts + problems : problems + facts);
    job_->start([document = presentation->document](const Job&) { return catalogueNodes(document->trace()); },
                [this](std::vector<Node> nodes) { catalogue_->setNodes(std::move(nodes)); });
}

}  // namespace tracelane::ui
