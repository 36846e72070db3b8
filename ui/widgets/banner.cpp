#include "ui/widgets/banner.h"

#include "ui/widgets/controls.h"

#include <QAccessible>
#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace tracelane::ui {
namespace {

void announce(QWidget& widget, QLabel& label, const QString& text)
{
    constexpr qsizetype longest = 1000;
    label.setText(text.size() > longest ? text.left(longest) + "…" : text);
    widget.setAccessibleName(label.text());
    widget.show();
    QAccessibleEvent alert(&widget, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

}  // namespace

Banner::Banner(const QString& name, QWidget* parent) : QFrame(parent), text_(makeLabel()), choices_(new QHBoxLayout)
{
    setObjectName(name);
    text_->setWordWrap(true);
    text_->setMinimumWidth(1);
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QToolButton* dismiss = makeFlatButton("dismiss", "×");
    dismiss->setAccessibleName(tr("Dismiss"));
    dismiss->setToolTip(dismiss->accessibleName());
    connect(dismiss, &QToolButton::clicked, this, &Banner::hide);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 4, 4, 4);
    layout->addWidget(text_, 1);
    layout->addLayout(choices_);
    layout->addWidget(dismiss);
    hide();
}

void Banner::say(const QString& text, Tone tone, const std::vector<Choice>& choices)
{
    tone_ = tone;
    while (const std::unique_ptr<QLayoutItem> old{choices_->takeAt(0)}) {
        old->widget()->hide();
        old->widget()->deleteLater();
    }
    for (const Choice& choice : choices) {
        auto* button = new QPushButton(choice.text);
        button->setObjectName(choice.name);
        connect(button, &QPushButton::clicked, this, choice.act);
        choices_->addWidget(button);
    }
    announce(*this, *text_, text);
    update();
}

void Banner::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    QColor color = toneColor(tone_);
    painter.fillRect(0, 0, 4, height(), color);
    color.setAlpha(50);
    painter.fillRect(rect(), color);
}

Toast::Toast(QWidget* parent) : QFrame(parent), text_(makeLabel())
{
    setObjectName("toast");
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Highlight);
    setAttribute(Qt::WA_TransparentForMouseEvents);
    text_->setForegroundRole(QPalette::HighlightedText);
    text_->setWordWrap(true);
    stackVertically(this, {text_})->setContentsMargins(14, 8, 14, 8);
    fade_.setSingleShot(true);
    connect(&fade_, &QTimer::timeout, this, &Toast::hide);
    hide();
}

void Toast::say(const QString& text)
{
    announce(*this, *text_, text);
    const QRect room = parentWidget()->rect();
    const int wide = std::min(fontMetrics().horizontalAdvance(text_->text()) + 32, room.width() * 2 / 3);
    resize(wide, heightForWidth(wide));
    move(room.center().x() - wide / 2, room.bottom() - height() - 40);
    raise();
    fade_.start(2500 + 30 * static_cast<int>(text_->text().size()));
}

}  // namespace tracelane::ui
