#pragma once

#include "core/document/view_state.h"
#include "ui/compare/compared_side.h"

#include <QWidget>
#include <filesystem>

class QLabel;

namespace tracelane::ui {

class AlignedTimelines;
class ComparedPlots;
class ComparedTables;
class LatestJob;
class Placeholder;

// Two runs in a window of their own, which outlives whatever the main window opens next.
class CompareWindow : public QWidget {
    Q_OBJECT

public:
    // The timelines start with the state's lane arrangement, and a report gets its notes.
    CompareWindow(const ViewState& state, QWidget* parent);
    ~CompareWindow() override;

    void setSides(ComparedSides sides);

    // Reads `after` in the background, with the rules of `before`. Closing the window cancels it.
    void load(ComparedSide before, const std::filesystem::path& after);

signals:
    void loadFailed(const QString& message);

private:
    QWidget* makeHeader();

    ComparedSides sides_;
    std::string notes_;
    std::array<QLabel*, 2> captions_;
    QLabel* status_;
    ComparedTables* tables_;
    ComparedPlots* plots_;
    AlignedTimelines* timelines_;
    Placeholder* body_ = nullptr;
    LatestJob* job_;
};

}  // namespace tracelane::ui
