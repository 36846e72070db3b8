#include "ui/export/export_dialog.h"

#include "ui/models/value_text.h"
#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/session/settings.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>
#include <QRadioButton>

namespace tracelane::ui {
namespace {

struct ScopeChoice {
    const char* name;
    const char* label;
    ExportScope scope;
};

// The first that applies is the default.
constexpr std::array<ScopeChoice, 6> scopeChoices{{
    {"selectedMatches",
     QT_TRANSLATE_NOOP("tracelane::ui::ExportDialog", "What matches the filter &in the selection"),
     {true, true}},
    {"selection", QT_TRANSLATE_NOOP("tracelane::ui::ExportDialog", "The &selection"), {true, false}},
    {"burst", QT_TRANSLATE_NOOP("tracelane::ui::ExportDialog", "This &burst"), {.inMark = true}},
    {"matches", QT_TRANSLATE_NOOP("tracelane::ui::ExportDialog", "What &matches the filter"), {false, true}},
    {"everything", QT_TRANSLATE_NOOP("tracelane::ui::ExportDialog", "E&verything"), {false, false}},
    {"inView", QT_TRANSLATE_NOOP("tracelane::ui::ExportDialog", "What starts i&n the visible time"), {.inView = true}},
}};

}  // namespace

ExportDialog::ExportDialog(Session& session, const std::string& tableName, QWidget* parent)
    : QDialog(parent), session_(session), source_(new QComboBox), scopes_(new QButtonGroup(this)),
      format_(new QComboBox), excel_(new QCheckBox(tr("For E&xcel: mark the file as UTF-8"))),
      asShown_(new QCheckBox(tr("As the &table shows it: its columns, order and groups"))), go_(new QPushButton),
      job_(new LatestJob(this))
{
    setWindowTitle(tr("Export"));
    source_->addItem(tr("Events"), "events");
    for (const TableSpec& spec : Document::tableSpecs()) {
        if (spec.listed && (spec.name == tableName || !session.presentation()->tables.at(spec.name)->isBlank()))
            source_->addItem(plainText(spec.title), qString(spec.name));
    }
    for (const auto& [name, table] : session.presentation()->tables) {
        if (isMadeByUser(*table))
            source_->addItem(plainText(table->title), qString(name));
    }
    source_->addItem(tr("The timeline's lanes"), "");
    source_->setCurrentIndex(source_->findData(tableName.empty() ? QString("") : qString(tableName)));
    excel_->setChecked(Settings().exportsForExcel());
    layOut();
    chooseSource();

    connect(source_, &QComboBox::currentIndexChanged, this, &ExportDialog::chooseSource);
    connect(asShown_, &QCheckBox::clicked, this, &ExportDialog::count);
    connect(format_, &QComboBox::activated, this, &ExportDialog::showChoice);
    connect(scopes_, &QButtonGroup::idClicked, this, &ExportDialog::showChoice);
    connect(excel_, &QCheckBox::clicked, this, [](bool on) { Settings().setExportsForExcel(on); });
    connect(&session, &Session::presentationChanged, this, &QDialog::reject);
    connect(&session, &Session::matchesChanged, this, [this] {
        if (isVisible())
            count();
    });
    // The export itself then says what is wrong.
    connect(job_, &LatestJob::failed, go_, [this] { go_->setEnabled(true); });
}

void ExportDialog::layOut()
{
    source_->setObjectName("source");
    format_->setObjectName("format");
    excel_->setObjectName("forExcel");
    asShown_->setObjectName("asShown");
    go_->setObjectName("export");
    auto* scopes = new QVBoxLayout;
    const bool hasFilter = !session_.filter().empty() || !session_.peekState().hiddenTypes.empty();
    for (const ScopeChoice& choice : scopeChoices) {
        auto* button = new QRadioButton(this);
        button->setObjectName(choice.name);
        button->setEnabled((!choice.scope.selected || !session_.selection().empty()) &&
                           (!choice.scope.filtered || hasFilter) && (!choice.scope.inMark || currentMark(session_)));
        const bool isSpecial = choice.scope.inMark || (choice.scope.selected && choice.scope.filtered);
        button->setVisible(button->isEnabled() || !isSpecial);
        scopes_->addButton(button, static_cast<int>(scopes_->buttons().size()));
        if (button->isEnabled() && !scopes_->checkedButton())
            button->setChecked(true);
        scopes->addWidget(button);
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(go_, QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* form = new QFormLayout(this);
    form->setVerticalSpacing(10);
    form->addRow(tr("&What:"), source_);
    form->addRow(tr("Which part:"), scopes);
    form->addRow(tr("&Format:"), format_);
    form->addRow(QString(), excel_);
    form->addRow(QString(), asShown_);
    form->addRow(buttons);
    go_->setDefault(true);  // Only once it is in the dialog, or Enter would cancel.
}

std::string ExportDialog::tableName() const
{
    return source_->currentData().toString().toStdString();
}

void ExportDialog::chooseSource()
{
    const int chosen = format_->currentIndex();
    const bool isLanes = tableName().empty();
    format_->clear();
    if (isLanes) {
        format_->addItem(tr("Chrome trace JSON, for Perfetto"), "json");
    } else {
        format_->addItem(tr("CSV"), "csv");
        format_->addItem(tr("JSON lines"), "jsonl");
        format_->addItem(tr("Text"), "txt");
    }
    format_->setCurrentIndex(std::clamp(chosen, 0, format_->count() - 1));
    asShown_->setEnabled(!isLanes);
    asShown_->setChecked(!session_.state().tables[tableName()].groupBy.empty());
    count();
}

ExportPlan ExportDialog::planFor(int scope) const
{
    const ExportScope wanted = scopeChoices.at(static_cast<std::size_t>(scope)).scope;
    if (tableName().empty())
        return planLanes(session_, wanted);
    return planRows(session_, tableName(), wanted,
                    asShown_->isChecked() ? std::optional(session_.state().tables[tableName()]) : std::nullopt);
}

void ExportDialog::count()
{
    std::vector<ExportPlan> plans;
    for (QAbstractButton* button : scopes_->buttons())
        plans.push_back(button->isEnabled() ? planFor(scopes_->id(button)) : ExportPlan());
    noun_ = plans.back().noun;
    counts_.clear();
    showChoice();
    job_->start(
        [plans](const Job& job) {
            std::vector<std::size_t> counts;
            std::ranges::transform(plans, std::back_inserter(counts),
                                   [&](const ExportPlan& plan) { return plan.count ? plan.count(job) : 0; });
            return counts;
        },
        [this](std::vector<std::size_t> counts) {
            counts_ = std::move(counts);
            showChoice();
        });
}

void ExportDialog::showChoice()
{
    const auto amount = [this](int scope) { return countText(counts_[static_cast<std::size_t>(scope)], noun_); };
    for (QAbstractButton* button : scopes_->buttons()) {
        const int scope = scopes_->id(button);
        const QString label = tr(scopeChoices[static_cast<std::size_t>(scope)].label);
        button->setText(button->isEnabled() && !counts_.empty() ? label + ": " + amount(scope) : label);
    }
    excel_->setEnabled(format_->currentData() == "csv");
    go_->setText(counts_.empty() ? tr("Export…") : tr("Export %1…").arg(amount(scopes_->checkedId())));
    go_->setEnabled(counts_.empty() || counts_[static_cast<std::size_t>(scopes_->checkedId())] > 0);
}

ExportPlan ExportDialog::plan() const
{
    return planFor(scopes_->checkedId());
}

ExportOptions ExportDialog::options() const
{
    const QVariant ending = format_->currentData();
    return {.format = ending == "csv"   ? ExportFormat::Csv
                      : ending == "txt" ? ExportFormat::Text
                                        : ExportFormat::Jsonl,
            .byteOrderMark = excel_->isEnabled() && excel_->isChecked()};
}

QString ExportDialog::fileEnding() const
{
    return (tableName().empty() ? QString("lanes") : qString(tableName())) + '.' + format_->currentData().toString();
}

}  // namespace tracelane::ui
