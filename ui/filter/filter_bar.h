#pragma once

#include "ui/session/session.h"

#include <QWidget>

namespace tracelane::ui {

class FilterBox;

// The filter box, with what is wrong with its text beside it.
class FilterBar : public QWidget {
    Q_OBJECT

public:
    explicit FilterBar(Session& session, QWidget* parent = nullptr);

    [[nodiscard]] FilterBox& box() const { return *box_; }

private:
    FilterBox* box_;
};

}  // namespace tracelane::ui
