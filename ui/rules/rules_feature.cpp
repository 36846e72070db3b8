#include "ui/rules/rules_feature.h"

#include "core/analysis/rules/rule_files.h"
#include "core/analysis/rules/suggestions.h"
#include "core/base/error.h"
#include "ui/models/value_text.h"
#include "ui/rules/rule_dialog.h"
#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"

#include <QMenu>

namespace tracelane::ui {

RulesFeature::RulesFeature(Shell& window) : QObject(&window), window_(window), job_(new LatestJob(this))
{
    QMenu* menu = makeFilledMenu(&window, [this](QMenu& opening) { fillMenu(opening); });
    menu->setTitle(tr("&Rules"));
    menu->setObjectName("rules");
    window.addMenuAction(Shell::Menu::Analyse, menu->menuAction(), false);
    window.addFileHandler([this](const std::filesystem::path& path) {
        const bool isOurs = isRuleFile(path);
        if (isOurs)
            load(path);
        return isOurs;
    });
    connect(&window, &Shell::fieldMenuOpening, this, &RulesFeature::addSuggestions);
    connect(job_, &LatestJob::failed, &window.session(), &Session::failed);
}

void RulesFeature::load(const std::filesystem::path& path)
{
    window_.reportingErrors([&] {
        const RuleSource source = loadRuleFile(path);
        use(source, std::nullopt);
        window_.showMessage(
            tr("Using %1 from %2.").arg(countText(parseRules(source).size(), "rule"), plainText(source.name)));
    });
}

void RulesFeature::fillMenu(QMenu& menu)
{
    const bool hasRecording = window_.session().presentation() != nullptr;
    const auto addNew = [&](const char* name, const QString& text, RuleKind kind) {
        QAction* action = makeAction(&menu, name, text, {}, [this, kind] {
            edit({.kind = kind, .name = "my " + std::string(ruleKindName(kind))});
        });
        action->setEnabled(hasRecording);
        menu.addAction(action);
    };
    addNew("newSpanRule", tr("&Pair Events…"), RuleKind::Span);
    addNew("newCounterRule", tr("Plot a &Field…"), RuleKind::Counter);
    addNew("newInstantRule", tr("&Mark Events…"), RuleKind::Instant);
    menu.addAction(makeAction(&menu, "loadRules", tr("&Load Rule File…"), {}, [this] {
        askToOpen(&window_, tr("Load rule file"), tr("Rule files (*.toml)"),
                  [this](const std::filesystem::path& path) { load(path); });
    }));
    menu.addSeparator();
    for (const RuleSource& source : window_.session().peekState().rules) {
        for (const Rule& rule : parseRules(source)) {
            QMenu* entry = menu.addMenu(menuText(rule.name));
            entry->addAction(makeAction(entry, "editRule", tr("&Edit…"), {}, [this, rule] { edit(rule, true); }));
            entry->actions().back()->setEnabled(hasRecording);
            entry->addAction(makeAction(entry, "removeRule", tr("&Stop Using"), {}, [this, rule] {
                window_.session().changeState([&](ViewState& state) { removeRule(state.rules, rule); });
            }));
        }
    }
}

void RulesFeature::addSuggestions(QMenu* menu, Item item, const QString& column)
{
    if (!item || !item.table->eventsOf)
        return;
    menu->addSeparator();
    const std::optional<Column> field = item.table->findColumn(column.toStdString());
    if (field && field->unit != Unit::Time && field->get(item.row).isNumber()) {
        const Rule draft = suggestCounter(*item.table, item.row, field->name);
        menu->addAction(makeAction(menu, "plotField", tr("&Plot This Field…"), {}, [this, draft] { edit(draft); }));
    }
    const Selection& selection = window_.session().selection();
    const bool areTwo =
        selection.table.get() == item.table && selection.rows.size() == 2 && selection.rows.contains(item.row);
    const EventIndex event = areTwo ? selection.rows.at(0) : item.row;
    const EventIndex other = areTwo ? selection.rows.at(1) : noEvent;
    menu->addAction(
        makeAction(menu, "pairEvents", tr("Pa&ir These Events…"), {}, [this, event, other] { pair(event, other); }));
}

void RulesFeature::pair(EventIndex event, EventIndex other)
{
    job_->start([document = window_.session().presentation()->document, event,
                 other](const Job& job) { return suggestSpan(*document->events(), event, other, job); },
                [this](const Rule& draft) { edit(draft); });
}

void RulesFeature::edit(const Rule& draft, bool replaces)
{
    if (!window_.session().presentation())
        return;
    auto* dialog = new RuleDialog(window_.session().presentation(), draft, &window_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    const std::optional<Rule> replaced = replaces ? std::optional(draft) : std::nullopt;
    connect(dialog, &QDialog::accepted, this, [this, dialog, replaced] {
        const Rule& rule = dialog->rule();
        RuleSource source{std::string(ruleKindName(rule.kind)) + " " + rule.name, rulesAsToml({&rule, 1})};
        if (dialog->isForEveryRecording())
            window_.reportingErrors([&] { source = saveUserRule(rule); });
        use(source, replaced);
    });
    connect(dialog, &RuleDialog::saveAsWanted, this, [this, dialog, replaced] {
        askToSave(dialog, tr("Save rule"), tr("Rule files (*.toml)"), "rule.toml",
                  [this, dialog, replaced](const std::filesystem::path& path) {
                      window_.reportingErrors([&] {
                          use(saveRuleFile(path, dialog->rule()), replaced);
                          dialog->close();
                      });
                  });
    });
    dialog->open();
}

void RulesFeature::use(const RuleSource& source, const std::optional<Rule>& replaced)
{
    window_.session().changeState([&](ViewState& state) {
        if (replaced)
            removeRule(state.rules, *replaced);
        addRuleSource(state.rules, source);
        // What was just asked for goes to the top of the timeline, where it is seen.
        for (const Rule& rule : parseRules(source)) {
            const std::string group = ruleGroup(rule);
            if (std::ranges::count(state.lanes.groupOrder, group) == 0)
                state.lanes.groupOrder.insert(state.lanes.groupOrder.begin(), group);
        }
    });
}

}  // namespace tracelane::ui
