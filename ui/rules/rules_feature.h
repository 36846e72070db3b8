#pragma once

#include "core/analysis/rules/rule.h"
#include "ui/shell/shell.h"

namespace tracelane::ui {

class LatestJob;

// Rules in the window: loads them from files, and opens the dialog that writes one.
class RulesFeature : public QObject {
    Q_OBJECT

public:
    explicit RulesFeature(Shell& window);

private:
    void load(const std::filesystem::path& path);
    void fillMenu(QMenu& menu);
    void addSuggestions(QMenu* menu, Item item, const QString& column);
    void pair(EventIndex event, EventIndex other);

    // With `replaces`, the draft is a rule in use, which the result takes the place of.
    void edit(const Rule& draft, bool replaces = false);
    void use(const RuleSource& source, const std::optional<Rule>& replaced);

    Shell& window_;
    LatestJob* job_;
};

}  // namespace tracelane::ui
