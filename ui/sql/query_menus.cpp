#include "ui/sql/query_menus.h"

#include "ui/models/value_text.h"
#include "ui/session/plain_text.h"
#include "ui/session/session.h"
#include "ui/sql/sql_editor.h"
#include "ui/widgets/controls.h"

#include <QFile>
#include <QMenu>
#include <algorithm>

namespace tracelane::ui {

QueryMenus::QueryMenus(Session& session, SqlEditor& editor) : QObject(&editor), session_(session), editor_(editor)
{
    if (QFile page(":/manual/docs/sql.md"); page.open(QIODevice::ReadOnly | QIODevice::Text))
        examples_ = sqlExamplesIn(page.readAll().toStdString());
}

void QueryMenus::remember(const std::string& text)
{
    constexpr std::size_t most = 25;
    std::erase_if(history_, [&](const SavedQuery& earlier) { return earlier.text == text; });
    history_.insert(history_.begin(), {qString(text).simplified().toStdString(), text});
    history_.resize(std::min(history_.size(), most));
}

std::string QueryMenus::nameOf(const std::string& text) const
{
    for (const std::vector<SavedQuery>* queries : {&session_.peekState().queries, &examples_}) {
        if (const auto found = std::ranges::find(*queries, text, &SavedQuery::text); found != queries->end())
            return found->name;
    }
    return "";
}

void QueryMenus::addChoices(QMenu& menu, const std::vector<SavedQuery>& queries)
{
    constexpr int widest = 640;
    for (const SavedQuery& query : queries) {
        menu.addAction(menu.fontMetrics().elidedText(menuText(query.name), Qt::ElideRight, widest), this,
                       [this, text = query.text] { editor_.replaceQuery(text); });
    }
}

void QueryMenus::fillExamples(QMenu& menu)
{
    addChoices(menu, examples_);
}

void QueryMenus::fillHistory(QMenu& menu)
{
    addChoices(menu, history_);
    if (history_.empty())
        menu.addAction(tr("No query has been run"))->setEnabled(false);
}

void QueryMenus::fillSaved(QMenu& menu)
{
    const std::vector<SavedQuery>& saved = session_.peekState().queries;
    addChoices(menu, saved);
    menu.addSeparator();
    menu.addAction(tr("&Save This Query…"), this, &QueryMenus::askForName)
        ->setEnabled(!editor_.toPlainText().trimmed().isEmpty());
    QMenu* removal = menu.addMenu(tr("&Remove"));
    removal->setEnabled(!saved.empty());
    for (const SavedQuery& query : saved) {
        removal->addAction(menuText(query.name), this, [this, query] {
            session_.changeState([&](ViewState& state) { std::erase(state.queries, query); });
        });
    }
}

void QueryMenus::askForName()
{
    askForLine(editor_, tr("Save the query"), tr("Name it. It is saved with the workspace."),
               qString(nameOf(editor_.query())), [this](const QString& name) {
                   const SavedQuery query{
                       (name.trimmed().isEmpty() ? editor_.toPlainText() : name).simplified().toStdString(),
                       editor_.query()};
                   session_.changeState([&](ViewState& state) {
                       const auto same = std::ranges::find(state.queries, query.name, &SavedQuery::name);
                       (same == state.queries.end() ? state.queries.emplace_back() : *same) = query;
                   });
               });
}

}  // namespace tracelane::ui
