#include "ui/widgets/placeholder.h"

#include "ui/widgets/controls.h"

#include <QLabel>

namespace tracelane::ui {

Placeholder::Placeholder(QWidget* content, QWidget* parent) : QStackedWidget(parent), reason_(makeQuietLabel())
{
    reason_->setObjectName("reason");
    reason_->setAlignment(Qt::AlignCenter);
    reason_->setWordWrap(true);
    reason_->setMargin(12);
    reason_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    reason_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    addWidget(content);
    addWidget(reason_);
}

void Placeholder::showReason(const QString& text)
{
    reason_->setText(text);
    setCurrentWidget(reason_);
}

void Placeholder::showContent()
{
    reason_->clear();
    setCurrentIndex(0);
}

}  // namespace tracelane::ui
