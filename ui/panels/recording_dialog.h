#pragma once

#include "ui/session/session.h"

#include <QDialog>

class QLineEdit;
class QTextBrowser;

namespace tracelane::ui {

class LatestJob;
class NodeTree;

// The facts and problems of the recording, beside a searchable catalogue of its tracepoints.
class RecordingDialog : public QDialog {
    Q_OBJECT

public:
    RecordingDialog(Session& session, QWidget* parent);

private:
    void refresh();

    Session& session_;
    QTextBrowser* facts_;
    QLineEdit* search_;
    NodeTree* catalogue_;
    LatestJob* job_;
};

}  // namespace tracelane::ui
