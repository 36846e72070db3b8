#pragma once

#include "ui/tables/row_view.h"

class QLineEdit;

namespace tracelane::ui {

// Steps through a table's rows that hold some text, or that match a filter expression.
class FindBar : public QWidget {
    Q_OBJECT

public:
    explicit FindBar(RowView& view, QWidget* parent = nullptr);

    void takeFocus();
    void find(bool forward);  // With no text, the next row: that is, the filter's next match.

signals:
    void message(const QString& text);

private:
    RowView& view_;
    QLineEdit* text_;
    LatestJob* job_;
};

}  // namespace tracelane::ui
