#pragma once

#include "ui/session/session.h"
#include "ui/widgets/placeholder.h"

class QListWidget;

namespace tracelane::ui {

// The top of the findings table as sentences. One click zooms to a finding.
class FindingsPanel : public Placeholder {
    Q_OBJECT

public:
    explicit FindingsPanel(Session& session, QWidget* parent = nullptr);

    [[nodiscard]] bool isLeading() const { return isLeading_; }  // The current item is changing by a click here.

signals:
    void countChanged(std::size_t count);

private:
    [[nodiscard]] const Table* findings() const;
    void rebuild();
    void showCurrent();
    void go();

    Session& session_;
    QListWidget* list_;
    bool isLeading_ = false;
};

}  // namespace tracelane::ui
