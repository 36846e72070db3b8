#pragma once

#include <QDialog>
#include <functional>

class QLineEdit;
class QListWidget;
class QMenu;

namespace tracelane::ui {

struct PaletteEntry {
    QString title;
    QString place;  // Where it is otherwise found: "Table", "View > Lanes, Shift+H".
    std::function<void()> run;
};

// The enabled commands of a menu and of those inside it.
void addMenuEntries(std::vector<PaletteEntry>& entries, const QMenu& menu, const QString& place);

// Finds a command, a table or a lane by any words of its name.
class CommandPalette : public QDialog {
    Q_OBJECT

public:
    CommandPalette(std::vector<PaletteEntry> entries, QWidget* parent);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void narrow();
    void run();

    std::vector<PaletteEntry> entries_;
    QLineEdit* words_;
    QListWidget* list_;
};

}  // namespace tracelane::ui
