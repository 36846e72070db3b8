#pragma once

#include "core/sql/editing.h"

#include <QWidget>

class QLabel;
class QToolButton;
class QTreeWidget;

namespace tracelane::ui {

class LatestJob;
class Placeholder;
class QueryMenus;
class Session;
class Shell;
class SqlEditor;

// The SQL tab: the schema, the editor, and the result, which is one of the session's tables.
class SqlPage : public QWidget {
    Q_OBJECT

public:
    explicit SqlPage(Shell& window);

private:
    struct Outcome;

    QWidget* makeBar();
    QWidget* makeSchemaTree();
    void loadSchema();
    void showSchema(const std::vector<SqlTableSchema>& schema);
    void run();
    void present(const std::string& text, const Outcome& outcome);
    void say(const QString& text, bool isMistake = false);
    void showButtons();
    void addLane();
    [[nodiscard]] TablePtr result() const;

    Session& session_;
    LatestJob* queryJob_;
    LatestJob* schemaJob_;
    LatestJob* laneJob_;
    SqlEditor* editor_;
    QueryMenus* menus_;
    QTreeWidget* schemaTree_;
    Placeholder* resultArea_;
    QLabel* message_;
    QToolButton* run_;
    QToolButton* lane_;
    QToolButton* plot_;
    std::string resultName_;  // For its lane.
    int resultCount_ = 0;
};

}  // namespace tracelane::ui
