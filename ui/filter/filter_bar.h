#pragma once

#include "ui/session/session.h"

#include <QWidget>

namespace tracelane::ui {

class FilterBox;
class HitStepper;

// The box that searches and filters, with its hits or what is wrong with its text beside it.
class FilterBar : public QWidget {
    Q_OBJECT

public:
    explicit FilterBar(Session& session, QWidget* parent = nullptr);

    [[nodiscard]] FilterBox& box() const { return *box_; }
    [[nodiscard]] HitStepper& hits() const { return *hits_; }

private:
    FilterBox* box_;
    HitStepper* hits_;
};

}  // namespace tracelane::ui
