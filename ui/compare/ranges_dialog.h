#pragma once

#include "ui/session/session.h"

#include <QDialog>
#include <array>

class QGridLayout;
class QLineEdit;

namespace tracelane::ui {

// Asks for two ranges of the open recording. It offers what is selected, the bookmarks and the bursts.
class RangesDialog : public QDialog {
    Q_OBJECT

public:
    RangesDialog(const Session& session, QWidget* parent);

    [[nodiscard]] std::optional<TimeRange> range(std::size_t side) const;  // None while it is not a range.

private:
    using Offer = std::pair<QString, TimeRange>;

    void addSide(QGridLayout& grid, std::size_t side, const std::vector<Offer>& offers);

    TimeFormat format_;
    TimeNs near_;
    std::array<QLineEdit*, 2> from_{};
    std::array<QLineEdit*, 2> to_{};
};

}  // namespace tracelane::ui
