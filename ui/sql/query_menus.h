#pragma once

#include "core/document/view_state.h"

#include <QObject>

class QMenu;

namespace tracelane::ui {

class Session;
class SqlEditor;

// The queries that the editor can be filled with. Choosing one never runs it.
class QueryMenus : public QObject {
    Q_OBJECT

public:
    QueryMenus(Session& session, SqlEditor& editor);

    void remember(const std::string& text);  // In the history, which lasts as long as the window.
    [[nodiscard]] std::string nameOf(const std::string& text) const;  // Empty unless it is saved or an example.

    void fillExamples(QMenu& menu);
    void fillHistory(QMenu& menu);
    void fillSaved(QMenu& menu);

private:
    void addChoices(QMenu& menu, const std::vector<SavedQuery>& queries);
    void askForName();

    Session& session_;
    SqlEditor& editor_;
    std::vector<SavedQuery> examples_;
    std::vector<SavedQuery> history_;  // The latest first.
};

}  // namespace tracelane::ui
