#pragma once

#include "core/record/recorder.h"
#include "core/record/target.h"
#include "ui/session/latest_job.h"

#include <QDialog>
#include <QTimer>

class QComboBox;
class QLabel;
class QLineEdit;

namespace tracelane::ui {

// Asks which phone to record, with which preset, and into which file. It notices phones while it is shown.
class RecordDialog : public QDialog {
    Q_OBJECT

public:
    explicit RecordDialog(QWidget* parent);

    void ask();
    [[nodiscard]] record::Options options() const;

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void lookForPhones();
    void showPhones(std::vector<record::Phone> phones);
    void checkChoice();
    void showObstacle(const QString& text);

    QComboBox* phone_;
    QComboBox* preset_;
    QLineEdit* file_;
    QLabel* obstacle_;
    QPushButton* start_;
    std::vector<record::Phone> phones_;
    std::filesystem::path confirmed_;  // The file dialog has asked whether to replace it.
    LatestJob listing_;
    QTimer nextLook_;
};

}  // namespace tracelane::ui
