#include "ui/rules/rule_dialog.h"

#include "core/analysis/rules/rule_files.h"
#include "core/analysis/rules/rule_lanes.h"
#include "core/analysis/rules/suggestions.h"
#include "core/view/indexed_lane.h"
#include "ui/models/value_text.h"
#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/timeline/timeline_panel.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/placeholder.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCompleter>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

namespace tracelane::ui {
namespace {

struct DrawnRule {
    PresentationPtr presentation;
    QStringList outcome;
};

DrawnRule drawRule(const Presentation& recording, const Rule& rule, const Job& job)
{
    RulePreview preview = previewRule(recording.document->events(), rule, job);
    auto drawn = std::make_shared<Presentation>(Presentation{.document = recording.document,
                                                             .mainRange = recording.mainRange,
                                                             .tables = {{"events", recording.document->events()}},
                                                             .isComplete = true});
    for (Lane& lane : preview.lanes)
        drawn->lanes.push_back(std::make_shared<const IndexedLane>(std::move(lane)));
    recording.document->trace().checkUnchanged();
    QStringList outcome{qString(preview.summary) + '.'};
    for (const Problem& problem : preview.problems)
        outcome << qString(problem.message);
    return {std::move(drawn), outcome};
}

QStringList namesIn(const QString& text)
{
    return QString(text).replace(',', ' ').simplified().split(' ', Qt::SkipEmptyParts);
}

// What is typed stays as it is.
void offerChoices(QComboBox& choice, const QStringList& texts)
{
    if (choice.property("offered").toStringList() == texts)
        return;
    const QSignalBlocker quiet(choice);
    const QString typed = choice.currentText();
    choice.setProperty("offered", texts);
    choice.clear();
    choice.addItems(texts);
    choice.setCurrentIndex(choice.findText(typed));
    choice.setEditText(typed);
}

QWidget* besideEachOther(std::initializer_list<QWidget*> widgets)
{
    auto* row = new QWidget;
    QBoxLayout* layout = stackVertically(row, widgets);
    layout->setDirection(QBoxLayout::LeftToRight);
    layout->setSpacing(6);
    row->setFocusProxy(*widgets.begin());
    return row;
}

}  // namespace

RuleDialog::RuleDialog(PresentationPtr recording, Rule draft, QWidget* parent)
    : QDialog(parent), recording_(std::move(recording)), rule_(std::move(draft)), preview_(new Session(this)),
      job_(new LatestJob(this)), form_(new QFormLayout), picture_(new Placeholder(new TimelinePanel(*preview_))),
      outcome_(makeLabel()), keep_(new QCheckBox(tr("Keep for every &recording")))
{
    setObjectName("ruleDialog");
    setWindowTitle(rule_.kind == RuleKind::Span      ? tr("Pair events")
                   : rule_.kind == RuleKind::Counter ? tr("Plot a field")
                                                     : tr("Mark events"));
    addRows();
    outcome_->setObjectName("outcome");
    outcome_->setWordWrap(true);
    picture_->setFrameShape(QFrame::StyledPanel);
    picture_->setMinimumHeight(180);
    keep_->setObjectName("keep");
    keep_->setToolTip(plainToolTip(
        tr("Saves the rule in %1. Otherwise it is gone when Tracelane closes, unless you save a workspace.")
            .arg(fromPath(userRulesFolder()))));

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    apply_ = buttons->addButton(tr("Use rule"), QDialogButtonBox::AcceptRole);
    apply_->setObjectName("useRule");
    saveAs_ = buttons->addButton(tr("Save &as…"), QDialogButtonBox::ActionRole);
    saveAs_->setObjectName("saveRule");
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(saveAs_, &QPushButton::clicked, this, &RuleDialog::saveAsWanted);
    connect(job_, &LatestJob::failed, this, &RuleDialog::showMistake);

    auto* layout = new QVBoxLayout(this);
    layout->addLayout(form_);
    layout->addWidget(picture_, 1);
    layout->addWidget(outcome_);
    layout->addWidget(besideEachOther({keep_, buttons}));
    apply_->setDefault(true);  // Only now does the button have a dialog to tell.
    resize(860, 520);
    refresh();
}

// The timeline goes before its session.
RuleDialog::~RuleDialog()
{
    delete picture_;
}

bool RuleDialog::isForEveryRecording() const
{
    return keep_->isChecked();
}

void RuleDialog::addRows()
{
    auto* name = new QLineEdit(qString(rule_.name));
    name->setObjectName("name");
    form_->addRow(tr("&Name"), name);
    connect(name, &QLineEdit::textChanged, this, [this](const QString& text) {
        rule_.name = text.trimmed().toStdString();
        refresh();
    });

    if (rule_.kind == RuleKind::Span) {
        addEvents("begin", tr("&Begins with"), &Rule::begin);
        addEvents("end", tr("&Ends with"), &Rule::end);
        addNames("key", tr("&Same in both"), tr("Fields that are equal in the first event and the last, such as tag"),
                 &Rule::key);
    } else {
        addEvents("when", tr("&Events"), &Rule::when);
    }
    if (rule_.kind == RuleKind::Counter) {
        fieldChoices_.push_back(addChoice("value", tr("&Value"), tr("A field that holds a number"), &Rule::value));
        addScaling();
        addNames("split", tr("S&plit by"), tr("Optional: draws a line for each value of this field"), &Rule::split);
    } else {
        fieldChoices_.push_back(addChoice(
            "label", tr("&Label"), tr("Optional: a field whose value gives the name and the colour"), &Rule::label));
        addNames("split", tr("S&plit by"), tr("Optional: makes a lane for each value of this field"), &Rule::split);
    }
}

QComboBox* RuleDialog::addChoice(const char* name, const QString& title, const QString& hint,
                                 std::string Rule::* member)
{
    auto* choice = new QComboBox;
    choice->setObjectName(name);
    choice->setEditable(true);
    choice->setInsertPolicy(QComboBox::NoInsert);
    choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    choice->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    choice->completer()->setCompletionMode(QCompleter::PopupCompletion);
    choice->completer()->setFilterMode(Qt::MatchContains);
    choice->lineEdit()->setPlaceholderText(hint);
    form_->addRow(title, choice);
    choice->setEditText(qString(rule_.*member));
    connect(choice, &QComboBox::editTextChanged, this, [this, member](const QString& text) {
        rule_.*member = text.trimmed().toStdString();
        refresh();
    });
    return choice;
}

void RuleDialog::addEvents(const char* name, const QString& title, std::string Rule::* member)
{
    QStringList filters;
    for (const EventType& type : recording_->document->trace().types()) {
        if (type.count > 0)
            filters << plainText(eventTypeFilter(type));
    }
    offerChoices(*addChoice(name, title, tr("Pick an event, or type a filter"), member), filters);
}

void RuleDialog::addNames(const char* name, const QString& title, const QString& hint,
                          std::vector<std::string> Rule::* member)
{
    QStringList given;
    for (const std::string& field : rule_.*member)
        given << qString(field);
    auto* edit = new QLineEdit(given.join(", "));
    edit->setObjectName(name);
    edit->setAccessibleName(QString(title).remove('&'));
    edit->setPlaceholderText(hint);
    connect(edit, &QLineEdit::textChanged, this, [this, member](const QString& text) {
        (rule_.*member).clear();
        for (const QString& field : namesIn(text))
            (rule_.*member).push_back(field.toStdString());
        refresh();
    });
    const auto fill = [this, edit](QMenu& menu) {
        for (const QString& field : fieldNames()) {
            QAction* action = menu.addAction(menuText(field.toStdString()), edit, [edit, field] {
                QStringList names = namesIn(edit->text());
                if (names.removeAll(field) == 0)
                    names << field;
                edit->setText(names.join(", "));
            });
            action->setCheckable(true);
            action->setChecked(namesIn(edit->text()).contains(field));
        }
    };
    form_->addRow(title, besideEachOther({edit, makeMenuButton(QString(name) + "Fields", tr("Fields"), fill)}));
}

void RuleDialog::addScaling()
{
    auto* unit = new QComboBox;
    unit->setObjectName("unit");
    for (const RuleUnit& known : ruleUnits())
        unit->addItem(qString(known.name));
    unit->setCurrentText(qString(rule_.unit));
    auto* scale = new QLineEdit(exactText(rule_.scale));
    scale->setObjectName("scale");
    scale->setAccessibleName(tr("Scale"));
    auto* accumulate = new QCheckBox(tr("Running s&um"));
    accumulate->setObjectName("accumulate");
    accumulate->setChecked(rule_.accumulate);
    form_->addRow(tr("Uni&t"), besideEachOther({unit, makeLabel(tr("after multiplying by")), scale, accumulate}));

    const auto read = [this, unit, scale, accumulate] {
        rule_.unit = unit->currentIndex() == 0 ? "" : unit->currentText().toStdString();
        rule_.scale = scale->text().toDouble();
        rule_.accumulate = accumulate->isChecked();
        refresh();
    };
    connect(unit, &QComboBox::currentIndexChanged, this, read);
    connect(scale, &QLineEdit::textChanged, this, read);
    connect(accumulate, &QCheckBox::toggled, this, read);
}

QStringList RuleDialog::fieldNames() const
{
    QStringList names;
    for (const std::string& name : ruleFieldNames(*recording_->document->events(), rule_))
        names << plainText(name);
    return names;
}

void RuleDialog::refresh()
{
    for (QComboBox* choice : fieldChoices_)
        offerChoices(*choice, fieldNames());
    const std::string mistake = mistakeInRule(*recording_->document->events(), rule_);
    apply_->setEnabled(mistake.empty());
    saveAs_->setEnabled(mistake.empty());
    if (!mistake.empty()) {
        showMistake(plainText(mistake));
        return;
    }
    job_->start([recording = recording_, draft = rule_](const Job& job) { return drawRule(*recording, draft, job); },
                [this](const DrawnRule& drawn) {
                    preview_->setPresentation(drawn.presentation, true);
                    preview_->changeState([&](ViewState& state) {
                        constexpr int curveHeight = 150;
                        if (rule_.kind == RuleKind::Counter && !drawn.presentation->lanes.empty())
                            state.lanes.heights = {{drawn.presentation->lanes.front()->lane().id, curveHeight}};
                    });
                    outcome_->setText(drawn.outcome.join('\n'));
                    if (drawn.presentation->lanes.empty())
                        picture_->showReason(tr("This rule finds nothing in this recording."));
                    else
                        picture_->showContent();
                });
}

void RuleDialog::showMistake(const QString& text)
{
    job_->cancel();
    outcome_->clear();
    picture_->showReason(text);
}

}  // namespace tracelane::ui
