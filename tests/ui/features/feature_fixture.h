#pragma once

#include "core/view/indexed_lane.h"
#include "tests/support/span_traces.h"
#include "tests/ui/window_fixture.h"

#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>

namespace tracelane::test {

class FeatureTest : public WindowTest {
protected:
    // Clicks through the menu bar.
    void pick(const QString& menu, const QStringList& entries)
    {
        activate();
        for (QAction* action : window.menuBar()->actions()) {
            if (action->text().remove('&') == menu)
                click(*window.menuBar(), window.menuBar()->actionGeometry(action).center());
        }
        for (const QString& entry : entries)
            choose(entry);
    }

    // Types over a line edit, or the one in a combo box.
    void retype(const QString& name, const QString& text)
    {
        auto& widget = find(name);
        QTest::keySequence(&widget, QKeySequence::SelectAll);
        QTest::keyClick(&widget, Qt::Key_Delete);
        QTest::keyClicks(&widget, text);
        if (QWidget* completions = QApplication::activePopupWidget())
            completions->hide();
        settle();
    }

    [[nodiscard]] std::vector<std::string> ruleLanes(const ui::Session& of)
    {
        std::vector<std::string> ids;
        for (const IndexedLanePtr& lane : of.presentation()->lanes) {
            if (lane->lane().id.starts_with("rules/"))
                ids.push_back(lane->lane().id);
        }
        return ids;
    }

    [[nodiscard]] std::string lastMessage() const { return messages.value(messages.size() - 1).toStdString(); }
};

}  // namespace tracelane::test
