#pragma once

#include "core/analysis/rules/rule.h"
#include "ui/session/session.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QPushButton;

namespace tracelane::ui {

class LatestJob;
class Placeholder;

// Edits one rule, and draws what it makes of a recording while it is typed.
class RuleDialog : public QDialog {
    Q_OBJECT

public:
    RuleDialog(PresentationPtr recording, Rule draft, QWidget* parent = nullptr);
    ~RuleDialog() override;

    [[nodiscard]] const Rule& rule() const { return rule_; }
    [[nodiscard]] bool isForEveryRecording() const;

signals:
    void saveAsWanted();

private:
    void addRows();
    QComboBox* addChoice(const char* name, const QString& title, const QString& hint, std::string Rule::* member);
    void addEvents(const char* name, const QString& title, std::string Rule::* member);
    void addNames(const char* name, const QString& title, const QString& hint, std::vector<std::string> Rule::* member);
    void addScaling();
    [[nodiscard]] QStringList fieldNames() const;
    void refresh();
    void showMistake(const QString& text);

    PresentationPtr recording_;
    Rule rule_;
    Session* preview_;
    LatestJob* job_;
    QFormLayout* form_;
    std::vector<QComboBox*> fieldChoices_;
    Placeholder* picture_;
    QLabel* outcome_;
    QCheckBox* keep_;
    QPushButton* apply_ = nullptr;
    QPushButton* saveAs_ = nullptr;
};

}  // namespace tracelane::ui
