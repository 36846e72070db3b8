#include "ui/window/welcome_page.h"

#include "ui/session/settings.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QDir>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace tracelane::ui {

WelcomePage::WelcomePage(QWidget* parent) : QWidget(parent), recent_(new QVBoxLayout)
{
    setObjectName("welcome");
    QLabel* title = makeLabel(tr("Drop a recording here"));
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 2);
    title->setFont(large);

    auto* buttons = new QHBoxLayout;
    const auto addButton = [&](const char* name, const QString& text, auto slot) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        button->setMinimumSize(170, 34);
        connect(button, &QPushButton::clicked, this, slot);
        buttons->addWidget(button);
    };
    buttons->addStretch();
    addButton("browse", tr("Open a recording…"), &WelcomePage::browseRequested);
    addButton("trySample", tr("Try the sample"), [this] { emit fileChosen(samplePath()); });
    addButton("tryStalls", tr("See why apps stalled"), [this] { emit fileChosen(samplePath("stalls.data")); });
    buttons->addStretch();

    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(12);
    layout->addStretch(2);
    layout->addWidget(title, 0, Qt::AlignHCenter);
    layout->addWidget(makeQuietLabel(tr("perf.data from simpleperf or perf, trace.dat, ftrace text, blktrace, a "
                                        "Perfetto trace, or a zip or tar that holds one")),
                      0, Qt::AlignHCenter);
    layout->addSpacing(8);
    layout->addLayout(buttons);
    layout->addSpacing(8);
    layout->addLayout(recent_);
    layout->addStretch(3);
    recent_->setSpacing(0);
}

void WelcomePage::showEvent(QShowEvent* /*event*/)
{
    while (const std::unique_ptr<QLayoutItem> old{recent_->takeAt(0)}) {
        old->widget()->hide();
        old->widget()->deleteLater();
    }
    const QStringList paths = Settings().recentFiles().mid(0, 6);
    if (!paths.isEmpty())
        recent_->addWidget(makeQuietLabel(tr("Recent")), 0, Qt::AlignHCenter);
    for (const QString& path : paths) {
        QToolButton* button = makeFlatButton("recent", pathMenuText(path, fontMetrics()));
        connect(button, &QToolButton::clicked, this, [this, path] { emit fileChosen(path); });
        recent_->addWidget(button, 0, Qt::AlignHCenter);
    }
}

void WelcomePage::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(palette().mid(), 2, Qt::DashLine));
    painter.setBrush(palette().base());
    painter.drawRoundedRect(rect().adjusted(24, 24, -24, -12), 12, 12);
}

// The build tree has the layout of an installation.
QString samplePath(const QString& name)
{
#ifdef Q_OS_WIN
    const QString folder = "/samples/";
#else
    const QString folder = "/../share/tracelane/samples/";
#endif
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + folder + name);
}

}  // namespace tracelane::ui
