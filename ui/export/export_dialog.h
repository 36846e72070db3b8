#pragma once

#include "ui/export/export_plan.h"

#include <QDialog>

class QButtonGroup;
class QCheckBox;
class QComboBox;
class QPushButton;

namespace tracelane::ui {

class LatestJob;

// Asks what to export and in which format, and says how many rows each choice would write.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    // With no table's name, it starts on the lanes.
    ExportDialog(Session& session, const std::string& tableName, QWidget* parent);

    [[nodiscard]] ExportPlan plan() const;
    [[nodiscard]] ExportOptions options() const;
    [[nodiscard]] QString fileEnding() const;  // "events.csv"

private:
    void layOut();
    [[nodiscard]] std::string tableName() const;
    [[nodiscard]] ExportPlan planFor(int scope) const;
    void chooseSource();
    void count();
    void showChoice();

    Session& session_;
    QComboBox* source_;
    QButtonGroup* scopes_;
    QComboBox* format_;
    QCheckBox* excel_;
    QCheckBox* asShown_;
    QPushButton* go_;
    LatestJob* job_;
    std::vector<std::size_t> counts_;  // By scope; empty while they are being worked out.
    std::string noun_;
};

}  // namespace tracelane::ui
