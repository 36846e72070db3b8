#include "ui/inspector/explanation_view.h"

#include "core/view/display.h"
#include "ui/models/value_text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>

namespace tracelane::ui {

// The bar, and below it a line for each of its parts, the longest first.
class ShareBar : public QWidget {
public:
    void setShares(std::vector<TimeShare> shares)
    {
        shares_ = std::move(shares);
        std::erase_if(shares_, [](const TimeShare& share) { return share.time <= 0; });
        std::ranges::stable_sort(shares_, std::greater(), &TimeShare::time);
        total_ = 0;
        for (const TimeShare& share : shares_)
            total_ += static_cast<double>(share.time);
        QStringList lines;
        for (const TimeShare& share : shares_)
            lines << qString(share.label) + ": " + amountOf(share);
        setAccessibleName(lines.join('\n'));
        setToolTip(plainToolTip(accessibleName()));
        setFixedHeight(lineHeight() * static_cast<int>(shares_.size() + 1) + 3);
        setVisible(!shares_.empty());
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        const int side = fontMetrics().ascent() - 2;
        double done = 0;
        QRect line(side + 6, lineHeight() + 3, width() - side - 6, lineHeight());
        for (const TimeShare& share : shares_) {
            const int left = qRound(done / total_ * width());
            done += static_cast<double>(share.time);
            const QColor color = categoryColor(share.color);
            painter.fillRect(left, 0, std::max(1, qRound(done / total_ * width()) - left - 1), lineHeight() - 1, color);
            painter.fillRect(0, line.center().y() - side / 2, side, side, color);
            const QString amount = amountOf(share);
            const int room = line.width() - fontMetrics().horizontalAdvance(amount + ' ');
            painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, amount);
            painter.drawText(line, Qt::AlignVCenter,
                             fontMetrics().elidedText(qString(share.label), Qt::ElideRight, room));
            line.translate(0, lineHeight());
        }
    }

private:
    [[nodiscard]] int lineHeight() const { return fontMetrics().height() + 1; }

    [[nodiscard]] QString amountOf(const TimeShare& share) const
    {
        const auto time = static_cast<double>(share.time);
        const int percent = qRound(100 * time / total_);
        return qString(displayDuration(time)) + " · " + (percent == 0 ? "<1" : QString::number(percent)) + '%';
    }

    std::vector<TimeShare> shares_;
    double total_ = 0;
};

ExplanationView::ExplanationView(QWidget* parent)
    : QWidget(parent), sentence_(makeLabel()), bar_(new ShareBar), advice_(makeQuietLabel())
{
    sentence_->setObjectName("why");
    bar_->setObjectName("shares");
    advice_->setObjectName("advice");
    for (QLabel* label : {sentence_, advice_}) {
        label->setWordWrap(true);
        label->setMinimumWidth(1);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    }
    QBoxLayout* layout = stackVertically(this, {sentence_, bar_, advice_});
    layout->setContentsMargins(0, 2, 0, 4);
    layout->setSpacing(6);
}

void ExplanationView::setExplanation(const std::optional<Explanation>& explanation)
{
    setVisible(explanation.has_value());
    if (!explanation)
        return;
    sentence_->setText(qString(explanation->sentence));
    bar_->setShares(explanation->shares);
    advice_->setText(qString(explanation->advice));
    advice_->setVisible(!explanation->advice.empty());
}

}  // namespace tracelane::ui
