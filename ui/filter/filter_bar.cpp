#include "ui/filter/filter_bar.h"

#include "ui/filter/filter_box.h"
#include "ui/filter/hit_stepper.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QLabel>

namespace tracelane::ui {

FilterBar::FilterBar(Session& session, QWidget* parent)
    : QWidget(parent), box_(new FilterBox(session)), hits_(new HitStepper(session))
{
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    box_->setAcceptDrops(false);  // A file dropped here is meant for the window.
    QLabel* error = makeQuietLabel();
    error->setObjectName("filterError");
    error->setMinimumWidth(1);
    error->hide();

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(4, 0, 4, 0);
    box_->setMinimumWidth(fontMetrics().horizontalAdvance('0') * 30);
    layout->addWidget(box_, 1);
    layout->addWidget(error);
    layout->addWidget(hits_);

    connect(box_, &FilterBox::wordsChanged, hits_, &HitStepper::setWords);
    connect(box_, &FilterBox::stepRequested, hits_, &HitStepper::step);
    connect(box_, &FilterBox::errorChanged, error, [error](const QString& message) {
        error->setText(message);
        error->setVisible(!message.isEmpty());
    });
}

}  // namespace tracelane::ui
